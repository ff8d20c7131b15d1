/* The class's own TLS certificate, from which its class code comes. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_CERTIFICATE_FILE_NAME "certificate.pem"

/* Reads PEM files. With no @key_file, the key is beside the certificates. */
GTlsCertificate *cyt_certificate_read (const char *file, const char *key_file, GError **error);
gboolean cyt_certificate_write (const char *file, const char *pem, GError **error);
/* Reads it from @data_folder, having first made it if there is none. */
GTlsCertificate *cyt_certificate_ensure (const char *data_folder, GError **error);

G_END_DECLS
