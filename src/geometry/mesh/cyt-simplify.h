/* Coarser levels for any mesh of triangles, made by meshoptimizer. */

#pragma once

#include <gio/gio.h>

#include "geometry/mesh/cyt-mesh.h"

G_BEGIN_DECLS

#define CYT_FEWEST_TRIANGLES_TO_SIMPLIFY 128

/* The simplifier sees only positions, and would smear colours. For the same reason its levels have
 * no texture coordinates. */
static inline gboolean
cyt_mesh_can_simplify (const CytMesh *self)
{
  return self->kind == CYT_MESH_TRIANGLES && self->n_indices >= 3 * CYT_FEWEST_TRIANGLES_TO_SIMPLIFY
         && self->colors == NULL;
}

/* Links each level to the last as soon as it is made. Any thread may call it, once for a mesh. */
void cyt_mesh_add_levels (CytMesh *self, GCancellable *cancellable);

G_END_DECLS
