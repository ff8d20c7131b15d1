/* Connecting to a server. An error is in words for the user, and says what to check. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* It fails with CYT_WIRE_ERROR_CERTIFICATE if @address has a class code and the server has another.
 * Otherwise any certificate is taken, so check the code before sending a secret.
 *
 * @timeout_seconds limits each wait on the stream, now and later. 0 is no limit. */
void cyt_dial_async (const CytAddress *address,
                     guint timeout_seconds,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer user_data);
GSocketConnection *cyt_dial_finish (GAsyncResult *result, GError **error);

/* Returns: (transfer none): the stream for lines, which is encrypted if the address said so */
GIOStream *cyt_dial_get_stream (GSocketConnection *connection);
/* Returns: (transfer none) (nullable) */
GTlsCertificate *cyt_dial_get_certificate (GSocketConnection *connection);
/* Returns: (nullable): NULL for a plain connection */
char *cyt_dial_get_class_code (GSocketConnection *connection);

/* For a program that asks no other questions. Reads CYTOSOL_PASSWORD or asks at the terminal, and
 * warns if it will cross a network in clear. It exits as for wrong usage if there is none, or no
 * class code to check the server by. */
const char *cyt_dial_get_password (const CytAddress *address);

G_END_DECLS
