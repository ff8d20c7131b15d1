/* The login that a student has asked this computer to remember. It is all in the desktop's keyring.
 */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* @on_failure is called with the cause, unless @cancellable has fired. */
void cyt_saved_login_store (const CytAddress *address,
                            const char *name,
                            const char *password,
                            GCancellable *cancellable,
                            void (*on_failure) (gpointer user_data, const char *cause),
                            gpointer user_data);
void cyt_saved_login_forget (const CytAddress *address);

void cyt_saved_login_find_async (const CytAddress *address,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* Returns: (nullable): {name, password}, or NULL if there is none, no keyring, or it was cancelled
 */
GStrv cyt_saved_login_find_finish (GAsyncResult *result);

G_END_DECLS
