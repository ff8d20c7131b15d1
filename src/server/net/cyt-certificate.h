/* The class's own TLS certificate, from which its class code comes. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Reads it from @data_folder, having first made it if there is none. */
GTlsCertificate *cyt_certificate_ensure (const char *data_folder, GError **error);

G_END_DECLS
