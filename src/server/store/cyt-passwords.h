/* Password hashes: yescrypt, worked out off the main loop. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_MAX_PASSWORD_BYTES 256

/* Hashes with the salt and cost of the hash @like or, if that is NULL, with a new salt. */
void cyt_password_hash_async (const char *password,
                              const char *like,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
char *cyt_password_hash_finish (GAsyncResult *result, GError **error);

/* Takes the same time wherever they differ. */
gboolean cyt_secrets_equal (const char *a, const char *b);

G_END_DECLS
