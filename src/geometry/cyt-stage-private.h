/* What the stage needs of its tree of placements. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

static inline gboolean
cyt_placement_is (const CytPlacement *placement, CytNodeKind kind)
{
  return placement->node != NULL && placement->node->type->kind == kind;
}

void cyt_stage_mark_dirty (CytStage *self, CytPlacement *placement);
void cyt_stage_mark_clean (CytStage *self, CytPlacement *placement);
void cyt_placement_attach (CytPlacement *placement, CytPlacement *parent);
void cyt_placement_detach (CytPlacement *placement);
void cyt_stage_give_up_slot (CytStage *self, CytPlacement *placement);
void cyt_stage_clear_children (CytStage *self, CytPlacement *parent);
void cyt_stage_place_children (CytStage *self, CytPlacement *placement);

G_END_DECLS
