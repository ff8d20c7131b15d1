/* Scene graph maintenance: which objects to watch, and where each hangs.
 *
 * From the player it goes up through "location" to a SceneRoot, and from there down, breadth
 * first. Whatever that walk does not reach is discarded. Doing it afresh after each batch of
 * changes makes the order in which they came, and any cycles among them, harmless.
 */

#pragma once

#include "wire/cyt-value.h"
#include "world/session/cyt-stub.h"

G_BEGIN_DECLS

typedef struct _CytGraph CytGraph;

/* @rebuilt is called after each walk. */
CytGraph *cyt_graph_new (CytSession *session, void (*rebuilt) (CytSession *session));
void cyt_graph_free (CytGraph *self);

/* Starts from @player, and asks again for everything already known. */
void cyt_graph_start (CytGraph *self, CytObjectId player);

/* Forgets every object, since another server's numbers are its own. */
void cyt_graph_clear (CytGraph *self);

/* Each reads a directive's values. Returns: FALSE if they are not what it takes */
gboolean cyt_graph_read_object (CytGraph *self, const CytValue *values);
gboolean cyt_graph_read_update (CytGraph *self, const CytValue *values);
gboolean cyt_graph_read_pose (CytGraph *self, const CytValue *values);
gboolean cyt_graph_read_gone (CytGraph *self, const CytValue *values);

/* Returns: (nullable): the stub, if it has a representation */
CytStub *cyt_graph_lookup (CytGraph *self, CytObjectId id);
CytObjectId cyt_graph_get_player (const CytGraph *self);
/* Returns: (transfer none): the stubs in the scene, each after the one that holds it */
const GPtrArray *cyt_graph_get_shown (CytGraph *self);
/* How long to leave between visits to every object, so that the time to take in a scene does not
 * grow as the square of its size. */
guint cyt_graph_get_rest_ms (const CytGraph *self);
/* Whether every request has been answered and acted on. */
gboolean cyt_graph_is_complete (const CytGraph *self);

/* Has the camera follow another player's while they are in the same place. CYT_NOTHING ends it. */
void cyt_graph_follow (CytGraph *self, CytObjectId leader);

/* Binds the Background, Fog and NavigationInfo of the innermost place around the player that has
 * them. */
void cyt_graph_bind_room (CytGraph *self);

G_END_DECLS
