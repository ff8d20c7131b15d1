/* Remote calls: each is numbered, and ends in a reply, a refusal or a timeout. */

#pragma once

#include "world/session/cyt-link.h"

G_BEGIN_DECLS

#define CYT_TYPE_CALLS (cyt_calls_get_type ())
G_DECLARE_FINAL_TYPE (CytCalls, cyt_calls, CYT, CALLS, GObject)

CytCalls *cyt_calls_new (CytLink *link);
/* It is 15 seconds at first. */
void cyt_calls_set_timeout (CytCalls *self, guint milliseconds);

/* @arguments is a list, or NULL for none. A refusal is CYT_THING_ERROR_CALL. */
void cyt_calls_call_async (CytCalls *self,
                           CytObjectId object,
                           const char *verb,
                           CytValue *arguments,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
CytValue *cyt_calls_call_finish (GAsyncResult *result, GError **error);
/* Blocks while the main loop makes the call, so it fails on the main loop's own thread. */
CytValue *cyt_calls_call_sync (CytCalls *self,
                               CytObjectId object,
                               const char *verb,
                               CytValue *arguments,
                               GCancellable *cancellable,
                               GError **error);

gboolean cyt_calls_are_pending (CytCalls *self);

/* Each reads a directive's values. Returns: FALSE if they are not what it takes */
gboolean cyt_calls_read_reply (CytCalls *self, const CytValue *values);
gboolean cyt_calls_read_fail (CytCalls *self, const CytValue *values);

/* Under their old numbers, so that the server can tell that they are repeats. */
void cyt_calls_resend (CytCalls *self);
/* Calls wait for the link to come back, but for a guest's: a guest comes back as someone else,
 * whose calls are never repeats. */
void cyt_calls_note_interruption (CytCalls *self);
/* Fails those that are waiting, which would mean something else to another server. */
void cyt_calls_note_crossing (CytCalls *self);
/* Fails every call that is waiting, and all later ones. */
void cyt_calls_close (CytCalls *self);

G_END_DECLS
