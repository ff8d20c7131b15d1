/* One visit to a server: its directives go in, and a space and panels come out.
 *
 * Signals:
 *   joined ()   once, when the server has said who we are
 *
 * The link's "confirm-code" and "ended" are for whoever made the session to handle.
 */

#pragma once

#include "world/panels/cyt-drafts.h"
#include "world/panels/cyt-panels.h"
#include "world/session/cyt-calls.h"
#include "world/session/cyt-graph.h"

G_BEGIN_DECLS

typedef struct _CytAlbum CytAlbum;
typedef struct _CytClassroom CytClassroom;
typedef struct _CytBag CytBag;
typedef struct _CytGuide CytGuide;

#define CYT_TYPE_SESSION (cyt_session_get_type ())
G_DECLARE_FINAL_TYPE (CytSession, cyt_session, CYT, SESSION, GObject)

/* Starts to connect. Dropping the last reference disconnects. */
CytSession *cyt_session_new (const CytAddress *address, const CytLogin *login);

CytLink *cyt_session_get_link (CytSession *self);
/* Returns: (nullable): NULL until it has joined */
const char *cyt_session_get_asset_base (CytSession *self);
CytCalls *cyt_session_get_calls (CytSession *self);
CytGraph *cyt_session_get_graph (CytSession *self);
CytSpace *cyt_session_get_space (CytSession *self);
GListModel *cyt_session_get_panel (CytSession *self, CytPanel panel);
CytPanels *cyt_session_get_panels (CytSession *self);
CytAlbum *cyt_session_get_album (CytSession *self);
CytClassroom *cyt_session_get_classroom (CytSession *self);
CytBag *cyt_session_get_bag (CytSession *self);
CytDrafts *cyt_session_get_drafts (CytSession *self);
CytGuide *cyt_session_get_guide (CytSession *self);
/* Returns: (nullable): the text that came with the offer of a player's @verb */
const char *cyt_session_get_offer (CytSession *self, const char *verb);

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
/* Sends one of a form's actions, with its answers. The form hears of a refusal. */
void cyt_session_submit (CytSession *self, CytForm *form, const CytOption *action);
void cyt_session_close_window (CytSession *self, const char *id);
/* Returns: whether the goal has a call that leads towards it */
gboolean cyt_session_follow_goal (CytSession *self, const CytCard *goal);
/* Works one of the controls that the Nearby list gives for @object. Returns: whether it has it */
gboolean cyt_session_operate (CytSession *self, CytObjectId object, guint control, int steps);

/* Sends whatever is being held back, and starts a round trip that cyt_session_is_settled() waits
 * for. */
void cyt_session_flush (CytSession *self);
/* Whether nothing that was asked for is still on its way. */
gboolean cyt_session_is_settled (CytSession *self);

G_END_DECLS
