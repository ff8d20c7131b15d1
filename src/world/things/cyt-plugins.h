/* Finds the plugin for a Class. Key files are read on first use, and a module's code is loaded
 * only when one of its classes is needed. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* In the order that they are searched. */
typedef enum
{
  CYT_PLUGIN_FROM_PATH,
  CYT_PLUGIN_FROM_USER,
  CYT_PLUGIN_FROM_EXTENSION,
  CYT_PLUGIN_FROM_INSTALLATION,
} CytPluginOrigin;

/* One class of a key file, or a key file that could not be read. It lasts as long as the process.
 */
typedef struct
{
  char *name; /* NULL for such a key file */
  char *key_file;
  CytPluginOrigin origin;
  char *parent;
  GError *error; /* why it cannot be used */

  /*< private >*/
  char *module;
  gboolean is_loading;
  GType type;
} CytPluginClass;

/* Returns: a subtype of CytThing, or G_TYPE_INVALID and an error that names the cause */
GType cyt_plugins_find_class (const char *name, GError **error);

/* Loads every class, so that each error is known. Returns: (transfer none): of CytPluginClass */
const GPtrArray *cyt_plugins_list (void);

/* Returns: a few translated words */
const char *cyt_plugin_origin_describe (CytPluginOrigin origin);
/* Returns: (transfer full): the folder that needs no administrator */
char *cyt_plugins_get_user_folder (void);

G_END_DECLS
