#include "config.h"

#include "wire/cyt-json-file.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "wire/cyt-json-text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* json-glib would keep the last of two members of one name, and say nothing. */
typedef struct
{
  GArray *counts; /* of the members read in each open object */
  char *name;     /* the first to be repeated */
  guint line;
} Repeats;

static void
clear_repeats (Repeats *repeats)
{
  g_array_unref (repeats->counts);
  g_free (repeats->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Repeats, clear_repeats)

static void
on_object_start (Repeats *repeats)
{
  g_array_set_size (repeats->counts, repeats->counts->len + 1);
}

static void
on_object_end (Repeats *repeats)
{
  g_array_set_size (repeats->counts, repeats->counts->len - 1);
}

static void
on_member (Repeats *repeats, JsonObject *object, const char *name, JsonParser *parser)
{
  guint *count = &g_array_index (repeats->counts, guint, repeats->counts->len - 1);

  if (++*count > json_object_get_size (object) && repeats->name == NULL)
    {
      repeats->name = g_strdup (name);
      repeats->line = json_parser_get_current_line (parser);
    }
}

JsonParser *
cyt_json_file_parse (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new_immutable ();
  g_auto (Repeats) repeats = { g_array_new (FALSE, TRUE, sizeof (guint)) };
  g_autoptr (GError) fault = NULL;
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, error))
    return NULL;

  g_autofree char *prepared = cyt_json_prepare (
    g_str_has_prefix (text, BYTE_ORDER_MARK) ? text + strlen (BYTE_ORDER_MARK) : text);

  if (prepared == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", path,
                   _ ("lists are nested too deeply"));
      return NULL;
    }

  g_object_connect (parser, "swapped-signal::object-start", on_object_start, &repeats,
                    "swapped-signal::object-end", on_object_end, &repeats,
                    "swapped-signal::object-member", on_member, &repeats, NULL);
  json_parser_load_from_data (parser, prepared, -1, &fault);
  g_signal_handlers_disconnect_by_data (parser, &repeats);
  if (repeats.name != NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("%s:%u: “%s” is given twice; rename one, or remove it"), path, repeats.line,
                   repeats.name);
      return NULL;
    }
  if (fault == NULL)
    return g_steal_pointer (&parser);

  /* The library's own words are often about the wrong bracket, but its place is right. */
  g_auto (GStrv) parts =
    g_regex_split_simple ("(:[0-9]+:[0-9]+): ", fault->message, G_REGEX_RAW, 0);

  g_set_error (
    error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
    _ (
      "%s%s: this is not JSON in UTF-8; look for a stray or missing comma, bracket or straight quote"),
    path, parts[1] ?: "");
  return NULL;
}

JsonNode *
cyt_json_file_read (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = cyt_json_file_parse (path, error);

  if (parser == NULL)
    return NULL;
  if (json_parser_get_root (parser) != NULL)
    return json_node_ref (json_parser_get_root (parser));

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s: the file is empty"), path);
  return NULL;
}
