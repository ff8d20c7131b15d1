/* What Tab offers in the text client. It goes by the words of each command's usage. */

#include <string.h>

#include "tool/cyt-play.h"
#include "world/travel/cyt-avatar.h"

static void
offer_objects (CytPlay *self, gboolean only_players, CytCompletions *completions)
{
  const GPtrArray *shown = cyt_graph_get_shown (cyt_session_get_graph (self->session));

  for (guint i = 0; i < shown->len; i++)
    {
      const CytStub *stub = shown->pdata[i];
      g_autofree char *number = g_strdup_printf ("#%" G_GINT64_FORMAT, stub->id);

      if (!stub->is_self && !cyt_stub_has_role (stub, CYT_THING_SCENE_ROOT)
          && (!only_players || cyt_stub_has_role (stub, CYT_THING_PLAYER)))
        cyt_completions_add (completions, number, cyt_socket_get_name (stub->socket));
    }
}

static void
offer_places (CytPlay *self, CytCompletions *completions)
{
  g_autoptr (CytMap) map = cyt_link_is_interrupted (cyt_session_get_link (self->session))
                             ? NULL
                             : cyt_play_fetch_map (self, NULL);

  for (guint i = 0; map != NULL && i < map->places->len; i++)
    cyt_completions_add (completions, g_array_index (map->places, CytMapPlace, i).name, "");
}

static void
offer_files (const char *typed, CytCompletions *completions)
{
  const char *start = strrchr (typed, '/') != NULL ? strrchr (typed, '/') + 1 : typed;
  g_autofree char *prefix = g_strndup (typed, start - typed);
  g_autoptr (GDir) folder = g_dir_open (start > typed ? prefix : ".", 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_str_has_prefix (name, start) && (name[0] != '.' || start[0] == '.'))
      {
        g_autofree char *path = g_strconcat (prefix, name, NULL);
        g_autofree char *word =
          g_strconcat (path, g_file_test (path, G_FILE_TEST_IS_DIR) ? "/" : "", NULL);

        cyt_completions_add (completions, word, "");
      }
}

static void
offer_choices (const CytAvatarChoice *choices, guint count, CytCompletions *completions)
{
  for (guint i = 0; i < count; i++)
    cyt_completions_add (completions, choices[i].name, "");
}

static const char *
skip_word (const char *text)
{
  text += strcspn (text, " ");
  return text + strspn (text, " ");
}

void
cyt_play_complete (gpointer play, const char *line, CytCompletions *completions)
{
  const char *typed = line + strspn (line, " "), *usage = cyt_play_find_usage (typed);

  completions->start = typed - line;
  if (strchr (typed, ' ') == NULL)
    cyt_play_offer_commands (completions);
  if (strchr (typed, ' ') == NULL || usage == NULL)
    return;

  /* The last argument is the rest of the line. */
  for (typed = skip_word (typed); strchr (typed, ' ') != NULL && strchr (usage, ' ') != NULL;
       typed = skip_word (typed))
    usage = skip_word (usage);
  completions->start = typed - line;

  if (usage[0] == '#')
    offer_objects (play, g_str_has_prefix (usage, "#PLAYER"), completions);
  else if (g_str_equal (usage, "PLACE"))
    offer_places (play, completions);
  else if (g_str_has_prefix (usage, "SHAPE"))
    offer_choices (cyt_avatar_shapes, CYT_N_AVATAR_SHAPES, completions);
  else if (g_str_equal (usage, "COLOUR"))
    offer_choices (cyt_avatar_tints, CYT_N_AVATAR_TINTS, completions);
  else if (g_str_equal (usage, "FILE") || g_str_equal (usage, "[FOLDER]")
           || g_str_has_prefix (usage, "OUT."))
    offer_files (typed, completions);
}
