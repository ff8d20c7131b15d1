/* The text client's "build", which does all that the window's Build pane does. */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tool/cyt-play.h"
#include "wire/cyt-json-value.h"
#include "world/building/cyt-builder.h"

static void
on_answered (CytBuilder *builder, const char *text, gboolean is_fault, GError **error)
{
  if (is_fault && *error == NULL)
    cyt_play_refuse (error, text);
  else if (text[0] != '\0')
    cyt_play_print ("%s", text);
}

static void
print_details (CytBuilder *builder, gboolean with_properties)
{
  const char *key, *parent, *name, *type;
  CytValue *rows;

  if (!cyt_value_unpack (cyt_builder_get_details (builder), "ssl", &key, &parent, &rows))
    return;

  cyt_play_print ("#%" G_GINT64_FORMAT " %s (%s)", cyt_builder_get_selection (builder), key,
                  parent);
  for (guint i = 0;
       with_properties && cyt_value_unpack (cyt_value_get_item (rows, i), "ss", &name, &type); i++)
    {
      const CytValue *value = cyt_value_get_item (cyt_value_get_item (rows, i), 2);
      g_autofree char *text = value != NULL ? cyt_value_to_json_text (value) : NULL;

      cyt_play_print ("  %-16s %-11s %s", name, type, text ?: "");
    }
}

/* Reads "NAME VALUE". */
static gboolean
set (CytBuilder *builder, const char *arguments, GError **error)
{
  g_autofree char *name = g_strndup (arguments, strcspn (arguments, " "));
  CytValue *value =
    name[0] != '\0' ? cyt_value_from_json_text (arguments + strlen (name), error) : NULL;

  if (value != NULL)
    cyt_builder_set (builder, cyt_builder_get_selection (builder), name, value, NULL);
  return value != NULL;
}

static gboolean
give_order (CytBuilder *builder, const char *action, const char *rest, GError **error)
{
  CytObjectId object = cyt_builder_get_selection (builder);
  g_autoptr (GFile) file = rest[0] != '\0' ? g_file_new_for_commandline_arg (rest) : NULL;
  g_autoptr (CytValue) spot = cyt_builder_find_spot (builder, NULL);

  if (object != CYT_NOTHING && g_str_equal (action, "set") && rest[0] != '\0')
    return set (builder, rest, error);

  if (g_strv_contains ((const char *[]){ "undo", "redo", "reload", NULL }, action))
    cyt_builder_order (builder, cyt_value_pack ("s", action));
  else if (g_str_equal (action, "new"))
    cyt_builder_create (builder, rest, spot);
  else if (file != NULL && g_str_equal (action, "add"))
    cyt_builder_add_file (builder, file, NULL);
  else if (file != NULL && g_str_equal (action, "export"))
    cyt_builder_export (builder, file);
  else if (object != CYT_NOTHING && g_str_equal (action, "clone"))
    cyt_builder_clone (builder);
  else if (object != CYT_NOTHING && g_str_equal (action, "remove"))
    cyt_builder_order (builder, cyt_value_pack ("so", action, object));
  else if (object == CYT_NOTHING || !g_str_equal (action, "show"))
    return cyt_play_refuse (
      error,
      _ (
        "the ways to build are: new CLASS, show #ID, set #ID NAME VALUE, clone #ID, remove #ID, add [#ID] FILE, undo, redo, reload, export FOLDER"));
  return TRUE;
}

gboolean
cyt_play_build (CytPlay *self, const char *arguments, GError **error)
{
  g_autofree char *action = g_strndup (arguments, strcspn (arguments, " "));
  const char *rest = arguments + strlen (action) + strspn (arguments + strlen (action), " ");
  const CytStub *stub = rest[0] == '#' ? cyt_play_read_object (self, &rest, error) : NULL;
  CytObjectId object = stub != NULL ? stub->id : CYT_NOTHING;

  if (*error != NULL)
    return FALSE;
  if (cyt_session_get_offer (self->session, "build") == NULL)
    return cyt_play_refuse (error, _ ("Only a wizard can build."));

  CytBuilder *builder = cyt_builder_new (self->session);

  g_signal_connect (builder, "answered", G_CALLBACK (on_answered), error);
  cyt_builder_select (builder, object);
  give_order (builder, action, rest, error);
  while (cyt_builder_is_busy (builder) && self->ending == NULL)
    g_main_context_iteration (NULL, TRUE);

  if (*error == NULL
      && (g_str_equal (action, "show") || cyt_builder_get_selection (builder) != object))
    print_details (builder, g_str_equal (action, "show"));
  cyt_builder_close (builder);
  return *error == NULL;
}
