#include "cyt-test-world.h"

static void
test_loops_are_broken (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF A Transform {} DEF B Transform {} DEF C Transform {}\n"
    "ROUTE A.translation TO B.set_translation ROUTE A.translation_changed TO B.translation\n"
    "ROUTE B.translation TO A.translation ROUTE B.translation TO C.scale");

  cyt_test_record (world, "C.scale_changed", log);
  cyt_test_send (world, "A.set_translation", "1 2 3");
  cyt_test_send (world, "A.set_translation", "4 5 6");
  cyt_assert_log (log, "scale=1 2 3;scale=4 5 6;");
}

static void
test_proto_interfaces (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "PROTO Inner [ exposedField SFVec3f at 1 0 0 ] { Transform { translation IS at children Shape { geometry Box {} } } }\n"
    "PROTO Pair [ exposedField SFVec3f at 5 0 0 eventIn SFVec3f push eventOut SFVec3f seen ] {\n"
    "  Transform { translation IS at children DEF I Inner { at IS at } }\n"
    "  DEF T Transform { set_center IS push center_changed IS seen } ROUTE T.center TO I.at }\n"
    "DEF P Pair {} DEF Q Pair { at -5 0 0 }");

  g_assert_cmpfloat (cyt_stage_measure (cyt_test_stage (world)).max.x, ==, 11);
  cyt_test_record (world, "P.at_changed", log);
  cyt_test_record (world, "P.seen", log);

  cyt_test_send (world, "P.set_at", "7 0 0");
  cyt_assert_log (log, "at=7 0 0;");
  g_assert_cmpfloat (cyt_stage_measure (cyt_test_stage (world)).max.x, ==, 15);

  /* A change from within reaches the interface, and the other node that is bound to it. */
  cyt_test_send (world, "P.push", "9 0 0");
  cyt_assert_log (log, "seen=9 0 0;at=9 0 0;");
  g_assert_cmpfloat (cyt_stage_measure (cyt_test_stage (world)).max.x, ==, 19);
  g_assert_cmpfloat (cyt_stage_measure (cyt_test_stage (world)).min.x, ==, -11);
}

static void
test_time_sensor (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new ("DEF T TimeSensor { cycleInterval 4 }");

  cyt_test_record (world, "T.isActive", log);
  cyt_test_record (world, "T.cycleTime", log);
  cyt_test_record (world, "T.fraction_changed", log);

  cyt_test_run_to (world, 1);
  cyt_assert_log (log, "");
  g_assert_cmpfloat (cyt_scene_get_next_tick (cyt_test_stage (world)->scene), ==, CYT_NEVER);

  cyt_test_send (world, "T.startTime", "1000000002");
  g_assert_cmpfloat (cyt_scene_get_next_tick (cyt_test_stage (world)->scene), ==,
                     CYT_TEST_EPOCH + 2);
  cyt_test_run_to (world, 3);
  cyt_assert_log (log, "isActive=1;cycleTime=3;fraction_changed=0.25;");

  /* While it runs, these are ignored (4.6.9). */
  cyt_test_send (world, "T.startTime", "1000000003");
  cyt_test_send (world, "T.cycleInterval", "100");
  cyt_test_run_to (world, 9);
  cyt_assert_log (log, "fraction_changed=1;isActive=0;");

  cyt_test_send (world, "T.startTime", "1000000010");
  cyt_test_run_to (world, 20);
  cyt_test_run_to (world, 20.1);
  cyt_assert_log (log, "isActive=1;cycleTime=20;fraction_changed=1;isActive=0;");
}

static void
test_looping_time_sensor (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF T TimeSensor { cycleInterval 7 loop TRUE } DEF Never TimeSensor { loop TRUE stopTime 1 }\n"
    "DEF Last TimeSensor { cycleInterval 10 loop TRUE }");

  g_autoptr (GString) log = g_string_new (NULL);

  /* What nobody listens to is not worked out. */
  cyt_test_record (world, "T.fraction_changed", log);
  cyt_test_record (world, "Last.fraction_changed", log);
  cyt_test_run_to (world, 15.75);
  cyt_assert_field (world, "T.fraction_changed", "0.25");
  cyt_assert_field (world, "Never.isActive", "0");

  cyt_test_send (world, "Last.loop", "FALSE");
  cyt_test_run_to (world, 16);
  cyt_assert_field (world, "Last.fraction_changed", "0.6");

  cyt_test_send (world, "T.stopTime", "1000000017.5");
  cyt_test_run_to (world, 30);
  cyt_assert_field (world, "T.fraction_changed", "0.5");
  cyt_assert_field (world, "T.isActive", "0");
}

static void
test_interpolators (void)
{
  static const char *const cases[][3] = {
    { "ScalarInterpolator { key [0 0.5 0.5 1] keyValue [0 10 20 40] }", "0.75", "30" },
    { "ScalarInterpolator { key [0.2 1] keyValue [3 4] }", "-1", "3" },
    { "PositionInterpolator { key [0 1] keyValue [0 0 0, 4 8 -4] }", "0.25", "1 2 -1" },
    { "PositionInterpolator { key [0 1] keyValue [0 0 0, 4 8 -4] }", "2", "4 8 -4" },
    { "OrientationInterpolator { key [0 1] keyValue [0 1 0 0, 0 1 0 5] }", "0.5", "0 -1 0 0.642" },
    { "ColorInterpolator { key [0 1] keyValue [1 0 0, 0 1 0] }", "0.5", "1 1 0" },
    { "ColorInterpolator { key [0 1] keyValue [1 0 0, 0 0 1] }", "0.5", "1 0 1" },
    { "CoordinateInterpolator { key [0 1] keyValue [0 0 0, 1 1 1, 2 0 0, 3 3 3] }", "0.5",
      "1 0 0 2 2 2" },
    { "NormalInterpolator { key [0 1] keyValue [1 0 0, 0 1 0] }", "0.5", "0.707 0.707 0" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat ("DEF I ", cases[i][0], NULL);
      g_autoptr (CytLocalWorld) world = cyt_test_world_new (text);

      cyt_test_send (world, "I.set_fraction", cases[i][1]);
      cyt_assert_field (world, "I.value_changed", cases[i][2]);
    }
}

static void
test_binding_stack (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF A Viewpoint { position 1 0 0 } Transform { translation 0 5 0 children DEF B Viewpoint { position 2 0 0 } } DEF C Viewpoint {}");
  CytSpace *space = cyt_local_world_get_space (world);

  cyt_assert_field (world, "A.isBound", "1");
  cyt_test_record (world, "A.isBound", log);
  cyt_test_record (world, "B.bindTime", log);

  cyt_test_send (world, "B.set_bind", "TRUE");
  cyt_test_run_to (world, 1);
  cyt_assert_log (log, "isBound=0;bindTime=0;");
  g_assert_true (cyt_vec3_equal (cyt_space_get_camera (space).position, CYT_VEC3 (2, 5, 0)));

  cyt_test_send (world, "C.set_bind", "FALSE");
  cyt_assert_log (log, "");
  cyt_test_send (world, "B.set_bind", "FALSE");
  cyt_test_run_to (world, 2);
  cyt_assert_log (log, "bindTime=1;isBound=1;");
  g_assert_true (cyt_vec3_equal (cyt_space_get_camera (space).position, CYT_VEC3 (1, 0, 0)));
}

static void
test_children (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF G Group { children DEF A Shape { geometry Box {} } } Switch { choice DEF B Transform { children USE A } }");

  cyt_test_send (world, "G.addChildren", "B");
  cyt_test_send (world, "G.addChildren", "A");
  cyt_assert_field (world, "G.children", "Shape Transform");
  g_assert_cmpuint (cyt_stage_count_triangles (cyt_test_stage (world)), ==, 24);

  /* A group within itself is drawn once. */
  cyt_test_send (world, "B.addChildren", "G");
  cyt_test_send (world, "G.removeChildren", "A");
  g_assert_cmpuint (cyt_stage_count_triangles (cyt_test_stage (world)), ==, 12);
}

static void
test_a_still_scene_is_not_redrawn (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF T Transform { children Shape { geometry Box {} } } TimeSensor { loop TRUE }");
  CytSpace *space = cyt_local_world_get_space (world);

  cyt_space_freeze_time (space, CYT_TEST_EPOCH + 5);
  g_assert_false (cyt_space_advance (space));
  cyt_test_send (world, "T.translation", "1 0 0");
  g_assert_true (cyt_space_advance (space));
  g_assert_false (cyt_space_advance (space));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/events/loops-are-broken", test_loops_are_broken);
  g_test_add_func ("/events/proto-interfaces", test_proto_interfaces);
  g_test_add_func ("/events/time-sensor", test_time_sensor);
  g_test_add_func ("/events/looping-time-sensor", test_looping_time_sensor);
  g_test_add_func ("/events/interpolators", test_interpolators);
  g_test_add_func ("/events/binding-stack", test_binding_stack);
  g_test_add_func ("/events/children", test_children);
  g_test_add_func ("/events/a-still-scene-is-not-redrawn", test_a_still_scene_is_not_redrawn);
  return g_test_run ();
}
