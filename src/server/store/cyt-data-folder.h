/* The folder that holds one class: its database and its certificate. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Makes the folder if need be. Returns: a descriptor that keeps other servers out while it is open,
 * or -1 */
int cyt_data_folder_lock (const char *folder, GError **error);
/* Makes @destination, which must be new or empty, a data folder like @folder as it is now. */
gboolean cyt_data_folder_back_up (const char *folder, const char *destination, GError **error);

G_END_DECLS
