/* Codecs read files from strangers, so one that is subverted must be able to do little. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* From then on the process can read files, as plugins and sound fonts need, and use the descriptors
 * that it has. It cannot change a file, reach a network, or start or signal another process.
 * Call it after gst_init(), which may run a program and write the registry. */
gboolean cyt_media_enter_sandbox (void);

G_END_DECLS
