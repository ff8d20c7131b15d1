/* Who hears of what. A player is told only of what they have asked to watch, and only as they
 * may see it. */

#pragma once

#include "server/objects/cyt-player.h"

G_BEGIN_DECLS

/* It must be in their scene, and not be or be within another player's own object. */
gboolean cyt_interest_can_see (const CytPlayer *player, const CytObject *object);

/* Answers with #Object, or with #Gone. */
void cyt_interest_watch (CytPlayer *player, CytObjectId id);
void cyt_interest_unwatch (CytPlayer *player, CytObjectId id);
void cyt_interest_unwatch_all (CytPlayer *player);

/* Tells every watcher but @except or, if @only is not NULL, just that one. */
void cyt_interest_tell_update (const CytObject *object,
                               const char *name,
                               CytValue *value,
                               const CytPlayer *only,
                               const CytPlayer *except);
void cyt_interest_tell_pose (const CytObject *object, const CytPlayer *except);
/* Tells of both contents lists and the location, and ends any interest that the move forbids. */
void cyt_interest_tell_move (CytObject *object, const CytObject *previous);
/* Sends #Say or #Emote to the players in the speaker's room. */
void cyt_interest_tell_room (const CytObject *speaker, const char *directive, const char *text);

/* Returns: the values of a #Pose */
CytValue *cyt_object_get_pose (const CytObject *object);

G_END_DECLS
