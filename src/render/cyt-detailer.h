/* Makes coarser levels, on a thread of its own, for the meshes that keep being drawn too finely. */

#pragma once

#include "render/cyt-draw-list.h"

G_BEGIN_DECLS

typedef struct _CytDetailer CytDetailer;

CytDetailer *cyt_detailer_new (void);
void cyt_detailer_free (CytDetailer *self);

/* Takes note of a frame that has been drawn. */
void cyt_detailer_review (CytDetailer *self, const CytDrawList *list);
/* Makes all that @list could use, and waits for it. */
void cyt_detailer_finish (CytDetailer *self, const CytDrawList *list);

G_END_DECLS
