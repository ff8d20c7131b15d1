#include "config.h"

#include "world/travel/cyt-avatar.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "cyt-world-resources.h"
#include "geometry/cyt-stage.h"
#include "world/travel/cyt-attachment.h"

#define MAX_PARTS 5000
#define MAX_TRIANGLES 50000
#define TRIANGLES_PER_LETTER 200
/* The box that a model is fitted to. Its top is just under the name tag. */
#define WIDTH 1.0f
#define HEIGHT 1.7f
#define TOP 0.25f
/* Two players may stand on one spot, and neither should look out through the other's head. */
#define NEAREST_SHOWN 0.45

const CytAvatarChoice cyt_avatar_shapes[CYT_N_AVATAR_SHAPES] = {
  { "probe", N_ ("Probe") },
  { "owl", N_ ("Owl") },
  { "jellyfish", N_ ("Jellyfish") },
  { "rocket", N_ ("Rocket") },
};

/* Okabe and Ito's colours, which colour-blind players can tell apart. */
const CytAvatarChoice cyt_avatar_tints[CYT_N_AVATAR_TINTS] = {
  { "orange", N_ ("Orange"), { 0.9, 0.62, 0 } }, { "sky", N_ ("Sky blue"), { 0.34, 0.71, 0.91 } },
  { "green", N_ ("Green"), { 0, 0.62, 0.45 } },  { "yellow", N_ ("Yellow"), { 0.94, 0.89, 0.26 } },
  { "blue", N_ ("Blue"), { 0, 0.45, 0.7 } },     { "red", N_ ("Red"), { 0.84, 0.37, 0 } },
  { "pink", N_ ("Pink"), { 0.8, 0.47, 0.65 } },
};

char *
cyt_avatar_write_vrml (guint shape, const double rgb[3])
{
  g_autoptr (GBytes) protos =
    g_resource_lookup_data (cyt_world_get_resource (), "/org/cytosol/world/avatars.wrl",
                            G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  /* Thousandths, since printf would write a fraction in the user's locale. */
  return g_strdup_printf (
    "%s TouchSensor { } LOD { range " G_STRINGIFY (
      NEAREST_SHOWN) " level [ Group { } %s { tint %.0fe-3 %.0fe-3 %.0fe-3 } ] }",
    (const char *) g_bytes_get_data (protos, NULL), cyt_avatar_shapes[shape].name, rgb[0] * 1000,
    rgb[1] * 1000, rgb[2] * 1000);
}

/* A player's own model */

/* What is left to spend. USE and Extrusion let a short file stand for a great deal. */
typedef struct
{
  gint64 parts, triangles;
} Budget;

static gint64
estimate_generated_triangles (const CytNode *node)
{
  const CytExtrusionNode *extrusion = CYT_NODE_AS (Extrusion, node);
  const CytTextNode *text = CYT_NODE_AS (Text, node);
  gint64 count = extrusion != NULL ? (gint64) 2 * cyt_array_length (extrusion->spine)
                                       * cyt_array_length (extrusion->crossSection)
                                   : 0;
  const CytElevationGridNode *grid = CYT_NODE_AS (ElevationGrid, node);

  for (guint i = 0; text != NULL && i < cyt_array_length (text->string); i++)
    count += TRIANGLES_PER_LETTER * strlen (cyt_array_index (text->string, char *, i) ?: "");
  return grid != NULL ? (gint64) 2 * CLAMP (grid->xDimension, 0, MAX_TRIANGLES)
                          * CLAMP (grid->zDimension, 0, MAX_TRIANGLES)
                      : count;
}

static gboolean afford (const CytNode *node, Budget *budget);

static gboolean
afford_all (const CytArray *nodes, Budget *budget)
{
  for (guint i = 0; i < cyt_array_length (nodes); i++)
    if (!afford (cyt_array_index (nodes, CytNode *, i), budget))
      return FALSE;
  return TRUE;
}

static gboolean
afford (const CytNode *node, Budget *budget)
{
  node = cyt_node_resolve (node);
  if (--budget->parts < 0 || (budget->triangles -= estimate_generated_triangles (node)) < 0)
    return FALSE;

  for (guint i = 0; node != NULL && i < node->type->n_fields; i++)
    {
      const CytField *field = &node->type->fields[i];
      gconstpointer slot = cyt_node_slot (node, field);

      if (field->access & CYT_ACCESS_INIT
          && ((field->type == CYT_MFNode && !afford_all (*(CytArray *const *) slot, budget))
              || (field->type == CYT_SFNode && *(CytNode *const *) slot != NULL
                  && !afford (*(CytNode *const *) slot, budget))))
        return FALSE;
    }
  return TRUE;
}

static void
ignore_waking (gpointer unused)
{
}

static CytBox
measure (CytModel *model, guint64 *n_triangles)
{
  static const CytSceneHost host = { .wake = ignore_waking };
  CytScene *scene = cyt_scene_new (&host, NULL);
  CytStage *stage = cyt_stage_new (scene);
  CytMount *mount = cyt_stage_add_mount (stage, NULL);
  CytMatrix viewer = CYT_MATRIX_IDENTITY;

  cyt_stage_prepare_model (model);
  cyt_stage_set_model (stage, mount, model);
  cyt_stage_update (stage, &viewer);
  *n_triangles = cyt_stage_count_triangles (stage);

  CytBox box = *n_triangles <= MAX_TRIANGLES ? cyt_stage_measure (stage) : CYT_BOX_EMPTY;

  cyt_stage_remove_mount (stage, mount);
  cyt_stage_free (stage);
  cyt_scene_free (scene);
  return box;
}

/* A model faces +Z by custom, and a player looks along -Z. */
static gboolean
fit (CytModel *model, CytBox box)
{
  CytVec3 half = cyt_box_half_size (box), middle = cyt_box_center (box);
  float scale = MIN (WIDTH / MAX (half.x, half.z), HEIGHT / half.y) / 2;

  if (cyt_box_is_empty (box) || !isfinite (scale) || !(scale > 0))
    return FALSE;

  const CytNode *origin = cyt_array_index (model->roots, CytNode *, 0);
  CytNode *levels[] = { cyt_model_new_node (model, CYT_NODE_Group, origin),
                        cyt_model_new_node (model, CYT_NODE_Transform, origin) };
  CytNode *roots[] = { cyt_model_new_node (model, CYT_NODE_TouchSensor, origin),
                       cyt_model_new_node (model, CYT_NODE_LOD, origin) };
  CytTransformNode *frame = (CytTransformNode *) levels[1];

  ((CytLODNode *) roots[1])->level = cyt_array_new_from (CYT_MFNode, levels, G_N_ELEMENTS (levels));
  ((CytLODNode *) roots[1])->range = cyt_array_new_from (CYT_MFFloat, &(float){ NEAREST_SHOWN }, 1);
  frame->children = model->roots;
  frame->scale = CYT_VEC3 (scale, scale, scale);
  frame->rotation = (CytRotation){ CYT_VEC3_UP, CYT_PI };
  frame->translation = CYT_VEC3 (middle.x * scale, TOP - box.max.y * scale, middle.z * scale);
  model->roots = cyt_array_new_from (CYT_MFNode, roots, G_N_ELEMENTS (roots));
  return TRUE;
}

CytModel *
cyt_avatar_make_model (GBytes *bytes, const char *uri, GError **error)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);

  if (size == 0 || text[0] != '#')
    {
      g_bytes_unref (bytes);
      g_set_error_literal (error, CYT_VRML_ERROR, CYT_VRML_ERROR_FORMAT,
                           _ ("That is not a VRML file."));
      return NULL;
    }

  g_autoptr (CytDocument) document = cyt_document_parse (bytes, uri, error);
  g_autoptr (CytModel) model =
    document != NULL ? cyt_model_new_inert (cyt_library_new (document), MAX_PARTS, error) : NULL;
  guint64 n_triangles = G_MAXUINT64;

  if (model == NULL)
    return NULL;

  CytBox box = afford_all (model->roots, &(Budget){ MAX_PARTS, MAX_TRIANGLES })
                 ? measure (model, &n_triangles)
                 : CYT_BOX_EMPTY;

  /* What is wrong with it is its owner's business, and not that of all who see it. */
  g_ptr_array_set_size (model->warnings, 0);
  if (n_triangles > MAX_TRIANGLES)
    g_set_error (error, CYT_VRML_ERROR, CYT_VRML_ERROR_LIMIT,
                 _ ("An avatar may have %d parts and %d triangles, and that has more."), MAX_PARTS,
                 MAX_TRIANGLES);
  else if (!fit (model, box))
    g_set_error_literal (
      error, CYT_VRML_ERROR, CYT_VRML_ERROR_FORMAT,
      _ ("That file has no shapes of its own, and an avatar cannot use other files."));
  else
    return g_steal_pointer (&model);
  return NULL;
}

GBytes *
cyt_avatar_read_file (GFile *file, GError **error)
{
  GBytes *packed = cyt_attachment_read_file (file, CYT_AVATAR_MAX_FILE_SIZE, error);
  char *text = packed != NULL ? cyt_document_unpack (packed, error) : NULL;

  if (text == NULL)
    return NULL;

  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (g_strchug (text)));
  g_autofree char *uri = g_file_get_uri (file);

  if (g_bytes_get_size (bytes) > CYT_AVATAR_MAX_FILE_SIZE)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                           _ ("Unpacked, that file is larger than 256 kB."));
      return NULL;
    }

  g_autoptr (CytModel) model = cyt_avatar_make_model (g_bytes_ref (bytes), uri, error);

  return model != NULL ? g_steal_pointer (&bytes) : NULL;
}
