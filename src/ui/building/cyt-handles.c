#include "ui/building/cyt-handles.h"

#include "wire/cyt-message.h"

/* In pixels. */
#define LENGTH 90.0f
#define SHORTEST_ARM 14
#define GRIP_RADIUS 10
#define CLICK_SLACK 4
#define DRAG_TO_DOUBLE 120

#define RING_SEGMENTS 48
/* What Ctrl rounds a drag to, and what a key changes by. */
#define MOVE_STEP 0.25f
#define TURN_STEP (CYT_PI / 12)
#define SCALE_STEP 0.1f
#define SMALLEST_FACTOR 0.05f

enum
{
  NO_HANDLE = -1,
  MIDDLE = 3, /* after the axes: it slides over the ground, or scales all three */
};

/* The selected object as the view has it. All but the camera is in the coordinates of its place. */
typedef struct
{
  CytCamera camera;
  CytMatrix to_eye, from_world;
  CytVec2 size;
  CytPose pose;
  float arm; /* as long as LENGTH looks */
} Frame;

struct _CytHandles
{
  GtkWidget *view;
  CytBuilder *builder;
  CytHandlesMode mode;
  int hovered, held;

  CytVec2 pressed_at;
  Frame start;
  CytVec2 pull; /* the way in which the held handle goes on the screen, and how far for an arm */
  CytPose dragged;
  char *gesture; /* NULL until the drag has changed something */
};

static const CytVec3 axes[] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };

/* Geometry */

static CytVec2
subtract (CytVec2 a, CytVec2 b)
{
  return (CytVec2){ a.x - b.x, a.y - b.y };
}

static float
dot (CytVec2 a, CytVec2 b)
{
  return a.x * b.x + a.y * b.y;
}

static float
length (CytVec2 a)
{
  return hypotf (a.x, a.y);
}

/* Returns: NaNs for a point behind the camera */
static CytVec2
project (const Frame *frame, CytVec3 point)
{
  CytVec3 seen = cyt_matrix_apply (&frame->to_eye, point);
  CytVec2 extent = cyt_camera_get_extent (&frame->camera);
  float depth = seen.z < 0 ? -seen.z : NAN;

  return (CytVec2){ frame->size.x / 2 * (1 + seen.x / depth / extent.x),
                    frame->size.y / 2 * (1 - seen.y / depth / extent.y) };
}

/* A place has no handles, since the camera would move with it. */
static gboolean
find_frame (const CytHandles *self, Frame *frame)
{
  const CytStub *stub = cyt_builder_get_stub (self->builder);
  const CytStub *place =
    stub != NULL ? cyt_graph_lookup (cyt_session_get_graph (stub->session), stub->hangs_from)
                 : NULL;

  if (place == NULL || stub->holds_player || cyt_builder_get_details (self->builder) == NULL)
    return FALSE;

  CytMatrix to_world = cyt_socket_get_world_matrix (place->socket), eye, into_eye;

  frame->size = (CytVec2){ gtk_widget_get_allocated_width (self->view),
                           gtk_widget_get_allocated_height (self->view) };
  frame->camera = cyt_space_get_camera (stub->space);
  frame->camera.aspect = frame->size.x / frame->size.y;
  eye = cyt_camera_get_matrix (&frame->camera);
  cyt_matrix_invert (&eye, &into_eye);
  cyt_matrix_invert (&to_world, &frame->from_world);
  frame->to_eye = cyt_matrix_multiply (&into_eye, &to_world);
  frame->pose = self->held != NO_HANDLE ? self->dragged : *cyt_socket_get_goal (stub->socket);
  frame->arm = -cyt_matrix_apply (&frame->to_eye, frame->pose.position).z
               * cyt_camera_get_extent (&frame->camera).y * 2 * LENGTH / frame->size.y
               / cyt_matrix_max_scale (&to_world);
  return TRUE;
}

/* Fills @points with a handle's line on the screen. Returns: how many, which is 0 if it has none */
static guint
trace (const CytHandles *self, const Frame *frame, int handle, CytVec2 points[RING_SEGMENTS + 1])
{
  CytVec3 origin = frame->pose.position;

  points[0] = points[1] = project (frame, origin);
  if (isnan (points[0].x) || handle == MIDDLE)
    return isnan (points[0].x) || self->mode == CYT_HANDLES_TURN ? 0 : 2;

  if (self->mode != CYT_HANDLES_TURN)
    {
      CytVec3 axis = self->mode == CYT_HANDLES_SCALE
                       ? cyt_quat_apply (frame->pose.orientation, axes[handle])
                       : axes[handle];

      points[1] = project (frame, cyt_vec3_add_scaled (origin, axis, frame->arm));
      return length (subtract (points[1], points[0])) >= SHORTEST_ARM ? 2 : 0;
    }

  for (int i = 0; i <= RING_SEGMENTS; i++)
    {
      CytQuat turn = cyt_quat_about (axes[handle], 2 * CYT_PI * (float) i / RING_SEGMENTS);

      points[i] =
        project (frame, cyt_vec3_add_scaled (origin, cyt_quat_apply (turn, axes[(handle + 1) % 3]),
                                             frame->arm));
      if (isnan (points[i].x))
        return 0;
    }
  return RING_SEGMENTS + 1;
}

static int
find_handle (const CytHandles *self, const Frame *frame, CytVec2 pointer, CytVec2 *pull)
{
  CytVec2 points[RING_SEGMENTS + 1];
  float least = GRIP_RADIUS;
  int nearest = NO_HANDLE;

  for (int handle = MIDDLE; handle >= 0 && nearest != MIDDLE; handle--)
    for (guint i = 1, count = trace (self, frame, handle, points); i < count; i++)
      {
        CytVec2 along = subtract (points[i], points[i - 1]),
                to_pointer = subtract (pointer, points[i - 1]);
        float share = fminf (fmaxf (dot (to_pointer, along) / dot (along, along), 0), 1);
        float distance =
          length (subtract (to_pointer, (CytVec2){ share * along.x, share * along.y }));

        if (distance < least)
          {
            least = distance;
            nearest = handle;
            *pull = along;
          }
      }
  return nearest;
}

/* Drawing */

static void
stroke_outlined (cairo_t *cr, const double colour[3], double width)
{
  cairo_set_source_rgba (cr, 0, 0, 0, 0.6);
  cairo_set_line_width (cr, width + 2);
  cairo_stroke_preserve (cr);
  cairo_set_source_rgb (cr, colour[0], colour[1], colour[2]);
  cairo_set_line_width (cr, width);
  cairo_stroke (cr);
}

static void
draw_bounds (const Frame *frame, CytBox box, cairo_t *cr)
{
  CytVec2 corners[8];

  for (guint i = 0; i < G_N_ELEMENTS (corners); i++)
    corners[i] = project (
      frame, cyt_matrix_apply (&frame->from_world, CYT_VEC3 (i & 1 ? box.max.x : box.min.x,
                                                             i & 2 ? box.max.y : box.min.y,
                                                             i & 4 ? box.max.z : box.min.z)));
  for (guint i = 0; i < G_N_ELEMENTS (corners); i++)
    for (guint bit = 1; bit < G_N_ELEMENTS (corners); bit *= 2)
      if (i & bit && length (corners[i]) < G_MAXINT16 && length (corners[i - bit]) < G_MAXINT16)
        {
          cairo_move_to (cr, corners[i].x, corners[i].y);
          cairo_line_to (cr, corners[i - bit].x, corners[i - bit].y);
        }
  stroke_outlined (cr, (double[]){ 1, 1, 1 }, 1);
}

/* Each has its letter, so that colour is not all that tells them apart. */
static void
draw_handle (const CytHandles *self, const Frame *frame, int handle, cairo_t *cr)
{
  static const double colours[][3] = { { 0.93, 0.3, 0.25 },
                                       { 0.3, 0.78, 0.35 },
                                       { 0.25, 0.55, 1 },
                                       { 1, 1, 1 } },
                      lit[] = { 1, 0.85, 0.1 };
  const double *colour =
    handle == (self->held != NO_HANDLE ? self->held : self->hovered) ? lit : colours[handle];
  CytVec2 points[RING_SEGMENTS + 1];
  guint count = trace (self, frame, handle, points);

  if (count == 0)
    return;

  for (guint i = 0; i < count; i++)
    cairo_line_to (cr, points[i].x, points[i].y);
  stroke_outlined (cr, colour, 3);

  CytVec2 tip = points[count > 2 ? RING_SEGMENTS / 8 : 1];
  double radius = handle == MIDDLE ? GRIP_RADIUS - 3 : GRIP_RADIUS;

  if (self->mode == CYT_HANDLES_SCALE)
    cairo_rectangle (cr, tip.x - radius + 1, tip.y - radius + 1, 2 * radius - 2, 2 * radius - 2);
  else
    cairo_arc (cr, tip.x, tip.y, radius, 0, 2 * G_PI);
  cairo_fill_preserve (cr);
  stroke_outlined (cr, colour, 1);

  g_autoptr (PangoLayout) letter =
    gtk_widget_create_pango_layout (self->view, (const char *[]){ "X", "Y", "Z", "" }[handle]);
  int width, height;

  pango_layout_get_pixel_size (letter, &width, &height);
  cairo_set_source_rgb (cr, 0, 0, 0);
  cairo_move_to (cr, tip.x - width / 2.0, tip.y - height / 2.0);
  pango_cairo_show_layout (cr, letter);
  cairo_new_path (cr);
}

static gboolean
on_draw (CytHandles *self, cairo_t *cr)
{
  Frame frame;

  if (!find_frame (self, &frame))
    return GDK_EVENT_PROPAGATE;

  CytBox bounds = cyt_socket_get_bounds (cyt_builder_get_stub (self->builder)->socket);

  /* Otherwise GDK takes the view to be GL's alone. */
  gdk_window_mark_paint_from_clip (gtk_widget_get_window (self->view), cr);
  if (!cyt_box_is_empty (bounds))
    draw_bounds (&frame, bounds, cr);
  for (int handle = 0; handle <= MIDDLE; handle++)
    draw_handle (self, &frame, handle, cr);
  return GDK_EVENT_PROPAGATE;
}

/* Changing */

static CytPose
turn (CytPose pose, int handle, float angle)
{
  pose.orientation = cyt_quat_multiply (cyt_quat_about (axes[handle], angle), pose.orientation);
  return pose;
}

static CytPose
scale (CytPose pose, int handle, float factor)
{
  factor = MAX (factor, SMALLEST_FACTOR);
  pose.scale = CYT_VEC3 (pose.scale.x * (handle == 0 || handle == MIDDLE ? factor : 1),
                         pose.scale.y * (handle == 1 || handle == MIDDLE ? factor : 1),
                         pose.scale.z * (handle == 2 || handle == MIDDLE ? factor : 1));
  return pose;
}

static void
send_pose (const CytHandles *self, const CytPose *pose, const char *gesture)
{
  static const char *const names[] = { "position", "orientation", "scale" };
  CytRotation rotation = cyt_quat_to_rotation (pose->orientation);
  CytVec3 vector = self->mode == CYT_HANDLES_MOVE   ? pose->position
                   : self->mode == CYT_HANDLES_TURN ? rotation.axis
                                                    : pose->scale;

  cyt_builder_set (self->builder, cyt_builder_get_selection (self->builder), names[self->mode],
                   cyt_builder_round ((float[]){ vector.x, vector.y, vector.z, rotation.angle },
                                      self->mode == CYT_HANDLES_TURN ? 4 : 3),
                   gesture);
}

static float
snap (float number, float step, gboolean snaps)
{
  return snaps ? roundf (number / step) * step : number;
}

/* Finds where the pointer is on the held axis, or on the level of the object's origin. */
static gboolean
aim (const CytHandles *self, CytVec2 pointer, CytVec3 *point)
{
  const Frame *frame = &self->start;
  CytRay ray = cyt_matrix_apply_ray (
    &frame->from_world,
    cyt_camera_get_ray (&frame->camera,
                        cyt_view_to_picture (CYT_VIEW (self->view), pointer.x, pointer.y)));
  CytVec3 to_object = cyt_vec3_sub (frame->pose.position, ray.origin);
  CytVec3 normal =
    self->held == MIDDLE
      ? CYT_VEC3_UP
      : cyt_vec3_cross (axes[self->held], cyt_vec3_cross (to_object, axes[self->held]));
  float distance = cyt_vec3_dot (to_object, normal) / cyt_vec3_dot (ray.direction, normal);

  *point = cyt_ray_at (ray, distance);
  /* Towards the horizon, a pixel would throw it out of sight. */
  return distance > 0 && cyt_vec3_distance (*point, ray.origin) < 20 * cyt_vec3_length (to_object);
}

static void
slide (CytHandles *self, CytVec2 pointer, gboolean snaps)
{
  CytVec3 from, to;

  if (!aim (self, self->pressed_at, &from) || !aim (self, pointer, &to))
    return;

  CytVec3 goal = cyt_vec3_add (self->start.pose.position, cyt_vec3_sub (to, from));

  if (self->held == 0 || self->held == MIDDLE)
    self->dragged.position.x = snap (goal.x, MOVE_STEP, snaps);
  if (self->held == 1)
    self->dragged.position.y = snap (goal.y, MOVE_STEP, snaps);
  if (self->held == 2 || self->held == MIDDLE)
    self->dragged.position.z = snap (goal.z, MOVE_STEP, snaps);
}

static void
drag (CytHandles *self, CytVec2 pointer, gboolean snaps)
{
  CytVec2 by = subtract (pointer, self->pressed_at);
  float pulled = dot (by, self->pull) / MAX (length (self->pull), 1e-6f);

  if (self->gesture == NULL && length (by) < CLICK_SLACK)
    return;

  if (self->mode == CYT_HANDLES_MOVE)
    slide (self, pointer, snaps);
  else if (self->mode == CYT_HANDLES_TURN)
    self->dragged = turn (self->start.pose, self->held, snap (pulled / LENGTH, TURN_STEP, snaps));
  else
    self->dragged = scale (self->start.pose, self->held,
                           snap (self->held == MIDDLE ? exp2f ((by.x - by.y) / DRAG_TO_DOUBLE)
                                                      : 1 + pulled / length (self->pull),
                                 SCALE_STEP, snaps));

  self->gesture = self->gesture ?: cyt_random_hex (16);
  send_pose (self, &self->dragged, self->gesture);
}

static void
let_go (CytHandles *self)
{
  self->held = self->hovered = NO_HANDLE;
  g_clear_pointer (&self->gesture, g_free);
  gtk_widget_queue_draw (self->view);
}

/* Input */

static void
select_at (CytHandles *self, CytVec2 pointer)
{
  CytSession *session = cyt_builder_get_session (self->builder);
  const GPtrArray *shown = cyt_graph_get_shown (cyt_session_get_graph (session));
  CytVec2 point = cyt_view_to_picture (CYT_VIEW (self->view), pointer.x, pointer.y);
  CytObjectId found = CYT_NOTHING;

  cyt_space_move_pointer (cyt_session_get_space (session), &point);
  for (guint i = 0; i < shown->len; i++)
    {
      const CytStub *stub = shown->pdata[i];

      if (stub->socket == cyt_pointer_get_socket (cyt_space_get_pointer (stub->space))
          && !stub->holds_player && !cyt_stub_has_role (stub, CYT_THING_PLAYER))
        found = stub->id;
    }
  cyt_builder_select (self->builder, found);
}

static gboolean
on_press (CytHandles *self, GdkEventButton *event)
{
  if (self->held != NO_HANDLE || event->button != GDK_BUTTON_PRIMARY
      || event->type != GDK_BUTTON_PRESS)
    return self->held != NO_HANDLE;

  self->pressed_at = (CytVec2){ event->x, event->y };
  if (find_frame (self, &self->start))
    self->held = find_handle (self, &self->start, self->pressed_at, &self->pull);
  self->dragged = self->start.pose;
  gtk_widget_grab_focus (self->view);
  return self->held != NO_HANDLE;
}

static gboolean
on_motion (CytHandles *self, GdkEventMotion *event)
{
  CytVec2 pointer = { event->x, event->y }, pull;
  int before = self->hovered;
  Frame frame;

  if (self->held != NO_HANDLE)
    drag (self, pointer, (event->state & GDK_CONTROL_MASK) != 0);
  else
    self->hovered =
      find_frame (self, &frame) ? find_handle (self, &frame, pointer, &pull) : NO_HANDLE;
  if (self->held != NO_HANDLE || self->hovered != before)
    gtk_widget_queue_draw (self->view);
  return self->held != NO_HANDLE;
}

static gboolean
on_release (CytHandles *self, GdkEventButton *event)
{
  CytVec2 pointer = { event->x, event->y };

  if (event->button != GDK_BUTTON_PRIMARY)
    return GDK_EVENT_PROPAGATE;
  if (self->held == NO_HANDLE && length (subtract (pointer, self->pressed_at)) < CLICK_SLACK)
    select_at (self, pointer);
  let_go (self);
  return GDK_EVENT_PROPAGATE;
}

/* Left and right are along X, up and down along Z, and the page keys along Y. To turn, each pair
 * goes round the axis that it looks to; to scale, up and down change all three. */
static gboolean
nudge (CytHandles *self, guint key)
{
  int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
      up = (key == GDK_KEY_Page_Up) - (key == GDK_KEY_Page_Down),
      back = (key == GDK_KEY_Up) - (key == GDK_KEY_Down);
  float sign = (float) (across + up + back);
  Frame frame;

  if (sign == 0 || !find_frame (self, &frame))
    return FALSE;

  if (self->mode == CYT_HANDLES_MOVE)
    frame.pose.position =
      cyt_vec3_add_scaled (frame.pose.position, CYT_VEC3 (across, up, -back), MOVE_STEP);
  else if (self->mode == CYT_HANDLES_TURN)
    frame.pose = turn (frame.pose,
                       across != 0 ? 1
                       : back != 0 ? 0
                                   : 2,
                       (back != 0 ? -sign : sign) * TURN_STEP);
  else
    frame.pose = scale (frame.pose,
                        across != 0 ? 0
                        : up != 0   ? 1
                                    : MIDDLE,
                        powf (1 + SCALE_STEP, sign));
  send_pose (self, &frame.pose, NULL);

  /* The next key may come before the server's answer. */
  cyt_socket_glide_to (cyt_builder_get_stub (self->builder)->socket, &frame.pose);
  return TRUE;
}

static gboolean
on_key (CytHandles *self, GdkEventKey *event)
{
  CytObjectId selection = cyt_builder_get_selection (self->builder);

  if (selection == CYT_NOTHING || (self->held != NO_HANDLE && event->keyval != GDK_KEY_Escape))
    return GDK_EVENT_PROPAGATE;

  if (event->keyval == GDK_KEY_Delete)
    cyt_builder_order (self->builder, cyt_value_pack ("so", "remove", selection));
  else if (event->keyval != GDK_KEY_Escape)
    return event->state & GDK_CONTROL_MASK && nudge (self, event->keyval);
  else if (self->held == NO_HANDLE)
    cyt_builder_select (self->builder, CYT_NOTHING);
  else if (self->gesture != NULL)
    send_pose (self, &self->start.pose, self->gesture);
  let_go (self);
  return GDK_EVENT_STOP;
}

static void
on_selection_changed (CytHandles *self)
{
  if (cyt_builder_get_details (self->builder) == NULL)
    let_go (self);
  gtk_widget_queue_draw (self->view);
}

CytHandles *
cyt_handles_new (CytView *view, CytBuilder *builder)
{
  CytHandles *self = g_new (CytHandles, 1);

  *self = (CytHandles){ g_object_ref (GTK_WIDGET (view)), builder, .hovered = NO_HANDLE,
                        .held = NO_HANDLE };
  cyt_view_set_presses_sensors (view, FALSE);
  g_signal_connect_data (view, "draw", G_CALLBACK (on_draw), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (view, "button-press-event", G_CALLBACK (on_press), self);
  g_signal_connect_swapped (view, "motion-notify-event", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (view, "button-release-event", G_CALLBACK (on_release), self);
  g_signal_connect_swapped (view, "key-press-event", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (builder, "changed", G_CALLBACK (on_selection_changed), self);
  return self;
}

void
cyt_handles_free (CytHandles *self)
{
  let_go (self);
  cyt_view_set_presses_sensors (CYT_VIEW (self->view), TRUE);
  g_signal_handlers_disconnect_by_data (self->view, self);
  g_signal_handlers_disconnect_by_data (self->builder, self);
  g_object_unref (self->view);
  g_free (self);
}

void
cyt_handles_set_mode (CytHandles *self, CytHandlesMode mode)
{
  self->mode = mode;
  let_go (self);
}
