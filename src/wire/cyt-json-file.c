#include "config.h"

#include "wire/cyt-json-file.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "wire/cyt-json-depth.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

JsonParser *
cyt_json_file_parse (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new_immutable ();
  g_autoptr (GError) fault = NULL;
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, error))
    return NULL;
  if (!cyt_json_is_shallow (text))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", path,
                   _ ("lists are nested too deeply"));
      return NULL;
    }
  if (json_parser_load_from_data (
        parser, g_str_has_prefix (text, BYTE_ORDER_MARK) ? text + strlen (BYTE_ORDER_MARK) : text,
        -1, &fault))
    return g_steal_pointer (&parser);

  /* The library's own words are often about the wrong bracket, but its place is right. */
  g_auto (GStrv) parts = g_regex_split_simple ("(:[0-9]+:[0-9]+): ", fault->message, 0, 0);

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
