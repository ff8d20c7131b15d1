/* How many living objects each name has. It lasts as long as the process, and any thread may drop
 * the objects. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

typedef struct _CytTally CytTally;

CytTally *cyt_tally_new (void);
/* Counts @object until it is finalized. Returns: how many @name has now */
guint cyt_tally_hold (CytTally *self, const char *name, gpointer object);

G_END_DECLS
