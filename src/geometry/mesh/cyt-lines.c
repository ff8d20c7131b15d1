/* IndexedLineSet and PointSet. */

#include "geometry/mesh/cyt-meshers.h"

static CytMesh *
mesh_with_room (CytMeshKind kind, guint n_vertices, const CytAttribute *colors)
{
  CytMesh *mesh = cyt_mesh_new (kind);

  mesh->positions = g_new (CytVec3, n_vertices);
  mesh->colors = cyt_array_length (colors->values) > 0 ? g_new (CytVec3, n_vertices) : NULL;
  mesh->indices = g_new (guint32, (gsize) kind * n_vertices);
  return mesh;
}

static guint32
add_vertex (CytMesh *mesh,
            const CytArray *points,
            const CytAttribute *colors,
            guint line,
            guint corner,
            guint point)
{
  mesh->positions[mesh->n_vertices] = cyt_array_index (points, CytVec3, point);
  if (mesh->colors != NULL)
    mesh->colors[mesh->n_vertices] =
      cyt_array_index (colors->values, CytVec3, cyt_attribute_index (colors, line, corner, point));
  return mesh->n_vertices++;
}

CytMesh *
cyt_mesh_lines (const CytIndexedLineSetNode *node, gboolean *dropped)
{
  const CytArray *points = CYT_NODE_OR_DEFAULT (Coordinate, node->coord)->point;
  const CytAttribute colors = { CYT_NODE_OR_DEFAULT (Color, node->color)->color, node->colorIndex,
                                node->colorPerVertex };
  guint n_corners = cyt_array_length (points) > 0 ? cyt_array_length (node->coordIndex) : 0;
  CytMesh *mesh = mesh_with_room (CYT_MESH_LINES, n_corners, &colors);
  gboolean joins_previous = FALSE;

  for (guint corner = 0, line = 0; corner < n_corners; corner++)
    {
      gint32 point = cyt_array_index (node->coordIndex, gint32, corner);

      if ((guint) point >= points->length)
        {
          line += point < 0;
          *dropped |= point >= 0;
          joins_previous = FALSE;
          continue;
        }

      guint32 vertex = add_vertex (mesh, points, &colors, line, corner, point);

      if (joins_previous)
        {
          mesh->indices[mesh->n_indices++] = vertex - 1;
          mesh->indices[mesh->n_indices++] = vertex;
        }
      joins_previous = TRUE;
    }
  return cyt_mesh_finish (mesh);
}

CytMesh *
cyt_mesh_points (const CytPointSetNode *node)
{
  const CytArray *points = CYT_NODE_OR_DEFAULT (Coordinate, node->coord)->point;
  const CytAttribute colors = { CYT_NODE_OR_DEFAULT (Color, node->color)->color, NULL, TRUE };
  CytMesh *mesh = mesh_with_room (CYT_MESH_POINTS, cyt_array_length (points), &colors);

  for (guint point = 0; point < cyt_array_length (points); point++)
    mesh->indices[mesh->n_indices++] = add_vertex (mesh, points, &colors, 0, point, point);
  return cyt_mesh_finish (mesh);
}
