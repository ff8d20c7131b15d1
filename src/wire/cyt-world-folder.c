#include "config.h"

#include "wire/cyt-world-folder.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

#include "wire/cyt-json-file.h"
#include "wire/cyt-json-value.h"

CytValue *
cyt_value_read_json_file (const char *path, GError **error)
{
  g_autoptr (JsonNode) root = cyt_json_file_read (path, error);

  return root != NULL ? cyt_value_from_json (root) : NULL;
}

char *
cyt_world_folder_find_file (const char *folder, const char *path, const char **within)
{
  g_autofree char *named = g_build_filename (folder, path, NULL);
  g_autofree char *real = realpath (named, NULL), *real_folder = realpath (folder, NULL);
  g_autofree char *inside = g_strconcat (real_folder ?: folder, "/", NULL);

  if (real == NULL || !g_str_has_prefix (real, inside)
      || !g_file_test (real, G_FILE_TEST_IS_REGULAR))
    return NULL;

  *within = real + strlen (inside);
  return g_steal_pointer (&real);
}

CytDropKind
cyt_world_folder_get_drop_kind (const char *name, const char **ending, GError **error)
{
  static const struct
  {
    const char *ending;
    CytDropKind kind;
  } kinds[] = {
    { ".wrl", CYT_DROP_MODEL },  { ".wrz", CYT_DROP_MODEL },    { ".wrl.gz", CYT_DROP_MODEL },
    { ".vrml", CYT_DROP_MODEL }, { ".csv", CYT_DROP_TABLE },    { ".tsv", CYT_DROP_TABLE },
    { ".json", CYT_DROP_TABLE }, { ".js", CYT_DROP_BEHAVIOUR },
  };
  g_autofree char *lower = g_ascii_strdown (name, -1);

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_suffix (lower, kinds[i].ending))
      {
        *ending = kinds[i].ending;
        return kinds[i].kind;
      }
  g_set_error_literal (
    error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
    _ ("You can add a model (.wrl), a table (.csv or .json) or a behaviour (.js)."));
  return CYT_DROP_NONE;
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
