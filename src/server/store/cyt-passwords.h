/* Password hashes: yescrypt, worked out off the main loop. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Returns: (nullable): why @password cannot be one */
const char *cyt_password_check (const char *password);

/* Hashes with the salt and cost of the hash @like or, if that is NULL, with a new salt. */
char *cyt_password_hash (const char *password, const char *like, GError **error);
void cyt_password_hash_async (const char *password,
                              const char *like,
                              const char *asker,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
char *cyt_password_hash_finish (GAsyncResult *result, GError **error);

/* Takes the same time wherever they differ. */
gboolean cyt_secrets_equal (const char *a, const char *b);

G_END_DECLS
