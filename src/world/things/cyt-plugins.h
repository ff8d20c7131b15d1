/* Finds the plugin for a Class. Key files are read on first use, and a module's code is loaded
 * only when one of its classes is needed. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* Returns: a subtype of CytThing, or G_TYPE_INVALID and an error that names the cause */
GType cyt_plugins_find_class (const char *name, GError **error);

G_END_DECLS
