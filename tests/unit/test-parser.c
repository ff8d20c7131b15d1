#include <string.h>

#include "cyt-test-world.h"
#include "vrml/parse/cyt-lexer.h"

#define HEADER "#VRML V2.0 utf8\n"

static void
test_defaults (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF M Material {} DEF E Extrusion {} DEF N NavigationInfo {} DEF S SpotLight {}");

  cyt_assert_field (world, "M.diffuseColor", "0.8 0.8 0.8");
  cyt_assert_field (world, "E.crossSection", "1 1 1 -1 -1 -1 -1 1 1 1");
  cyt_assert_field (world, "N.type", "WALK ANY");
  cyt_assert_field (world, "S.cutOffAngle", "0.785");
}

static void
test_every_type (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF S Script {\n"
    "  field SFBool b TRUE  field SFInt32 i -0x1F  field SFTime t 12.5\n"
    "  field MFFloat f [ 1. .5 +1E3 -2e-1,,, # 9 ]\n 7 ]\n"
    "  field MFVec2f v 1,2  field SFRotation r 0 1 0 3  field SFImage p 2 1 1 0xFF 0\n"
    "  field MFString s [ \"a\\\"b\\\\\" \"# c\" ]  field MFNode n [ Box {} NULL Group {} ]\n"
    "}");

  cyt_assert_field (world, "S.b", "1");
  cyt_assert_field (world, "S.i", "-31");
  cyt_assert_field (world, "S.t", "12.5");
  cyt_assert_field (world, "S.f", "1 0.5 1000 -0.2 7");
  cyt_assert_field (world, "S.v", "1 2");
  cyt_assert_field (world, "S.r", "0 1 0 3");
  cyt_assert_field (world, "S.p", "2 1 1 255 0");
  cyt_assert_field (world, "S.s", "a\"b\\ # c");
  cyt_assert_field (world, "S.n", "Box Group");
  cyt_assert_text (cyt_test_problems (world), "");
}

static void
test_numbers_match_strtod (void)
{
  static const char *const formats[] = { "%.0f",  "%.3f", "%.9f", "%.17g", "%e",
                                         "%.25f", "%.8E", "%.0e", "%.18e" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (guint i = 0; i < 20000; i++)
    {
      char text[80];
      CytLexer lexer;
      double read;

      g_ascii_formatd (
        text, sizeof text, formats[i % G_N_ELEMENTS (formats)],
        ldexp (g_rand_double_range (rand, -1, 1), g_rand_int_range (rand, -90, 120)));
      cyt_lexer_init (&lexer, text, NULL);
      g_assert_true (cyt_lexer_read_value (&lexer, CYT_SFTime, &read));
      g_assert_cmpfloat (read, ==, g_ascii_strtod (text, NULL));

      g_autofree char *list = g_strdup_printf ("[%s %s]", text, text);
      CytArray *floats = NULL;

      cyt_lexer_init (&lexer, list, NULL);
      g_assert_true (cyt_lexer_read_value (&lexer, CYT_MFFloat, &floats));
      g_assert_cmpuint (cyt_array_length (floats), ==, 2);
      g_assert_cmpfloat (cyt_array_index (floats, float, 0), ==, (float) read);
      cyt_field_clear (CYT_MFFloat, &floats);
    }
}

static void
assert_is_one_box (const char *bytes, gssize length)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new_raw (bytes, length);

  cyt_assert_text (cyt_test_problems (world), "");
  g_assert_cmpuint (cyt_stage_count_triangles (cyt_test_stage (world)), ==, 12);
}

static GBytes *
gzip (const char *text)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GZlibCompressor) compressor =
    g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream =
    g_converter_output_stream_new (memory, G_CONVERTER (compressor));

  g_output_stream_write_all (stream, text, strlen (text), NULL, NULL, NULL);
  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

static void
test_as_people_save_it (void)
{
  static const char *const files[] = {
    "\xEF\xBB\xBF" HEADER "Shape{geometry Box{}}",
    "#VRML V2.0 utf8\r# comment\rShape {\r geometry Box {}\r}\r",
    "# vrml v2.0 UTF8 by hand\r\nShape { geometry Box {} }\r\n\x1a",
    HEADER "# caf\xE9\nWorldInfo { title \"caf\xE9\" } Shape { geometry Box {} }",
    HEADER "DEF\u00A0S\u00A0Shape\u00A0{\u00A0\u00A0geometry Box { size 2\u00A02\u00A02 } }",
    HEADER "DEF 1st-box.001 Shape { geometry Box {} }",
    HEADER
    "Group { children [ PROTO P [] { Box {} } DEF T TimeSensor {} ROUTE T . isActive TO T.loop NULL Shape { geometry P {} } ] }",
  };
  g_autofree char *padding = g_strnfill (100000, ' ');
  g_autofree char *padded = g_strconcat (HEADER, padding, "Shape { geometry Box {} }", NULL);
  g_autoptr (GBytes) packed = gzip (padded);

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    assert_is_one_box (files[i], -1);
  assert_is_one_box (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));

  g_autoptr (CytLocalWorld) cut =
    cyt_test_world_new_raw (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed) / 2);

  cyt_assert_text (cyt_test_problems (cut),
                   "test.wrl:1:1: the file is compressed, but damaged or cut short");
}

static void
test_errors_name_the_place (void)
{
  static const char *const cases[][2] = {
    { "", "test.wrl:1:1: the file is empty" },
    { "<html>",
      "test.wrl:1:1: this is not a VRML97 file: it does not begin with “#VRML V2.0 utf8”" },
    { "<?xml version='1.0'?><X3D>",
      "test.wrl:1:1: this is an X3D file, and Cytosol reads VRML97; MeshLab can convert it" },
    { HEADER "Shape {\n geometry Box { size 1 two 3 } }",
      "test.wrl:3:24: expected a number, but found “two”" },
    { HEADER "Group {\r\nchildren [", "test.wrl:3:11: expected a node, but the file ends" },
    { HEADER "Group {\n\n",
      "test.wrl:4:1: expected a field or “}” in the Group from line 2, but the file ends" },
    { HEADER "WorldInfo { title \"open }",
      "test.wrl:2:19: expected a string with a closing quote, but found “\"”" },
    { HEADER "PROTO P [ field Vector v 1 ] {}",
      "test.wrl:2:17: expected a field type such as SFFloat, but found “Vector”" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CytLocalWorld) world = cyt_test_world_new_raw (cases[i][0], -1);

      cyt_assert_text (cyt_test_problems (world), cases[i][1]);
    }
}

static void
test_small_faults_are_warnings (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "Layer3D { a [ 1 \"}\" ] } DEF L Layer3D { b DEF M Box {} }\n"
    "DEF G Group { glow 1 2 3 children [ USE Nothing USE G Shape { geometry Box {} } ] }\n"
    "ROUTE G.children TO G.colour ROUTE L.a TO M.b USE M\n");

  g_assert_cmpuint (cyt_stage_count_triangles (cyt_test_stage (world)), ==, 12);
  cyt_assert_text (cyt_test_problems (world),
                   "test.wrl:2:1: “Layer3D” is not a VRML97 node; it is left out\n"
                   "test.wrl:3:15: Group has no field “glow”; it is ignored\n"
                   "test.wrl:3:41: no node is named “Nothing” here\n"
                   "test.wrl:3:53: “G” cannot be used within itself\n"
                   "test.wrl:4:21: Group has no eventIn “colour”; the ROUTE is ignored\n");
}

static void
test_nesting_is_limited (void)
{
  g_autoptr (GString) text = g_string_new (HEADER);

  for (guint i = 0; i < 100000; i++)
    g_string_append (text, "Group{children ");

  g_autoptr (CytLocalWorld) world = cyt_test_world_new_raw (text->str, text->len);

  g_assert_true (g_str_has_suffix (cyt_local_world_get_error (world)->message,
                                   "nodes are nested more than 1000 deep"));
}

/* Whatever is cut out of a good file, the result loads or is refused, and the sanitizers stay
 * quiet. */
static void
test_damaged_files (void)
{
  static const char good[] = HEADER
    "PROTO P [ exposedField SFColor c 1 0 0 field MFNode k [] eventIn SFFloat f ] { Group { children IS k }\n"
    "  DEF M Material { diffuseColor IS c } DEF I ScalarInterpolator { set_fraction IS f key [0 1] keyValue [0 1] }\n"
    "  ROUTE I.value_changed TO M.transparency }\n"
    "DEF T TimeSensor { loop TRUE } DEF A P { k [ DEF S Shape { geometry IndexedFaceSet { coordIndex [0 1 2 3 4 -1 2 1 0]\n"
    "  coord Coordinate { point [0 0 0, 2 0 0, 1 1 0, 2 2 0, 0 2 1] } color Color { color 1 1 1 } colorIndex [0 9] } } USE S\n"
    "  Shape { appearance Appearance { texture PixelTexture { image 1 2 3 0xFF 7 } } geometry Extrusion { spine [0 0 0, 0 1 0, 0 0 0] } } ] }\n"
    "ROUTE T.fraction_changed TO A.f";
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  guint loaded = 0;

  for (guint i = 0; i < 400; i++)
    {
      g_autoptr (GString) text = g_string_new (good);
      guint at = g_rand_int_range (rand, strlen (HEADER), text->len - 12);

      g_string_erase (text, at, g_rand_int_range (rand, 1, 12));

      g_autoptr (CytLocalWorld) world = cyt_test_world_new_raw (text->str, text->len);

      cyt_test_run_to (world, 0.5);
      loaded += cyt_local_world_get_error (world) == NULL;
    }
  g_assert_cmpuint (loaded, >, 50);
  g_assert_cmpuint (loaded, <, 400);
}

static void
test_inline_and_externproto (void)
{
  cyt_test_write ("Parts/Ball Room.WRL",
                  HEADER "Shape { geometry Box {} } Inline { url \"../test.wrl\" }", -1);
  cyt_test_write (
    "Parts/lib.wrl",
    HEADER
    "PROTO First [] { Group {} }\nPROTO Crate [ field SFVec3f size 4 4 4 exposedField SFVec3f at 0 0 0 ]"
    " { Transform { translation IS at children Shape { geometry Box { size IS size } } } }",
    -1);

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "EXTERNPROTO Mine [ exposedField SFVec3f at ] [ \"urn:x:y\" \"gone.wrl\" \"Parts/lib.wrl#Crate\" ]\n"
    "EXTERNPROTO Lost [] \"gone.wrl\" Lost {}\n"
    "DEF C Mine { at 10 0 0 } Inline { url [ \"gone.wrl\" \"parts\\\\ball room.wrl\" ] }");
  CytBox box = cyt_stage_measure (cyt_test_stage (world));

  cyt_assert_text (cyt_test_format (&box, 6), "-1 -2 -2 12 2 2");
  cyt_assert_text (
    cyt_test_problems (world),
    "test.wrl:3:13: EXTERNPROTO Lost is left out: gone.wrl: No such file or directory\n"
    "parts/ball room.wrl:2:27: ../test.wrl: the Inline contains itself, or is nested too deeply\n");

  cyt_test_send (world, "C.set_at", "20 0 0");
  g_assert_cmpfloat (cyt_stage_measure (cyt_test_stage (world)).max.x, ==, 22);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/parser/defaults", test_defaults);
  g_test_add_func ("/parser/every-type", test_every_type);
  g_test_add_func ("/parser/numbers-match-strtod", test_numbers_match_strtod);
  g_test_add_func ("/parser/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/parser/errors-name-the-place", test_errors_name_the_place);
  g_test_add_func ("/parser/small-faults-are-warnings", test_small_faults_are_warnings);
  g_test_add_func ("/parser/nesting-is-limited", test_nesting_is_limited);
  g_test_add_func ("/parser/damaged-files", test_damaged_files);
  g_test_add_func ("/parser/inline-and-externproto", test_inline_and_externproto);
  return g_test_run ();
}
