/* What shapes must have in common to be drawn together. */

#pragma once

#include "geometry/cyt-surface.h"

G_BEGIN_DECLS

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

#define CYT_SHADING_BITS (CYT_SHADING_N_SWITCHES + 8)

typedef struct
{
  CytShading shading;
  guint light_set;
  /* Its diffuse colour and texture transform do not count, since they travel with the vertices. */
  const CytSurface *surface;
} CytDrawState;

guint cyt_draw_state_hash (gconstpointer state);
gboolean cyt_draw_state_equal (gconstpointer first, gconstpointer second);

/* Returns: the switches that @mesh and @surface need, apart from those for light and fog */
CytShading cyt_shading_for_surface (const CytMesh *mesh, const CytSurface *surface);

G_END_DECLS
