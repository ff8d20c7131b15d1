/* The classes that are kept on this computer. Each is a server's data folder, with its title in a
 * file beside the database so that it can be listed without starting it. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Returns: their folders, in the order of their titles */
GPtrArray *cyt_saved_classes_list (void);
/* Returns: its folder */
char *cyt_saved_class_create (const char *title, GError **error);
gboolean cyt_saved_class_delete (const char *folder, GError **error);

char *cyt_saved_class_get_title (const char *folder);
gboolean cyt_saved_class_set_title (const char *folder, const char *title, GError **error);

G_END_DECLS
