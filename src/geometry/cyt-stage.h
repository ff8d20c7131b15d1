/* The scene, compiled to a flat array of instances and kept in step with its events.
 *
 * A node that is USEd in several places has a placement for each. The placements form a tree
 * whose upper levels are mounts: places for whole models, arranged by the stage's owner.
 */

#pragma once

#include "geometry/cyt-camera.h"
#include "geometry/cyt-environment.h"
#include "geometry/cyt-surface.h"
#include "geometry/mesh/cyt-mesh.h"

G_BEGIN_DECLS

#define CYT_STAGE_MAX_PLACEMENTS 4000000

/* They hold for everything below the placement. */
typedef enum
{
  CYT_PLACEMENT_INVISIBLE = 1 << 0,
  CYT_PLACEMENT_INTANGIBLE = 1 << 1,
} CytPlacementFlags;

typedef struct _CytPlacement CytPlacement;

/* Placements come and go with cyt_stage_update(), so only a mount may be kept. */
struct _CytPlacement
{
  CytNode *node; /* NULL for a mount */
  CytMatrix world;
  CytPlacement *parent;
  CytPlacement *children;
  CytPlacement
    *fixtures; /* children that draw nothing: lights, sounds, sensors and bindable nodes */
  CytPlacement *next, **link;
  CytPlacement *next_use, **use_link; /* the node's other placements */
  const CytLight *lights;             /* the DirectionalLights in scope for its children */
  guint slot; /* its place, plus one, in the stage's instances or in its list for this kind */
  guint dirty_slot;
  gint16 level; /* of a LOD */
  guint16 depth;
  guint8 own_flags, flags;
  guint8 children_are_stale;
};

typedef struct
{
  CytPlacement placement;
  CytMatrix local;
  CytModel *model; /* nullable */
} CytMount;

typedef struct
{
  CytMatrix matrix;
  CytBox bounds;
  CytMesh *mesh;
  const CytSurface *surface;
  const CytLight *lights; /* the DirectionalLights in scope */
  CytPlacement *placement;
  CytPlacementFlags flags;
} CytInstance;

/* Outside the stage's own files, it is only read. */
typedef struct
{
  GArray *instances;
  GPtrArray *local_lights; /* of CytLightPlacement: PointLights and SpotLights */
  GPtrArray *regions;      /* of CytPlacement: ProximitySensors and VisibilitySensors */
  GPtrArray *sounds;       /* of CytPlacement */
  CytEnvironment environment;

  CytScene *scene;
  CytMount *root;
  CytMatrix viewer;
  GPtrArray *view_dependent; /* of CytPlacement: Billboards and LODs */
  GPtrArray *dirty;
  gboolean has_new_levels;
  guint n_placements;
  gboolean has_changed;
} CytStage;

typedef struct
{
  CytPlacement placement;
  CytLight light;
} CytLightPlacement;

CytStage *cyt_stage_new (CytScene *scene);
/* Remove its mounts first. */
void cyt_stage_free (CytStage *self);

/* Does the slow part of showing @model. Any thread may call it, before the model joins a scene. */
void cyt_stage_prepare_model (CytModel *model);

/* @parent is NULL for the top. */
CytMount *cyt_stage_add_mount (CytStage *self, CytMount *parent);
/* Any mounts on it go to the top. */
void cyt_stage_remove_mount (CytStage *self, CytMount *mount);
void cyt_stage_set_parent (CytStage *self, CytMount *mount, CytMount *parent);
void cyt_stage_set_matrix (CytStage *self, CytMount *mount, const CytMatrix *local);
void cyt_stage_set_flags (CytStage *self, CytMount *mount, CytPlacementFlags flags);
/* The model's top-level DirectionalLights also shine on the mounts below, as a room's should. */
void cyt_stage_set_model (CytStage *self, CytMount *mount, CytModel *model);
/* Call it before an Inline's model is freed. */
void cyt_stage_forget_inline (CytStage *self, const CytModel *content);

/* Catches up with the scene's events, and turns Billboards and LODs to @viewer.
 * Returns: whether the picture may have changed */
gboolean cyt_stage_update (CytStage *self, const CytMatrix *viewer);

/* Whether any use of @shape may be within @view. */
gboolean cyt_stage_may_show (const CytStage *self, const CytNode *shape, const CytFrustum *view);

/* These three are in cyt-measures.c, and count what is visible at full detail. */
CytBox cyt_stage_get_bounds (const CytStage *self);
/* Returns: the tight box around the vertices, which takes longer than the bounds */
CytBox cyt_stage_measure (const CytStage *self);
guint64 cyt_stage_count_triangles (const CytStage *self);

/* Works before cyt_stage_update(), unlike the placement's own matrix. */
CytMatrix cyt_mount_get_world_matrix (const CytMount *self);

/* Returns: (nullable): the latest placement of a group, shape, light, sensor or bindable node */
CytPlacement *cyt_node_get_placement (const CytNode *node);
/* Returns: the matrix of that placement, or the identity if @node is NULL or has none */
CytMatrix cyt_node_get_world_matrix (const CytNode *node);

G_END_DECLS
