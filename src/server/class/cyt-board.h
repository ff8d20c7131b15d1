/* What teachers are told of the class: #Class, and a #Student for each, whenever they differ. */

#pragma once

#include "server/class/cyt-class.h"

G_BEGIN_DECLS

CytBoard *cyt_board_new (CytClass *class);
void cyt_board_free (CytBoard *self);

/* Sends all of it now, and from then on what changes. */
void cyt_board_subscribe (CytBoard *self, CytPlayer *teacher);
void cyt_board_unsubscribe (CytBoard *self, const CytPlayer *teacher);
/* Changes are looked for each second. This looks now. */
void cyt_board_refresh (CytBoard *self);

G_END_DECLS
