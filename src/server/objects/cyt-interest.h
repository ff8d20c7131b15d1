/* Who hears of what. Players and objects alike are told only of what they have asked for, and a
 * player only as they may see it. An object is told through these verbs, if it has them:
 *
 *   notify_change, notify_update {what, name, value}     notify_say, notify_emote {who, text}
 *   changed {name, value}    for its own properties      listen {who, text}    speech in its room
 *   verify_interests, placed {}     when it has come to a place, and when the server starts
 *   compute {}               after any of these but speech
 */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

typedef struct
{
  CytObject *object;
  const char *name;
  CytValue *value;
  CytPlayer *player; /* nullable: whose doing it is */
  gboolean is_update;
  CytPlayer *only;         /* nullable: the one player whose value it is */
  const CytPlayer *except; /* nullable: one who knows already */
} CytChange;

typedef enum
{
  CYT_SPEECH_SAY,
  CYT_SPEECH_EMOTE
} CytSpeech;

typedef char *(*CytComposeFunc) (gconstpointer data);

/* It must be in their scene, and not be or be within another player's own object. */
gboolean cyt_interest_can_see (const CytPlayer *player, const CytObject *object);

/* Answers with #Object, or with #Gone. */
void cyt_interest_watch (CytPlayer *player, CytObjectId id);
void cyt_interest_unwatch (CytPlayer *player, CytObjectId id);
void cyt_interest_unwatch_all (CytPlayer *player);

/* An object's interest is stored, and lasts until it is removed. */
void cyt_interest_add (CytRealm *realm, CytObject *observer, CytObject *object);
void cyt_interest_remove (CytRealm *realm, CytObject *observer, CytObject *object);
/* Adds it for this run only. Returns: whether it is new */
gboolean cyt_interest_link (CytObject *observer, CytObject *object);
/* Ends every interest of, and in, an object that is about to be freed. */
void cyt_interest_forget (CytObject *object);

void cyt_interest_tell_change (CytRealm *realm, const CytChange *change);
/* To all but the player themselves. */
void cyt_interest_tell_pose (CytPlayer *player);
/* Tells of both contents lists and the location, and ends any interest that the move forbids. */
void cyt_interest_tell_move (CytRealm *realm, CytObject *object, CytObject *previous);
/* Tells the object itself that it is where it is. */
void cyt_interest_tell_placed (CytRealm *realm, CytObject *object);
/* To the players and listeners in the speaker's room, and to what observes the room or
 * the speaker. */
void
cyt_interest_tell_speech (CytRealm *realm, CytObject *speaker, CytSpeech kind, const char *text);
/* The same for a sentence that has to be put together afresh in each player's language. */
void cyt_interest_tell_sentence (
  CytRealm *realm, CytObject *speaker, CytSpeech kind, CytComposeFunc compose, gconstpointer data);

G_END_DECLS
