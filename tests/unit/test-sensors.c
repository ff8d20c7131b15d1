#include "cyt-test-world.h"

/* From 0 0 10 with this field of view and a square picture, a point on the plane z = 0 is seen at
 * a tenth of its x and y. */
#define CAMERA "Viewpoint { fieldOfView 1.5707963 } "
#define WALL                                                                                       \
  "Shape { geometry IndexedFaceSet { coord Coordinate { point [-4 -4 0, 4 -4 0, 4 4 0, -4 4 0] } coordIndex [0 1 2 3] } } "

static CytSpace *
square_space (CytLocalWorld *world)
{
  cyt_space_get_navigator (cyt_local_world_get_space (world))->aspect = 1;
  return cyt_local_world_get_space (world);
}

static void
drag (CytSpace *space, CytVec2 from, CytVec2 to)
{
  g_assert_true (cyt_space_press_pointer (space, from));
  cyt_space_move_pointer (space, &to);
  cyt_space_release_pointer (space);
}

static void
test_touch (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    CAMERA
    "DEF Outer TouchSensor {} Transform { translation 1 0 0 children [ DEF T TouchSensor {} Group { children " WALL
    "} ] }");
  CytSpace *space = square_space (world);

  cyt_test_record (world, "Outer.isOver", log);
  cyt_test_record (world, "T.isOver", log);
  cyt_test_record (world, "T.isActive", log);
  cyt_test_record (world, "T.touchTime", log);

  drag (space, (CytVec2){ 0, 0 }, (CytVec2){ 0.3f, 0.2f });
  cyt_assert_log (log, "isOver=1;isActive=1;isActive=0;touchTime=0;");
  cyt_assert_field (world, "T.hitPoint_changed", "2 2 0");
  cyt_assert_field (world, "T.hitNormal_changed", "0 0 1");
  cyt_assert_field (world, "T.hitTexCoord_changed", "0.75 0.75");

  drag (space, (CytVec2){ 0, 0 }, (CytVec2){ 0.9f, 0 });
  cyt_assert_log (log, "isActive=1;isOver=0;isActive=0;");
  g_assert_false (cyt_space_press_pointer (space, (CytVec2){ 0.9f, 0 }));

  cyt_test_send (world, "T.enabled", "FALSE");
  cyt_space_move_pointer (space, &(CytVec2){ 0, 0 });
  cyt_assert_field (world, "Outer.isOver", "1");
}

static void
test_plane (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    CAMERA "DEF P PlaneSensor { minPosition 0 -9 maxPosition 3 9 } DEF T Transform { children " WALL
           "} ROUTE P.translation_changed TO T.translation");
  CytSpace *space = square_space (world);

  drag (space, (CytVec2){ 0, 0 }, (CytVec2){ 0.2f, 0.1f });
  cyt_assert_field (world, "T.translation", "2 1 0");
  drag (space, (CytVec2){ 0.1f, 0 }, (CytVec2){ 0.9f, 0.1f });
  cyt_assert_field (world, "P.offset", "3 2 0");
  cyt_assert_field (world, "P.trackPoint_changed", "9 1 0");
}

static void
test_cylinder (void)
{
  g_autoptr (CytLocalWorld) from_above = cyt_test_world_new (
    CAMERA
    "Transform { rotation 1 0 0 1.5707963 children [ DEF C CylinderSensor { maxAngle 2 diskAngle 1 } Transform { rotation 1 0 0 -1.5707963 children " WALL
    "} ] }");
  g_autoptr (CytLocalWorld) from_side = cyt_test_world_new (
    CAMERA "DEF C CylinderSensor { offset 1 } Shape { geometry Cylinder { radius 5 } }");

  drag (square_space (from_above), (CytVec2){ 0.2f, 0 }, (CytVec2){ 0, 0.1f });
  cyt_assert_field (from_above, "C.rotation_changed", "0 1 0 1.571");
  drag (square_space (from_above), (CytVec2){ 0.2f, 0 }, (CytVec2){ 0, 0.1f });
  cyt_assert_field (from_above, "C.offset", "2");

  /* That bearing meets the cylinder at 3 0 4. */
  drag (square_space (from_side), (CytVec2){ 0, 0 }, (CytVec2){ 0.5f, 0 });
  cyt_assert_field (from_side, "C.rotation_changed", "0 1 0 1.644");
}

static void
test_sphere (void)
{
  g_autoptr (CytLocalWorld) world =
    cyt_test_world_new (CAMERA "DEF S SphereSensor {} Shape { geometry Sphere { radius 5 } }");

  drag (square_space (world), (CytVec2){ 0, 0 }, (CytVec2){ 0, 0.5f });
  cyt_assert_field (world, "S.offset", "-1 0 0 0.644");
}

static void
test_operating_without_a_pointer (void)
{
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF P PlaneSensor { maxPosition 0 5 } DEF C CylinderSensor {} DEF T TouchSensor {}");
  const CytModel *model = cyt_local_world_get_model (world);

  cyt_test_run_to (world, 2);
  cyt_pointer_operate (cyt_model_find_node (model, "P"), 3);
  cyt_pointer_operate (cyt_model_find_node (model, "C"), -6);
  cyt_pointer_operate (cyt_model_find_node (model, "T"), 0);
  cyt_assert_field (world, "P.offset", "0 1.5 0");
  cyt_assert_field (world, "C.offset", "1.571");
  cyt_assert_field (world, "T.touchTime", "2");
}

static void
test_regions (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF V Viewpoint {} Transform { translation 0 0 20 scale 2 2 2 children DEF P ProximitySensor { size 2 2 2 } }\n"
    "DEF Behind VisibilitySensor { center 0 0 15 size 1 1 1 }");

  cyt_test_record (world, "P.enterTime", log);
  cyt_test_record (world, "P.exitTime", log);
  cyt_test_record (world, "P.position_changed", log);
  cyt_test_record (world, "Behind.isActive", log);

  cyt_test_send (world, "V.position", "1 0 21");
  cyt_test_run_to (world, 1);
  cyt_test_run_to (world, 2);
  cyt_assert_log (log, "isActive=1;enterTime=1;position_changed=0.5 0 0.5;");

  cyt_test_send (world, "V.position", "0 0 0");
  cyt_test_run_to (world, 3);
  cyt_assert_log (log, "isActive=0;exitTime=3;");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/sensors/touch", test_touch);
  g_test_add_func ("/sensors/plane", test_plane);
  g_test_add_func ("/sensors/cylinder", test_cylinder);
  g_test_add_func ("/sensors/sphere", test_sphere);
  g_test_add_func ("/sensors/operating-without-a-pointer", test_operating_without_a_pointer);
  g_test_add_func ("/sensors/regions", test_regions);
  return g_test_run ();
}
