/* Each player's attempts, kept in private properties of their body. */

#pragma once

#include "server/lessons/cyt-attempt.h"
#include "server/players/cyt-player.h"

G_BEGIN_DECLS

void cyt_records_define (CytObject *player_class);

/* Returns: (nullable) */
CytAttempt *cyt_records_load (const CytPlayer *player, const CytLesson *lesson);
void cyt_records_save (CytPlayer *player, const CytAttempt *attempt);
/* Returns: an attempt under a new seed. Nobody gets cases that another has, while there are any
 * that nobody has. */
CytAttempt *cyt_records_deal (const CytRealm *realm, const CytLesson *lesson);

/* Reads the store itself, since a world with no lessons reads no attempts.
 * Returns: (nullable): the set of the ids of the lessons that anyone has begun */
GHashTable *cyt_records_list_lessons (CytStore *store, GError **error);

/* The id of the lesson that they are at, or "". */
const char *cyt_records_get_present (const CytPlayer *player);
void cyt_records_set_present (CytPlayer *player, const char *id);

G_END_DECLS
