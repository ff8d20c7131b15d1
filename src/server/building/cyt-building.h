/* The wizard's verb "build", and the history of what it has done. docs/building.md describes it. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

CytHistory *cyt_history_new (void);
void cyt_history_free (CytHistory *self);

void cyt_building_define (CytObject *player_class);
/* Offers the verb to a wizard, and says what there is to undo and redo. */
void cyt_building_offer (CytPlayer *player);

G_END_DECLS
