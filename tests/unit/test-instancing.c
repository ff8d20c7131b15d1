/* The way that a GPU draws, which the exact picture takes too. */

#include <epoxy/gl.h>

#include "cyt-test-world.h"
#include "render/cyt-offscreen.h"

#define SIDE 64
#define MANY_GL_NAMES 1000

static CytOffscreen *
new_offscreen (void)
{
  CytOffscreen *offscreen = cyt_offscreen_new (SIDE, SIDE, NULL);

  cyt_renderer_set_detail (cyt_offscreen_get_renderer (offscreen), CYT_DETAIL_EXACT);
  return offscreen;
}

static CytFrameStats
draw (CytOffscreen *offscreen, CytLocalWorld *world)
{
  return cyt_offscreen_draw (offscreen, cyt_test_stage (world), CYT_CAMERA_DEFAULT);
}

/* Returns: as 0xRRGGBB */
static guint
read_middle (CytOffscreen *offscreen)
{
  int width, height;
  g_autofree guint8 *pixels = cyt_offscreen_read (offscreen, &width, &height);
  const guint8 *middle = pixels + 3 * (SIDE / 2 * SIDE + SIDE / 2);

  return middle[0] << 16 | middle[1] << 8 | middle[2];
}

static void
test_like_shapes_share_a_draw (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 120; i++)
    g_string_append_printf (
      text,
      "Transform { translation 0 0 %d scale %d 1 1 children Shape { geometry %s {}"
      "  appearance Appearance { material Material { diffuseColor %f 1 1 shininess %d } } } }",
      -i, i % 5 ? 1 : -1, i % 2 ? "Box" : "Cone", i / 120.0, i % 3 == 0);

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (text->str);
  g_autoptr (CytOffscreen) offscreen = new_offscreen ();
  CytFrameStats stats = draw (offscreen, world);

  /* Two meshes, in two materials, mirrored or not. */
  g_assert_cmpuint (stats.draws, ==, 2 * 2 * 2);
  g_assert_cmpuint (stats.primitives, ==, cyt_stage_count_triangles (cyt_test_stage (world)));
}

/* An earlier shape has brought the second one's material forward. */
static void
test_the_first_in_one_place_shows (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "Transform { translation 3 0 2 children DEF Red Shape { geometry Box {} appearance Appearance {"
    "  material Material { diffuseColor 0 0 0 emissiveColor 1 0 0 } } } }"
    "Shape { geometry Box {} appearance Appearance {"
    "  material Material { diffuseColor 0 0 0 emissiveColor 0 1 0 } } }"
    "USE Red");
  g_autoptr (CytOffscreen) offscreen = new_offscreen ();

  draw (offscreen, world);
  g_assert_cmphex (read_middle (offscreen), ==, 0x00FF00);
}

static guint
count_vertex_arrays (void)
{
  guint count = 0;

  for (GLuint name = 1; name < MANY_GL_NAMES; name++)
    count += glIsVertexArray (name);
  return count;
}

/* In each frame one mesh comes to stay. It has the attributes of a sheet that is changing shape,
 * and so lies among the sheet's meshes. */
static void
test_passing_meshes_leave_nothing (void)
{
  constexpr guint n_frames = 60;
  constexpr guint n_points = 50 * 80;
  g_autoptr (GString) text = g_string_new (
    "Transform { translation 0 99 0 children Shape { geometry DEF Sheet ElevationGrid {"
    "  xDimension 50 zDimension 80 creaseAngle 3 } } }\n");
  g_autoptr (GString) heights = g_string_new (NULL);

  for (guint i = 0; i < n_frames; i++)
    g_string_append_printf (
      text,
      "DEF Late%u Switch { choice Shape { geometry IndexedFaceSet {"
      "  coordIndex [0 1 2] coord Coordinate { point [-1 -1 -%u, 1 -1 0, 0 1 0] }"
      "  texCoord TextureCoordinate { point [0 0, 1 0, 0 1] } }"
      "  appearance Appearance { material Material {"
      "  diffuseColor 0 0 0 emissiveColor 0 %d 1 } } } }\n",
      i, i, i == 0);
  for (guint i = 1; i < n_points; i++)
    g_string_append (heights, " 0");

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (text->str);
  g_autoptr (CytOffscreen) offscreen = new_offscreen ();

  for (guint i = 0; i < n_frames; i++)
    {
      g_autofree char *late = g_strdup_printf ("Late%u.set_whichChoice", i);
      g_autofree char *changed = g_strdup_printf ("[%u%s]", i, heights->str);

      cyt_test_send (world, late, "0");
      cyt_test_send (world, "Sheet.set_height", changed);
      g_assert_cmpuint (draw (offscreen, world).draws, ==, i + 2);
      g_assert_cmphex (read_middle (offscreen), ==, 0x00FFFF);
      g_assert_cmpuint (count_vertex_arrays (), <=, 4);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/instancing/like-shapes-share-a-draw", test_like_shapes_share_a_draw);
  g_test_add_func ("/instancing/the-first-in-one-place-shows", test_the_first_in_one_place_shows);
  g_test_add_func ("/instancing/passing-meshes-leave-nothing", test_passing_meshes_leave_nothing);
  return g_test_run ();
}
