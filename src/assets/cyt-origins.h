/* Which origins a world may fetch from. Any other needs the user's consent.
 *
 * Signals:
 *   consent-needed (const char *origin)   once for each; answer with cyt_origins_decide().
 *                                         With no handler, the answer is no.
 */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_TYPE_ORIGINS (cyt_origins_get_type ())
G_DECLARE_FINAL_TYPE (CytOrigins, cyt_origins, CYT, ORIGINS, GObject)

CytOrigins *cyt_origins_new (void);

/* Returns: (nullable): "scheme://host:port" for an HTTP or HTTPS URI */
char *cyt_origin_of (const char *uri);
gboolean cyt_origins_are_same (const char *uri, const char *other_uri);

void cyt_origins_decide (CytOrigins *self, const char *origin, gboolean allowed);

void cyt_origins_check_async (CytOrigins *self,
                              const char *uri,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
gboolean cyt_origins_check_finish (CytOrigins *self, GAsyncResult *result, GError **error);

/* Refuses all that is waiting for an answer. */
void cyt_origins_abandon (CytOrigins *self);

G_END_DECLS
