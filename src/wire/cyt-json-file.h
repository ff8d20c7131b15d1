/* Reads a JSON file that a person has written. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* An error names the file, and the place in it. The root is NULL for an empty file. */
JsonParser *cyt_json_file_parse (const char *path, GError **error);

/* Likewise, but an empty file is a fault. Returns: its root, which is sealed */
JsonNode *cyt_json_file_read (const char *path, GError **error);

G_END_DECLS
