#include "cyt-test-world.h"

#define SQUARE "Coordinate3 { point [0 0 0, 1 0 0, 1 1 0, 0 1 0] } "

static CytLocalWorld *
open_vrml1 (const char *nodes)
{
  g_autofree char *text = g_strconcat ("#VRML V1.0 ascii\n", nodes, NULL);

  return cyt_test_world_new_raw (text, -1);
}

static void
test_state_is_inherited (void)
{
  static const char *const cases[][2] = {
    { "Separator { Cube { width 4 } }", "-2 -1 -1 2 1 1" },
    { "Separator { Separator { Translation { translation 9 0 0 } } Cube {} }", "-1 -1 -1 1 1 1" },
    { "Separator { Group { Translation { translation 9 0 0 } } Scale { scaleFactor 2 1 1 } Cube {} }",
      "7 -1 -1 11 1 1" },
    { "Separator { TransformSeparator { Translation { translation 9 0 0 } " SQUARE
      "} IndexedFaceSet { coordIndex [0, 1, 2, 3] } }",
      "0 0 0 1 1 0" },
    { "Separator { Rotation { rotation 0 0 1 1.5707963 } DEF Bar Cube { width 6 } Translation { translation 0 5 0 } USE Bar }",
      "-6 -3 -1 1 3 1" },
    { "Separator { MatrixTransform { matrix 1 0 0 0  1 1 0 0  0 0 1 0  0 0 5 1 } Cube {} }",
      "-2 -1 4 2 1 6" },
    { "Switch { whichChild 1 Cube {} Cylinder { parts (SIDES | TOP) height 4 } }",
      "-1 -2 -1 1 2 1" },
    { "Separator { " SQUARE "PointSet { startIndex 1 numPoints 2 } }", "1 0 0 1 1 0" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CytLocalWorld) world = open_vrml1 (cases[i][0]);
      CytBox box = cyt_stage_measure (cyt_test_stage (world));

      cyt_assert_text (cyt_test_problems (world), "");
      cyt_assert_text (cyt_test_format (&box, 6), cases[i][1]);
    }
}

static void
test_materials_and_cameras (void)
{
  g_autoptr (CytLocalWorld) world = open_vrml1 (
    "Separator { Translation { translation 1 0 0 } PerspectiveCamera { position 0 0 4 }\n"
    "Material { diffuseColor 1 0 0 transparency 0.25 } Sphere {} }");
  const CytSurface *surface =
    g_array_index (cyt_test_stage (world)->instances, CytInstance, 0).surface;
  CytCamera camera = cyt_space_get_camera (cyt_local_world_get_space (world));

  cyt_assert_text (cyt_test_format (&surface->diffuse, 3), "1 0 0");
  g_assert_cmpfloat (surface->opacity, ==, 0.75);
  cyt_assert_text (cyt_test_format (&camera.position, 3), "1 0 4");
}

static void
test_a_material_for_each_part (void)
{
  /* The middle of each part, and then its red. */
  static const char *const cases[][2] = {
    { "Cube { depth 4 }", "0 0 2 0.1 0 0 -2 0.2 -1 0 0 0.3 1 0 0 0.4 0 1 0 0.1 0 -1 0 0.2" },
    { "Cylinder { parts (SIDES | BOTTOM) }", "0 0 0 0.1 0 -1 0 0.3" },
    { "Cone {}", "0 0 0 0.1 0 -1 0 0.2" },
    { "Sphere {}", "0 0 0 0.1" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (
        "Material { diffuseColor [.1 0 0, .2 0 0, .3 0 0, .4 0 0] } MaterialBinding { value PER_PART } ",
        cases[i][0], NULL);
      g_autoptr (CytLocalWorld) world = open_vrml1 (text);
      const GArray *instances = cyt_test_stage (world)->instances;
      CytRotation parts[6];

      for (guint part = 0; part < instances->len; part++)
        {
          const CytInstance *instance = &g_array_index (instances, CytInstance, part);

          parts[part] =
            (CytRotation){ cyt_box_center (instance->bounds), instance->surface->diffuse.x };
        }
      cyt_assert_text (cyt_test_format (parts, 4 * instances->len), cases[i][1]);
    }
}

static void
test_a_spot_light_drops_off (void)
{
  g_autoptr (CytLocalWorld) world = open_vrml1 ("SpotLight { dropOffRate 0.25 }");
  const CytLightPlacement *placed = cyt_test_stage (world)->local_lights->pdata[0];

  /* Half way down the ramp is where the old light had half its strength. */
  g_assert_cmpfloat_with_epsilon (
    powf (cosf ((placed->light.beam_width + placed->light.cut_off) / 2), 32), 0.5, 1e-3);
}

static void
test_faults (void)
{
  g_autoptr (CytLocalWorld) odd =
    open_vrml1 ("Separator { Teapot { fields [SFFloat lid] lid 1 } Cube {} }");
  g_autoptr (CytLocalWorld) broken = open_vrml1 ("Separator { Cube { width 1 }");
  g_autofree char *warning = cyt_test_problems (odd);
  g_autofree char *error = cyt_test_problems (broken);

  g_assert_cmpuint (cyt_stage_count_triangles (cyt_test_stage (odd)), ==, 12);
  g_assert_true (g_str_has_prefix (warning, "test.wrl:2:13: “Teapot”"));
  g_assert_true (g_str_has_prefix (error, "test.wrl:2:29: "));
}

/* Any file that is cut short or has a byte changed either loads or says why not. */
static void
test_damaged_files (void)
{
  static const char whole[] =
    "DEF A Separator { Material { diffuseColor [1 0 0, 0 1 0] } MaterialBinding { value PER_FACE_INDEXED } " SQUARE
    "Normal { vector 0 0 1 } NormalBinding { value PER_VERTEX } Texture2 { image 1 1 1 7 } ShapeHints { vertexOrdering CLOCKWISE } "
    "DEF F IndexedFaceSet { coordIndex [0 1 2 -1 0 2 3] materialIndex [1 0] } IndexedLineSet { coordIndex [0 1] } PointSet { startIndex 1 } "
    "LOD { range 3 USE F Cone { parts ALL } } Switch { whichChild -3 SpotLight {} AsciiText { string \"a\" } } WWWAnchor { name \"#A\" USE F } }";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 300; round++)
    {
      g_autofree char *text = g_strdup (whole);

      text[g_rand_int_range (random, 0, sizeof whole - 1)] =
        "\0{}[]-9 \"("[g_rand_int_range (random, 0, 10)];

      g_autoptr (CytLocalWorld) world = open_vrml1 (text);
      const GError *error = cyt_local_world_get_error (world);

      g_assert_true (error != NULL ? strstr (error->message, "test.wrl:2:") != NULL
                                   : cyt_local_world_get_model (world) != NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/vrml1/state-is-inherited", test_state_is_inherited);
  g_test_add_func ("/vrml1/materials-and-cameras", test_materials_and_cameras);
  g_test_add_func ("/vrml1/a-material-for-each-part", test_a_material_for_each_part);
  g_test_add_func ("/vrml1/a-spot-light-drops-off", test_a_spot_light_drops_off);
  g_test_add_func ("/vrml1/faults", test_faults);
  g_test_add_func ("/vrml1/damaged-files", test_damaged_files);
  return g_test_run ();
}
