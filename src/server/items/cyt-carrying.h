/* The class Item, which players take, drop and give, and the verb "examine" that all things have.
 */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

void cyt_carrying_define (GHashTable *classes);

/* Returns: the greatest weight that they may carry where they are */
double cyt_carrying_get_capacity (const CytPlayer *player);
/* For a guest who leaves or an account that is deleted, whose things would otherwise go
 * with them. */
void cyt_carrying_drop_all (CytPlayer *player);

G_END_DECLS
