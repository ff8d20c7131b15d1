#include "render/cyt-sky.h"

#include "geometry/mesh/cyt-meshers.h"

#define SLICES 32
#define RING_SPACING (CYT_PI / 36)

typedef struct
{
  GArray *points, *colors, *index;
} Dome;

void
cyt_sky_clear (CytSky *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->made_from); i++)
    g_clear_pointer (&self->made_from[i], cyt_array_unref);
  for (guint i = 0; i < CYT_PANORAMA_FACES; i++)
    g_clear_pointer (&self->faces[i], cyt_mesh_unref);
  g_clear_pointer (&self->dome, cyt_mesh_unref);
}

CytVec3
cyt_sky_get_clear_color (const CytEnvironment *environment)
{
  return cyt_array_length (environment->sky_colors) > 0
           ? cyt_array_index (environment->sky_colors, CytVec3, 0)
           : CYT_VEC3_ZERO;
}

/* @pole is 1 to measure @angle from above, and -1 from below. */
static void
add_ring (Dome *dome, float pole, float angle, CytVec3 color)
{
  gint32 first = dome->points->len;

  for (int slice = 0; slice < SLICES; slice++)
    {
      float turn = 2 * CYT_PI * slice / SLICES;
      CytVec3 point =
        CYT_VEC3 (sinf (angle) * cosf (turn), pole * cosf (angle), sinf (angle) * sinf (turn));
      gint32 next = first + (slice + 1) % SLICES;
      const gint32 quad[] = { first + slice, next, next - SLICES, first + slice - SLICES, -1 };

      g_array_append_val (dome->points, point);
      g_array_append_val (dome->colors, color);
      if (angle > 0)
        g_array_append_vals (dome->index, quad, G_N_ELEMENTS (quad));
    }
}

static void
add_band (Dome *dome, float pole, float from, float to, CytVec3 from_color, CytVec3 to_color)
{
  guint rings = MAX (1, ceilf ((to - from) / RING_SPACING));

  for (guint ring = 1; ring <= rings; ring++)
    add_ring (dome, pole, from + (to - from) * ring / rings,
              cyt_vec3_lerp (from_color, to_color, (float) ring / rings));
}

/* The sky's last colour goes on to the far pole. The ground stops at its last angle. */
static void
add_gradient (Dome *dome, float pole, const CytArray *colors, const CytArray *angles)
{
  if (cyt_array_length (colors) == 0)
    return;

  const CytVec3 *color = cyt_array_data (colors);
  float reached = 0;

  add_ring (dome, pole, 0, *color);
  for (guint i = 0; i < MIN (cyt_array_length (angles), colors->length - 1); i++, color++)
    {
      float angle = CLAMP (cyt_array_index (angles, float, i), reached, CYT_PI);

      add_band (dome, pole, reached, angle, color[0], color[1]);
      reached = angle;
    }
  if (pole > 0)
    add_band (dome, pole, reached, CYT_PI, *color, *color);
}

static CytMesh *
build_dome (const CytEnvironment *environment)
{
  g_autoptr (GArray) point_list = g_array_new (FALSE, FALSE, sizeof (CytVec3));
  g_autoptr (GArray) color_list = g_array_new (FALSE, FALSE, sizeof (CytVec3));
  g_autoptr (GArray) index_list = g_array_new (FALSE, FALSE, sizeof (gint32));
  Dome dome = { point_list, color_list, index_list };

  add_gradient (&dome, 1, environment->sky_colors, environment->sky_angles);
  add_gradient (&dome, -1, environment->ground_colors, environment->ground_angles);

  g_autoptr (CytArray) points = cyt_array_new_from (CYT_MFVec3f, point_list->data, point_list->len);
  g_autoptr (CytArray) colors = cyt_array_new_from (CYT_MFColor, color_list->data, color_list->len);
  g_autoptr (CytArray) index = cyt_array_new_from (CYT_MFInt32, index_list->data, index_list->len);
  gboolean dropped = FALSE;

  return cyt_mesh_faces (
    &(CytFaces){
      .points = points, .index = index, .colors = { colors, NULL, TRUE }, .crease_angle = CYT_PI },
    &dropped);
}

CytMesh *
cyt_sky_get_dome (CytSky *self, const CytEnvironment *environment)
{
  const CytArray *const arrays[] = { environment->sky_colors, environment->sky_angles,
                                     environment->ground_colors, environment->ground_angles };

  if (cyt_array_length (environment->sky_angles) == 0
      && cyt_array_length (environment->ground_angles) == 0)
    return NULL;

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    if (self->made_from[i] != arrays[i])
      {
        cyt_field_assign (CYT_MFFloat, &self->made_from[i], &arrays[i]);
        g_clear_pointer (&self->dome, cyt_mesh_unref);
      }

  if (self->dome == NULL)
    self->dome = build_dome (environment);
  return self->dome;
}

static CytMesh *
build_face (guint face)
{
  /* The directions of each picture's right and top, seen from inside. */
  static const CytVec3 frames[CYT_PANORAMA_FACES][2] = {
    { { 1, 0, 0 }, { 0, 1, 0 } }, { { -1, 0, 0 }, { 0, 1, 0 } }, { { 0, 0, -1 }, { 0, 1, 0 } },
    { { 0, 0, 1 }, { 0, 1, 0 } }, { { 1, 0, 0 }, { 0, 0, 1 } },  { { 1, 0, 0 }, { 0, 0, -1 } },
  };
  static const CytVec2 corners[] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } };
  const CytMatrix frame = { frames[face][0], frames[face][1],
                            .origin = cyt_vec3_cross (frames[face][1], frames[face][0]) };
  g_autoptr (CytArray) points = cyt_array_new (CYT_MFVec3f, G_N_ELEMENTS (corners));
  g_autoptr (CytArray) tex_coords =
    cyt_array_new_from (CYT_MFVec2f, corners, G_N_ELEMENTS (corners));
  g_autoptr (CytArray) index =
    cyt_array_new_from (CYT_MFInt32, (gint32[]){ 0, 1, 2, 3 }, G_N_ELEMENTS (corners));
  gboolean dropped = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (corners); i++)
    cyt_array_index (points, CytVec3, i) =
      cyt_matrix_apply (&frame, CYT_VEC3 (2 * corners[i].x - 1, 2 * corners[i].y - 1, 0));
  return cyt_mesh_faces (
    &(CytFaces){ .points = points, .index = index, .tex_coords = { tex_coords, NULL, TRUE } },
    &dropped);
}

CytMesh *
cyt_sky_get_face (CytSky *self, guint face)
{
  if (self->faces[face] == NULL)
    self->faces[face] = build_face (face);
  return self->faces[face];
}
