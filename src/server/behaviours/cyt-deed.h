/* What one run of a behaviour has read, and what it means to change.
 *
 * Each change is checked when it is asked for, and the run then reads it back as if it were made.
 * None is made until the run has ended, and then only if all that it read is still so.
 */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

typedef struct _CytDeed CytDeed;

/* @player, which may be CYT_NOTHING, is whose doing it is. */
CytDeed *cyt_deed_new (CytRealm *realm, CytObjectId player);
void cyt_deed_free (CytDeed *self);

/* cyt-deed-requests.c */
CytValue *cyt_deed_answer (CytDeed *self, const char *request, CytValue *arguments, GError **error);

/* Returns: (nullable): the words with which the behaviour has called it all off */
const char *cyt_deed_get_refusal (const CytDeed *self);
gboolean cyt_deed_is_current (const CytDeed *self);
void cyt_deed_commit (CytDeed *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytDeed, cyt_deed_free)

G_END_DECLS
