/* One visit to a server: its directives go in, and a space and panels come out.
 *
 * Signals:
 *   joined ()   once, when the server has said who we are
 *
 * The link's "confirm-code" and "ended" are for whoever made the session to handle.
 */

#pragma once

#include "world/panels/cyt-panels.h"
#include "world/session/cyt-calls.h"
#include "world/session/cyt-graph.h"

G_BEGIN_DECLS

#define CYT_TYPE_SESSION (cyt_session_get_type ())
G_DECLARE_FINAL_TYPE (CytSession, cyt_session, CYT, SESSION, GObject)

/* Starts to connect. Dropping the last reference disconnects. */
CytSession *cyt_session_new (const CytAddress *address, const CytLogin *login);

CytLink *cyt_session_get_link (CytSession *self);
CytCalls *cyt_session_get_calls (CytSession *self);
CytGraph *cyt_session_get_graph (CytSession *self);
CytSpace *cyt_session_get_space (CytSession *self);
GListModel *cyt_session_get_panel (CytSession *self, CytPanel panel);

/* Says @text to the room, or acts it if it begins with "/me ". */
gboolean cyt_session_say (CytSession *self, const char *text, GError **error);
/* Calls a verb, and shows any failure in the chat. */
void cyt_session_act (CytSession *self, CytObjectId object, const char *verb, CytValue *arguments);
/* Adds to the player's lab book. Finish with cyt_calls_call_finish(). */
void cyt_session_add_note_async (CytSession *self,
                                 const char *text,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* Picks a command of a window, and closes it. */
void cyt_session_choose (CytSession *self, CytCard *window, guint command);
void cyt_session_close_window (CytSession *self, const char *id);
/* Works one of the controls that the Nearby list gives for @object. Returns: whether it has it */
gboolean cyt_session_operate (CytSession *self, CytObjectId object, guint control, int steps);

/* Sends whatever is being held back, and starts a round trip that cyt_session_is_settled() waits
 * for. */
void cyt_session_flush (CytSession *self);
/* Whether nothing that was asked for is still on its way. */
gboolean cyt_session_is_settled (CytSession *self);

G_END_DECLS
