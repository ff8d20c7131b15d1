/* The mesh for a geometry node. */

#pragma once

#include "geometry/mesh/cyt-mesh.h"
#include "vrml/cyt-node.h"

G_BEGIN_DECLS

/* Returns: (transfer full): a mesh that is shared with every equal node */
CytMesh *cyt_node_make_mesh (const CytNode *geometry);
/* Warns of whatever was wrong with the node. */
void cyt_node_check_mesh (const CytNode *geometry, const CytMesh *mesh);
/* Returns: what to scale that mesh by, since primitives of all sizes share one */
CytVec3 cyt_node_get_mesh_scale (const CytNode *geometry);

G_END_DECLS
