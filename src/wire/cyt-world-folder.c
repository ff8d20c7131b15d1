#include "config.h"

#include "wire/cyt-world-folder.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "wire/cyt-json-file.h"

/* Leaves room within the wire's limit for the lists that a representation adds. */
#define MAX_DEPTH 24

static CytValue *
convert (JsonNode *node, guint depth)
{
  GPtrArray *items = g_ptr_array_new ();

  if (JSON_NODE_HOLDS_ARRAY (node) && depth < MAX_DEPTH)
    for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
      g_ptr_array_add (items,
                       convert (json_array_get_element (json_node_get_array (node), i), depth + 1));

  if (JSON_NODE_HOLDS_OBJECT (node) && depth < MAX_DEPTH)
    {
      g_autoptr (GList) names = json_object_get_members (json_node_get_object (node));

      for (const GList *name = names; name != NULL; name = name->next)
        g_ptr_array_add (
          items,
          cyt_value_pack (
            "sV", name->data,
            convert (json_object_get_member (json_node_get_object (node), name->data), depth + 2)));
    }

  g_autoptr (CytValue) list = cyt_value_new_list_take (items);
  GType type = JSON_NODE_HOLDS_VALUE (node) ? json_node_get_value_type (node) : G_TYPE_INVALID;

  if (type == G_TYPE_STRING)
    return cyt_value_new_string (json_node_get_string (node));
  if (type == G_TYPE_DOUBLE)
    return cyt_value_new_float (json_node_get_double (node));
  if (type != G_TYPE_INVALID)
    return cyt_value_new_int (json_node_get_int (node));
  return JSON_NODE_HOLDS_NULL (node) ? cyt_value_new_object (CYT_NOTHING) : g_steal_pointer (&list);
}

CytValue *
cyt_value_read_json_file (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = cyt_json_file_parse (path, error);

  if (parser == NULL)
    return NULL;
  if (json_parser_get_root (parser) != NULL)
    return convert (json_parser_get_root (parser), 0);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s: the file is empty"), path);
  return NULL;
}

const char *
cyt_world_folder_get_public_type (const char *path)
{
  static const char *const types[][2] = {
    { ".wrl", "model/vrml" },          { ".wrz", "model/vrml" },
    { ".wrl.gz", "model/vrml" },       { ".vrml", "model/vrml" },
    { ".png", "image/png" },           { ".jpg", "image/jpeg" },
    { ".jpeg", "image/jpeg" },         { ".gif", "image/gif" },
    { ".webp", "image/webp" },         { ".wav", "audio/wav" },
    { ".mpg", "video/mpeg" },          { ".mid", "audio/midi" },
    { ".mp3", "audio/mpeg" },          { ".ogg", "audio/ogg" },
    { ".ogv", "video/ogg" },           { ".webm", "video/webm" },
    { ".pdb", "chemical/x-pdb" },      { ".ent", "chemical/x-pdb" },
    { ".pdb.gz", "application/gzip" }, { ".ent.gz", "application/gzip" },
  };
  g_autofree char *lower = g_ascii_strdown (path, -1);

  if (path[0] == '.' || strstr (path, "/.") != NULL || g_str_has_prefix (path, "private/"))
    return NULL;
  if (g_str_has_prefix (path, "scripts/") && g_str_has_suffix (lower, ".js"))
    return "text/javascript";

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_has_suffix (lower, types[i][0]))
      return types[i][1];
  /* A type that no browser will run. */
  return g_str_has_prefix (path, "files/") ? "application/octet-stream" : NULL;
}
