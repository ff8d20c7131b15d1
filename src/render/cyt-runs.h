/* A GPU's driver pays for each draw, and more for each change between two. So neighbours that share
 * a mesh and a state become one run of instances. It makes no GL call. */

#pragma once

#include "render/cyt-draw-list.h"

G_BEGIN_DECLS

/* What the vertex shader is told of each instance. */
typedef struct
{
  CytMatrix to_eye;
  CytVec3 color;
  float inverse_scale; /* which keeps the normals within a float's range; negative if mirrored */
  CytTextureMapping mapping;
} CytPlacing;

typedef struct
{
  CytDrawState state;
  CytMesh *mesh;
  guint first, count; /* of the placings */
  gboolean is_mirrored;
} CytRun;

typedef struct
{
  GArray *runs, *placings;
} CytRuns;

typedef enum
{
  CYT_RUNS_BLENDED = 1 << 0,
  CYT_RUNS_NO_TRIANGLES = 1 << 1,
} CytRunsFlags;

void cyt_runs_init (CytRuns *self);
void cyt_runs_clear (CytRuns *self);

/* Replaces its runs with those of the @draws that may show. */
void cyt_runs_build (
  CytRuns *self, const CytMatrix *view, const CytDraw *draws, guint count, CytRunsFlags flags);

G_END_DECLS
