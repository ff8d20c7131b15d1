/* A server's side of WebSocket framing (RFC 6455, section 5), as a plain stream of bytes.
 *
 * SoupWebsocketConnection cannot stop reading, does not tell how much is unsent, and gathers a
 * message's fragments without limit, so rates and backlogs could not be held through it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _CytFrames CytFrames;

CytFrames *cyt_frames_new (void);
void cyt_frames_free (CytFrames *self);

/* Replaces bytes from the peer, cut at any point, with the data that they carry.
 * Returns: the length of that */
gsize cyt_frames_unwrap (CytFrames *self, guint8 *bytes, gsize length);
/* Whether the peer has said goodbye, or broken the rules. Nothing after that is read. */
gboolean cyt_frames_have_ended (const CytFrames *self);

/* Makes @data into one binary message, unless it is empty, and adds the control frames owed. */
void cyt_frames_wrap (CytFrames *self, GString *data);
void cyt_frames_owe_goodbye (CytFrames *self);
/* Returns: the bytes of the control frames that wait for cyt_frames_wrap() */
gsize cyt_frames_get_owed (const CytFrames *self);

G_END_DECLS
