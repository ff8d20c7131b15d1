/* Triangles from many draws, merged into one array of vertices and a few lists of indices. */

#pragma once

#include "render/cyt-draw-list.h"

G_BEGIN_DECLS

/* In the eye's coordinates, with the surface's diffuse colour and texture transform applied. */
typedef struct
{
  CytVec3 position, normal, color;
  CytVec2 tex_coord;
} CytVertex;

typedef struct
{
  CytDrawState state;
  GArray *indices;
} CytBatch;

/* Zeroed, it is empty. */
typedef struct
{
  CytVertex *vertices;
  guint n_vertices, vertex_capacity;
  GPtrArray *batches;
} CytBatches;

#define CYT_REMEMBERED_VERTICES 1024

/* Fills a CytBatches for the rows from @bottom up to @top. The caller sets the first five fields,
 * and zeroes the rest. */
typedef struct
{
  CytBatches *output;
  const CytDrawList *list;
  int bottom, top;
  gboolean keeps_order; /* and so merges only neighbours */

  GHashTable *index;
  CytBatch *batch;
  struct
  {
    guint32 in_mesh, in_output; /* the second plus one */
  } remembered[CYT_REMEMBERED_VERTICES];

  const CytDraw *draw;
  guint first_vertex;
  CytMatrix to_eye, for_normals;
  CytVec3 color;
  CytTextureMapping mapping;
} CytBatcher;

void cyt_batches_clear (CytBatches *self);

/* Starts on the front of @draw or, if @facing is -1, on its back. */
void
cyt_batcher_begin (CytBatcher *self, const CytDraw *draw, const CytMatrix *to_eye, float facing);
/* @indices are the mesh's, and are overwritten. */
void cyt_batcher_add (CytBatcher *self, guint32 *indices, guint count);
void cyt_batcher_finish (CytBatcher *self);

G_END_DECLS
