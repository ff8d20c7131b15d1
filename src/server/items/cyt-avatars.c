#include "config.h"

#include "server/items/cyt-avatars.h"

#include <glib/gi18n.h>

#include "server/class/cyt-class.h"
#include "server/items/cyt-uploads.h"
#include "server/objects/cyt-classes.h"
#include "server/players/cyt-player-files.h"

#define MAX_DESCRIPTION_CHARACTERS 200

static const char *const chosen_properties[] = { "avatar", "tint", "description" };

static const char *
get_model (const CytPlayer *player)
{
  return cyt_object_get_string (player->body, "avatar_model");
}

void
cyt_avatar_set_model (CytPlayer *player, const char *upload)
{
  g_autofree char *previous = g_strdup (get_model (player));

  if (g_str_equal (previous, upload))
    return;
  cyt_realm_put (player->realm, player->body, "avatar_model", cyt_value_new_string (upload));
  cyt_uploads_tidy (player, previous);
}

const CytPlayer *
cyt_avatar_find_wearer (const CytRealm *realm, const char *upload)
{
  GHashTableIter iter;
  const CytPlayer *player;

  for (g_hash_table_iter_init (&iter, realm->accounts);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &player);)
    if (g_str_has_suffix (upload, ".wrl") && g_str_equal (get_model (player), upload))
      return player;
  return NULL;
}

static gboolean
choose (CytPlayer *player, const CytValue *fields, GError **error)
{
  if (g_utf8_strlen (cyt_value_lookup_string (fields, "description") ?: "", -1)
      > MAX_DESCRIPTION_CHARACTERS)
    return cyt_refuse (error, _ ("A description may have %d characters."),
                       MAX_DESCRIPTION_CHARACTERS);

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < G_N_ELEMENTS (chosen_properties); i++)
      {
        CytValue *value = cyt_value_lookup (fields, chosen_properties[i]);

        /* All are checked before any is set. */
        if (value != NULL
            && !(pass == 0
                   ? cyt_object_check_value (player->body, chosen_properties[i], value, error)
                   : cyt_realm_set (player->realm, player->body, chosen_properties[i], value,
                                    player, error)))
          return FALSE;
      }
  return TRUE;
}

/* {{{name, value}, ...}}, with any of the chosen properties and "avatar_model" */
static CytValue *
player_dress (const CytCall *call, GError **error)
{
  const CytValue *fields = cyt_value_get_item (call->arguments, 0);

  if (!cyt_player_verbs_check_caller (call, error))
    return NULL;

  g_autofree char *model =
    g_strdup (cyt_value_lookup_string (fields, "avatar_model") ?: get_model (call->player));
  gboolean is_new = model[0] != '\0' && !g_str_equal (model, get_model (call->player));

  const char *description = cyt_value_lookup_string (fields, "description") ?: "";
  const char *silence = cyt_class_forbids (call->realm->class, call->player, CYT_DOING_SPEAK);

  /* It would be a way round the teacher's hold on the chat. */
  if (silence != NULL && description[0] != '\0'
      && !g_str_equal (description, cyt_object_get_string (call->object, "description")))
    return cyt_verb_conclude (cyt_refuse (error, "%s", silence));
  if (is_new && !cyt_uploads_check (call->player, error))
    return NULL;
  if (is_new
      && cyt_uploads_find (call->player, cyt_value_lookup (fields, "avatar_model"), ".wrl") == NULL)
    return cyt_verb_conclude (cyt_refuse (error, _ ("You do not have that file.")));
  if (!choose (call->player, fields, error))
    return NULL;

  cyt_avatar_set_model (call->player, model);
  return cyt_verb_conclude (TRUE);
}

gboolean
cyt_avatar_read_model_async (const CytPlayer *player,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  if (get_model (player)[0] != '\0')
    cyt_player_read_file_async (player, get_model (player), cancellable, callback, user_data);
  return get_model (player)[0] != '\0';
}

CytValue *
cyt_avatar_pack (const CytPlayer *player)
{
  GPtrArray *fields = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (chosen_properties); i++)
    if (cyt_object_get (player->body, chosen_properties[i], NULL) != NULL)
      g_ptr_array_add (fields,
                       cyt_value_pack ("sv", chosen_properties[i],
                                       cyt_object_get (player->body, chosen_properties[i], NULL)));
  /* Until they choose, a client colours them by their number, which is another there. */
  g_ptr_array_add (
    fields, cyt_value_pack ("sx", "number",
                            cyt_value_get_int (cyt_object_get (player->body, "first_number", NULL))
                              ?: player->body->id));
  return cyt_value_new_list_take (fields);
}

void
cyt_avatar_unpack (CytPlayer *player, const CytValue *fields, const char *model)
{
  gsize size;
  guchar *bytes = g_base64_decode (model ?: "", &size);
  g_autoptr (GBytes) content = g_bytes_new_take (bytes, size);

  choose (player, fields, NULL);
  cyt_realm_put (player->realm, player->body, "first_number",
                 cyt_value_new_int (cyt_value_get_int (cyt_value_lookup (fields, "number"))));

  g_autofree char *upload =
    cyt_uploads_get_allowed (player->realm) && cyt_uploads_is_avatar (content)
      ? cyt_player_add_file (player, content, "wrl")
      : NULL;

  /* One that a stricter server left off is still theirs when they come back. */
  if (upload != NULL)
    cyt_avatar_set_model (player, upload);
}

static gboolean
check_shape (const CytObject *object, const CytValue *value, GError **error)
{
  return g_regex_match_simple ("^[a-z]{0,24}\\z", cyt_value_get_string (value), 0, 0)
         || cyt_refuse (error, _ ("it must be a short word in small letters"));
}

void
cyt_avatars_define (CytObject *player_class)
{
  static const CytPropertyRules shape = { .check = check_shape };

  cyt_class_publish (player_class, "avatar", "SFString", NULL)->rules = &shape;
  cyt_class_publish (player_class, "tint", "SFColor", NULL);
  cyt_class_publish (player_class, "first_number", "SFInt32", NULL);
  cyt_class_publish (player_class, "avatar_model", "SFString", cyt_value_new_string (""));
  cyt_object_define_verb (player_class, "dress", (CytVerb){ player_dress, .is_published = TRUE });
}
