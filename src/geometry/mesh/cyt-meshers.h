/* One function for each kind of geometry node. Each returns a finished mesh, perhaps empty. */

#pragma once

#include "geometry/mesh/cyt-mesh.h"
#include "vrml/cyt-node.h"

G_BEGIN_DECLS

/* Colours, normals or texture coordinates, and how they attach to faces or lines. */
typedef struct
{
  const CytArray *values;
  const CytArray *index;
  gboolean per_vertex;
} CytAttribute;

/* @corner counts through the coordinate indices, and @point is the one there.
 * Returns: a valid index of the attribute's values, which must not be empty */
static inline guint
cyt_attribute_index (const CytAttribute *self, guint face, guint corner, guint point)
{
  guint place = self->per_vertex ? corner : face;
  guint index = place < cyt_array_length (self->index)
                  ? cyt_array_index (self->index, guint32, place)
                : self->per_vertex ? point
                                   : face;

  return MIN (index, self->values->length - 1);
}

/* Polygons, as an IndexedFaceSet gives them. */
typedef struct
{
  const CytArray *points;
  const CytArray *index;
  CytAttribute colors, normals, tex_coords;
  gboolean ccw, solid;
  float crease_angle;
} CytFaces;

/* Both set *@dropped if they left out a face or a line that names a missing point. */
CytMesh *cyt_mesh_faces (const CytFaces *faces, gboolean *dropped);
CytMesh *cyt_mesh_lines (const CytIndexedLineSetNode *node, gboolean *dropped);
CytMesh *cyt_mesh_points (const CytPointSetNode *node);

CytMesh *cyt_mesh_elevation_grid (const CytElevationGridNode *node);
CytMesh *cyt_mesh_extrusion (const CytExtrusionNode *node);
CytMesh *cyt_mesh_text (const CytTextNode *node);

/* These span -1 to 1 on each axis, so that every size shares them. */
CytMesh *cyt_mesh_box (void);
CytMesh *cyt_mesh_sphere (void);
CytMesh *cyt_mesh_cylinder (gboolean side, gboolean top, gboolean bottom);
CytMesh *cyt_mesh_cone (gboolean side, gboolean bottom);

G_END_DECLS
