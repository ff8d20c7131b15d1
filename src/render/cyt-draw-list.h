/* What one frame draws, and in what order. It makes no GL call. */

#pragma once

#include "geometry/cyt-stage.h"
#include "render/cyt-depth-band.h"
#include "render/cyt-draw-state.h"

G_BEGIN_DECLS

#define CYT_MAX_LIGHTS 8
#define CYT_POINT_SIZE 2

/* The directional lights come first. */
typedef struct
{
  const CytLight *lights[CYT_MAX_LIGHTS];
  CytVec3 positions[CYT_MAX_LIGHTS]; /* in the eye's coordinates */
  guint count, n_directional;
  CytShading shading;
} CytLightSet;

typedef struct
{
  const CytInstance *instance;
  CytMesh *mesh; /* the level of detail */
  CytShading shading;
  guint light_set;
  guint32 order;
  union
  {
    CytFootprint footprint; /* if sifted */
    struct
    {
      guint32 state_rank, mesh_rank;
    };
  };
  gboolean may_show;
  guint is_cut_near_lamps : 1;
  guint wants_levels : 1;
} CytDraw;

typedef struct
{
  int width, height;
  int subpixel_bits;
  float
    max_error_pixels; /* how far a coarser mesh may stray; 0 for every triangle of every shape */
  gboolean is_sifted;
} CytDrawOptions;

typedef struct
{
  /* Of CytDraw, nearest first. Unless sifted, that holds within groups of one state and mesh, and
   * cheap programs come first, so that the costly ones find more pixels already hidden. */
  GArray *opaque;
  GArray *blended; /* farthest first */
  GArray *spare;   /* for sorting */
  GArray *light_sets;
  CytLight headlight;
  CytMatrix view;
  CytScreen screen;
  float far;
  guint64 primitives;
} CytDrawList;

void cyt_draw_list_init (CytDrawList *self);
void cyt_draw_list_clear (CytDrawList *self);

void cyt_draw_list_build (CytDrawList *self,
                          const CytStage *stage,
                          const CytCamera *camera,
                          const CytDrawOptions *options);

static inline CytDrawState
cyt_draw_get_state (const CytDraw *self)
{
  return (CytDrawState) { self->shading, self->light_set, self->instance->surface };
}

G_END_DECLS
