/* What one frame draws, and in what order. It makes no GL call. */

#pragma once

#include "geometry/cyt-stage.h"
#include "render/cyt-depth-band.h"

G_BEGIN_DECLS

#define CYT_MAX_LIGHTS 8
#define CYT_POINT_SIZE 2

/* clang-format off */
#define CYT_SHADING_SWITCHES(X) \
  X (LIT) X (PER_PIXEL) X (SPECULAR) X (TWO_SIDED) X (COLORED) X (TEXTURED) X (CUTOUT) \
  X (POINTS) X (SPOT_LIGHTS) X (FOG) X (EXPONENTIAL_FOG) X (BATCHED)
#define CYT_SHADING_BIT(name) CYT_SHADING_##name##_BIT,
#define CYT_SHADING_FLAG(name) CYT_SHADING_##name = 1 << CYT_SHADING_##name##_BIT,

enum { CYT_SHADING_SWITCHES (CYT_SHADING_BIT) CYT_SHADING_N_SWITCHES };

/* Names a program: the switches, and above them two counts of four bits. */
typedef enum {
  CYT_SHADING_SWITCHES (CYT_SHADING_FLAG)
  CYT_SHADING_DIRECTIONAL_LIGHT = 1 << CYT_SHADING_N_SWITCHES,
  CYT_SHADING_LOCAL_LIGHT = CYT_SHADING_DIRECTIONAL_LIGHT * 16,
} CytShading;
/* clang-format on */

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
  CytFootprint footprint;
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
  GArray *opaque;  /* of CytDraw, nearest first */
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

/* Groups the opaque draws by program, with the cheap ones first so that the costly ones find more
 * pixels already hidden. */
void cyt_draw_list_group (CytDrawList *self);

/* Returns: the switches that @mesh and @surface need, apart from those for light and fog */
CytShading cyt_shading_for_surface (const CytMesh *mesh, const CytSurface *surface);

G_END_DECLS
