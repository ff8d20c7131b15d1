/* What one frame draws, and in what order. It makes no GL call. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

#define CYT_MAX_LIGHTS 8

/* clang-format off */
#define CYT_SHADING_SWITCHES(X) \
  X (LIT) X (PER_PIXEL) X (SPECULAR) X (TWO_SIDED) X (COLORED) X (TEXTURED) X (CUTOUT) \
  X (POINTS) X (SPOT_LIGHTS) X (FOG) X (EXPONENTIAL_FOG)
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
  guint count;
  CytShading shading;
} CytLightSet;

typedef struct
{
  const CytInstance *instance;
  CytMesh *mesh; /* the level of detail */
  CytShading shading;
  guint light_set;
  float distance;
} CytDraw;

typedef struct
{
  GArray *opaque;  /* of CytDraw, grouped by program and then nearest first */
  GArray *blended; /* farthest first */
  GArray *light_sets;
  CytLight headlight;
  float near, far;
} CytDrawList;

void cyt_draw_list_init (CytDrawList *self);
void cyt_draw_list_clear (CytDrawList *self);

/* @height is the picture's, in pixels. @exact turns off culling and detail levels. */
void cyt_draw_list_build (
  CytDrawList *self, const CytStage *stage, const CytCamera *camera, int height, gboolean exact);

/* Returns: the switches that @mesh and @surface need, apart from those for light and fog */
CytShading cyt_shading_for_surface (const CytMesh *mesh, const CytSurface *surface);

G_END_DECLS
