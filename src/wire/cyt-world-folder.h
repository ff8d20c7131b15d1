/* What both cytosol-server and the installer for a MOO need to know of a world's folder. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* The file becomes one value, in which a JSON object is {{name, value}, ...}. So the rest of the
 * reading needs no second set of type checks, and properties are ready to send. */
CytValue *cyt_value_read_json_file (const char *path, GError **error);

/* Goes by where @path really leads, so that neither ".." nor a link gets out of @folder.
 * Returns: (nullable): a regular file's real path. *@within is its end, from inside the folder */
char *cyt_world_folder_find_file (const char *folder, const char *path, const char **within);

/* Returns: (nullable): the media type of a file that is public, given its path within the folder */
const char *cyt_world_folder_get_public_type (const char *path);

/* The files that a wizard can add to a running world. */
typedef enum
{
  CYT_DROP_NONE,
  CYT_DROP_MODEL,
  CYT_DROP_TABLE,
  CYT_DROP_BEHAVIOUR,
} CytDropKind;

/* Goes by the file's name, and gives the end of that in *@ending. */
CytDropKind cyt_world_folder_get_drop_kind (const char *name, const char **ending, GError **error);

G_END_DECLS
