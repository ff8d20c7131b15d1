/* The handles on the selected object. They are drawn over the view, so that nothing hides them and
 * they keep their size. While they are out, a click in the view selects. */

#pragma once

#include "ui/world/cyt-view.h"
#include "world/building/cyt-builder.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_HANDLES_MOVE,
  CYT_HANDLES_TURN,
  CYT_HANDLES_SCALE,
} CytHandlesMode;

typedef struct _CytHandles CytHandles;

/* @builder is borrowed. */
CytHandles *cyt_handles_new (CytView *view, CytBuilder *builder);
void cyt_handles_free (CytHandles *self);
void cyt_handles_set_mode (CytHandles *self, CytHandlesMode mode);

G_END_DECLS
