/* The text client's commands for places, items, files and avatars. */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tool/cyt-play.h"
#include "world/travel/cyt-avatar.h"
#include "world/travel/cyt-bag.h"
#include "world/travel/cyt-map.h"

static CytBag *
get_bag (CytPlay *self)
{
  return cyt_session_get_bag (self->session);
}

/* Calls one of the player's own verbs, and waits. Takes @arguments, which may be NULL. */
static CytValue *
call (CytPlay *self, const char *verb, CytValue *arguments, GError **error)
{
  g_autoptr (CytValue) taken = arguments;
  g_autoptr (GAsyncResult) result = NULL;

  cyt_calls_call_async (cyt_session_get_calls (self->session),
                        cyt_graph_get_player (cyt_session_get_graph (self->session)), verb, taken,
                        NULL, cyt_play_keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return cyt_calls_call_finish (result, error);
}

/* Places */

CytMap *
cyt_play_fetch_map (CytPlay *self, GError **error)
{
  if (cyt_session_get_offer (self->session, "map") == NULL)
    {
      cyt_play_refuse (error, _ ("this world has no map"));
      return NULL;
    }

  g_autoptr (CytValue) answer = call (self, "map", NULL, error);

  return answer != NULL ? cyt_map_new (answer) : NULL;
}

static void
print_place (const CytMap *map, const CytMapPlace *place)
{
  cyt_play_print (place == map->here ? _ ("You are at: %s%s%s") : _ ("Place: %s%s%s"), place->name,
                  place->description[0] != '\0' ? ". " : "", place->description);
  for (guint i = 0; i < map->ways->len; i++)
    {
      const CytMapWay *way = &g_array_index (map->ways, CytMapWay, i);
      const char *state = way->is_open ? "" : _ (" [closed]");

      if (way->from == place && way->name[0] != '\0' && !g_str_equal (way->name, way->to->name))
        cyt_play_print (_ ("  Exit to %s, by %s%s"), way->to->name, way->name, state);
      else if (way->from == place)
        cyt_play_print (_ ("  Exit to %s%s"), way->to->name, state);
    }
}

gboolean
cyt_play_exits (CytPlay *self, const char *arguments, GError **error)
{
  g_autoptr (CytMap) map = cyt_play_fetch_map (self, error);

  if (map != NULL && map->here != NULL)
    print_place (map, map->here);
  return map != NULL;
}

gboolean
cyt_play_map (CytPlay *self, const char *arguments, GError **error)
{
  g_autoptr (CytMap) map = cyt_play_fetch_map (self, error);

  for (guint i = 0; map != NULL && i < map->places->len; i++)
    print_place (map, &g_array_index (map->places, CytMapPlace, i));
  return map != NULL;
}

static gboolean
travel (CytPlay *self, const char *verb, CytValue *arguments, GError **error)
{
  g_autoptr (CytValue) place = call (self, verb, arguments, error);

  return place != NULL && cyt_play_run_command (self, "look", error);
}

gboolean
cyt_play_go (CytPlay *self, const char *arguments, GError **error)
{
  return arguments[0] != '\0' && travel (self, "go", cyt_value_pack ("s", arguments), error);
}

gboolean
cyt_play_back (CytPlay *self, const char *arguments, GError **error)
{
  return travel (self, "back", NULL, error);
}

/* Items */

/* Takes @arguments. */
static gboolean
act_on (CytPlay *self, const CytStub *stub, const char *verb, CytValue *arguments)
{
  g_autoptr (CytValue) taken = arguments;

  if (stub != NULL)
    cyt_session_act (self->session, stub->id, verb, taken);
  return stub != NULL;
}

gboolean
cyt_play_take (CytPlay *self, const char *arguments, GError **error)
{
  return act_on (self, cyt_play_read_object (self, &arguments, error), "take", NULL);
}

gboolean
cyt_play_drop (CytPlay *self, const char *arguments, GError **error)
{
  return act_on (self, cyt_play_read_object (self, &arguments, error), "drop", NULL);
}

gboolean
cyt_play_examine (CytPlay *self, const char *arguments, GError **error)
{
  return act_on (self, cyt_play_read_object (self, &arguments, error), "examine", NULL);
}

gboolean
cyt_play_give (CytPlay *self, const char *arguments, GError **error)
{
  const CytStub *item = cyt_play_read_object (self, &arguments, error);
  const CytStub *player = item != NULL ? cyt_play_read_object (self, &arguments, error) : NULL;

  return player != NULL && act_on (self, item, "give", cyt_value_pack ("o", player->id));
}

gboolean
cyt_play_bag (CytPlay *self, const char *arguments, GError **error)
{
  CytBag *bag = get_bag (self);
  const char *upload, *name, *sender;
  CytObjectId object;
  double weight;
  gint64 size;

  cyt_bag_refresh (bag);

  g_autofree char *load = cyt_bag_describe_load (bag);

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (cyt_bag_get_items (bag), i), "osf",
                                      &object, &name, &weight);
       i++)
    cyt_play_print ("  #%" G_GINT64_FORMAT " %s (%g kg)", object, name, weight);
  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (cyt_bag_get_files (bag), i), "ssxs",
                                      &upload, &name, &size, &sender);
       i++)
    {
      g_autofree char *amount = g_format_size (size);

      cyt_play_print (_ ("  File %u: %s (%s, from %s)"), i + 1, name, amount, sender);
    }
  cyt_play_print ("%s", load);
  return TRUE;
}

/* Files */

static gboolean
read_file_number (CytPlay *self, const char *text, guint *index, GError **error)
{
  guint64 number;

  if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT, &number, NULL))
    return FALSE;
  *index = number - 1;
  return number <= cyt_value_get_length (cyt_bag_get_files (get_bag (self)))
         || cyt_play_refuse (error, _ ("you have no such file; “bag” lists them"));
}

gboolean
cyt_play_open (CytPlay *self, const char *arguments, GError **error)
{
  guint index;

  if (arguments[0] == '#')
    return act_on (self, cyt_play_read_object (self, &arguments, error), "open", NULL);
  if (!read_file_number (self, arguments, &index, error))
    return FALSE;
  cyt_bag_open_file (get_bag (self), index);
  return TRUE;
}

gboolean
cyt_play_delete (CytPlay *self, const char *arguments, GError **error)
{
  guint index;

  if (!read_file_number (self, arguments, &index, error))
    return FALSE;
  cyt_bag_delete_file (get_bag (self), index);
  return TRUE;
}

gboolean
cyt_play_save (CytPlay *self, const char *arguments, GError **error)
{
  const CytCard *window =
    cyt_panels_lookup (cyt_session_get_panels (self->session), CYT_PANEL_WINDOWS, "file");

  if (window == NULL || window->attachment == NULL)
    return cyt_play_refuse (error, _ ("no file is open"));

  g_autoptr (GFile) file =
    cyt_attachment_save_in (window->attachment, arguments[0] != '\0' ? arguments : ".", error);

  if (file != NULL)
    cyt_play_print (_ ("Saved %s"), g_file_peek_path (file));
  return file != NULL;
}

gboolean
cyt_play_send (CytPlay *self, const char *arguments, GError **error)
{
  const CytStub *player = cyt_play_read_object (self, &arguments, error);
  g_autoptr (GFile) file = g_file_new_for_path (arguments);
  guint index;

  if (player == NULL || arguments[0] == '\0')
    return FALSE;
  if (read_file_number (self, arguments, &index, NULL))
    cyt_bag_pass_file_on (get_bag (self), index, player->id);
  else
    cyt_bag_send_file (get_bag (self), file, player->id);
  return TRUE;
}

/* Avatars */

/* Takes @fields. */
static gboolean
dress (CytPlay *self, CytValue *fields, GBytes *model)
{
  cyt_bag_dress (get_bag (self), fields, model);
  cyt_value_unref (fields);
  return TRUE;
}

static const CytAvatarChoice *
find_choice (const CytAvatarChoice *choices, guint count, const char *word, GError **error)
{
  g_autoptr (GString) all = g_string_new (_ ("choose from:"));

  for (guint i = 0; i < count; i++)
    if (g_ascii_strcasecmp (word, choices[i].name) == 0)
      return &choices[i];
    else
      g_string_append_printf (all, " %s", choices[i].name);
  cyt_play_refuse (error, all->str);
  return NULL;
}

gboolean
cyt_play_avatar (CytPlay *self, const char *arguments, GError **error)
{
  if (strchr (arguments, '.') != NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (arguments);
      g_autoptr (GBytes) model = cyt_avatar_read_file (file, error);

      return model != NULL && dress (self, cyt_value_pack (""), model);
    }

  g_auto (GStrv) words = g_strsplit (arguments, " ", 2);
  const CytAvatarChoice *shape =
    find_choice (cyt_avatar_shapes, CYT_N_AVATAR_SHAPES, words[0] ?: "", error);
  const CytAvatarChoice *tint =
    shape != NULL ? find_choice (cyt_avatar_tints, CYT_N_AVATAR_TINTS,
                                 words[1] != NULL ? g_strchug (words[1]) : "", error)
                  : NULL;

  return tint != NULL && dress (self, cyt_bag_pack_looks (shape->name, tint->rgb), NULL);
}

gboolean
cyt_play_describe (CytPlay *self, const char *arguments, GError **error)
{
  return dress (self, cyt_value_pack ("{ss}", "description", arguments), NULL);
}
