#include "world/panels/cyt-guide.h"

#include "geometry/cyt-picking.h"
#include "world/things/cyt-conversion.h"

/* How far off to stand, in radii of the object. */
#define STANDOFF 2.6f
#define NEAREST 1.5f
/* Near enough that a portal fills the view. */
#define SHORT_OF_MIDDLE 0.35f
/* Shares of the way to the object. */
#define CLEARED_SHARE 0.6f
#define CLEARANCE_SHARE 0.08f

struct _CytGuide
{
  GObject parent_instance;

  CytSession *session;
  CytObjectId destination;
  CytObjectId awaited; /* an #Approach may come before its object does */
  CytVec3 arrival;
  guint n_approaches; /* that the server has yet to answer */

  gboolean is_drawn_in;
  CytVec3 drawn_to;
  CytPose drawn_from;
};

G_DEFINE_FINAL_TYPE (CytGuide, cyt_guide, G_TYPE_OBJECT)

static guint changed_signal;

static const CytStub *
find_stub (CytGuide *self, CytObjectId object)
{
  const CytStub *stub = cyt_graph_lookup (cyt_session_get_graph (self->session), object);

  return stub != NULL && stub->is_shown && !stub->is_self && !stub->holds_player ? stub : NULL;
}

/* Returns: whether the property is a point, which then goes from the object's coordinates to the
 * world's */
static gboolean
read_point (const CytStub *stub, const char *name, CytVec3 *point)
{
  CytMatrix matrix = cyt_socket_get_world_matrix (stub->socket);
  double xyz[3];

  if (!cyt_value_get_floats (cyt_stub_get_value (stub, name), xyz, 3))
    return FALSE;
  *point = cyt_matrix_apply (&matrix, CYT_VEC3 (xyz[0], xyz[1], xyz[2]));
  return TRUE;
}

/* If it was refused, the server puts the camera back. */
static void
on_approached (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytGuide) self = user_data;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, NULL);

  self->n_approaches--;
}

/* Brings @eye past a sign, or a classmate, that would hide the object. */
static void
clear_view (const CytNavigator *navigator, CytBox object, CytVec3 *eye, CytVec3 target)
{
  CytVec3 start = cyt_matrix_apply (&navigator->frame, *eye),
          way = cyt_matrix_apply_vector (&navigator->frame, cyt_vec3_sub (target, *eye));
  float length = cyt_vec3_length (way), first = NEAREST / length, share = first;
  CytHit hit;

  /* Classmates who are on the spot already will not show. */
  if (first >= CLEARED_SHARE)
    return;

  /* From the far side first, since a ray does not see its way out of a solid. */
  if (cyt_stage_pick (navigator->stage,
                      (CytRay){ cyt_vec3_add_scaled (start, way, CLEARED_SHARE),
                                cyt_vec3_scale (way, -1 / length) },
                      (CLEARED_SHARE - first) * length, CYT_PLACEMENT_INVISIBLE, &hit)
      && cyt_box_distance (object, hit.point) > 0)
    share = CLEARED_SHARE - hit.distance / length + CLEARANCE_SHARE;
  while (share < CLEARED_SHARE
         && cyt_stage_pick (
           navigator->stage,
           (CytRay){ cyt_vec3_add_scaled (start, way, share), cyt_vec3_normalize (way) },
           (CLEARED_SHARE - share) * length, CYT_PLACEMENT_INVISIBLE, &hit)
         && cyt_box_distance (object, hit.point) > 0)
    share += hit.distance / length + CLEARANCE_SHARE;
  if (share > first)
    *eye = cyt_vec3_lerp (*eye, target, share);
}

/* Both are in the navigator's frame. */
static void
choose_view (const CytStub *stub, const CytNavigator *navigator, CytVec3 *eye, CytVec3 *target)
{
  CytBox bounds = cyt_socket_get_bounds (stub->socket);
  gboolean is_walking = navigator->mode == CYT_NAVIGATION_WALK;
  CytMatrix inverse;

  cyt_matrix_invert (&navigator->frame, &inverse);
  if (cyt_box_is_empty (bounds))
    bounds = cyt_box_around (cyt_socket_get_world_matrix (stub->socket).origin, CYT_VEC3_ZERO);
  if (!read_point (stub, "focus", target))
    *target = cyt_box_center (bounds);
  *target = cyt_matrix_apply (&inverse, *target);

  if (read_point (stub, "vantage", eye))
    *eye = cyt_matrix_apply (&inverse, *eye);
  else
    {
      CytVec3 back = cyt_vec3_sub (navigator->position, *target);
      float radius =
        cyt_vec3_length (cyt_matrix_apply_vector (&inverse, cyt_box_half_size (bounds)));

      /* No further back than we are, where there may be a wall. */
      back.y = is_walking ? 0 : back.y;
      *eye = cyt_vec3_add_scaled (*target, cyt_vec3_normalize (back),
                                  MIN (MAX (STANDOFF * radius, NEAREST), cyt_vec3_length (back)));
    }
  if (is_walking)
    eye->y = navigator->position.y;
  else
    clear_view (navigator, bounds, eye, *target);
}

gboolean
cyt_guide_go_to (CytGuide *self, CytObjectId object)
{
  CytSpace *space = cyt_session_get_space (self->session);
  CytNavigator *navigator = cyt_space_get_navigator (space);
  const CytStub *stub = find_stub (self, object);
  CytVec3 eye, target;

  if (stub == NULL)
    return FALSE;
  cyt_space_update_stage (space);
  choose_view (stub, navigator, &eye, &target);
  if (!isfinite (cyt_vec3_distance (eye, target)))
    return FALSE;

  /* The server would take a move that is so fast for cheating. */
  if (cyt_session_get_offer (self->session, "approach") != NULL)
    {
      g_autoptr (CytValue) arguments =
        cyt_value_pack ("oV", object, cyt_value_from_field (CYT_SFVec3f, &eye));

      cyt_session_flush (self->session);
      self->n_approaches++;
      cyt_calls_call_async (cyt_session_get_calls (self->session),
                            cyt_graph_get_player (cyt_session_get_graph (self->session)),
                            "approach", arguments, NULL, on_approached, g_object_ref (self));
    }

  cyt_navigator_begin_transition (navigator);
  cyt_navigator_look_from (navigator, eye, target);
  cyt_space_wake (space);
  return TRUE;
}

double
cyt_guide_draw_into (CytGuide *self, CytObjectId object)
{
  CytSpace *space = cyt_session_get_space (self->session);
  CytNavigator *navigator = cyt_space_get_navigator (space);
  const CytStub *stub = find_stub (self, object);
  CytVec3 eye, target;

  if (stub == NULL || !navigator->glides)
    return 0;
  cyt_space_update_stage (space);
  choose_view (stub, navigator, &eye, &target);
  target.y = eye.y;
  if (!isnormal (cyt_vec3_distance (navigator->position, target)))
    return 0;

  self->is_drawn_in = TRUE;
  self->drawn_from = (CytPose){ navigator->position, navigator->orientation };
  self->drawn_to = cyt_vec3_add_scaled (
    target, cyt_vec3_normalize (cyt_vec3_sub (navigator->position, target)), SHORT_OF_MIDDLE);
  cyt_navigator_begin_transition (navigator);
  cyt_navigator_look_from (navigator, self->drawn_to, target);
  /* Only the camera goes. If the way is refused, the player has not moved. */
  navigator->has_moved = FALSE;
  cyt_space_wake (space);
  return navigator->transition_left;
}

void
cyt_guide_release (CytGuide *self)
{
  CytSpace *space = cyt_session_get_space (self->session);
  CytNavigator *navigator = cyt_space_get_navigator (space);

  if (self->is_drawn_in
      && cyt_vec3_distance (navigator->position, self->drawn_to) < SHORT_OF_MIDDLE)
    {
      cyt_navigator_place (navigator, self->drawn_from.position, self->drawn_from.orientation);
      navigator->has_moved = TRUE;
      cyt_space_wake (space);
    }
  self->is_drawn_in = FALSE;
}

static void
set_destination (CytGuide *self, CytObjectId object)
{
  self->destination = object;
  self->arrival = cyt_space_get_navigator (cyt_session_get_space (self->session))->position;
  g_signal_emit (self, changed_signal, 0);
}

static void
on_nearby_changed (CytGuide *self)
{
  CytObjectId object = self->awaited;

  if (find_stub (self, object) != NULL)
    {
      self->awaited = CYT_NOTHING;
      cyt_guide_go_to (self, object);
    }
  g_signal_emit (self, changed_signal, 0);
}

gboolean
cyt_guide_read_approach (CytGuide *self, const CytValue *values)
{
  CytObjectId object;

  if (!cyt_value_unpack (values, "o", &object))
    return FALSE;

  gboolean has_gone = cyt_guide_go_to (self, object);

  self->awaited = has_gone ? CYT_NOTHING : object;
  set_destination (self, has_gone && cyt_value_get_int (cyt_value_get_item (values, 1)) != 0
                           ? object
                           : CYT_NOTHING);
  return TRUE;
}

CytCard *
cyt_guide_get_goal (CytGuide *self)
{
  GListModel *goals = cyt_session_get_panel (self->session, CYT_PANEL_GOALS);
  CytCard *first = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (goals); i++)
    {
      g_autoptr (CytCard) goal = g_list_model_get_item (goals, i);

      if (!goal->is_done && cyt_value_get_int (cyt_value_lookup (goal->fields, "present")) != 0)
        return goal;
      if (!goal->is_done && first == NULL)
        first = goal;
    }
  return first;
}

const char *
cyt_guide_get_destination (CytGuide *self)
{
  const CytStub *stub = find_stub (self, self->destination);

  return stub != NULL ? cyt_socket_get_name (stub->socket) : NULL;
}

gboolean
cyt_guide_proceed (CytGuide *self)
{
  CytObjectId object = self->destination;

  if (cyt_guide_get_destination (self) != NULL)
    {
      /* Its model, and so its button, may not have arrived yet. */
      set_destination (self, CYT_NOTHING);
      cyt_session_act (self->session, object, "activate", NULL);
      return TRUE;
    }

  const CytCard *goal = cyt_guide_get_goal (self);

  return goal != NULL && cyt_session_follow_goal (self->session, goal);
}

gboolean
cyt_guide_go_home (CytGuide *self)
{
  if (cyt_session_get_offer (self->session, "home") == NULL)
    return FALSE;
  cyt_session_flush (self->session);
  cyt_session_act (self->session, cyt_graph_get_player (cyt_session_get_graph (self->session)),
                   "home", NULL);
  set_destination (self, CYT_NOTHING);
  return TRUE;
}

static void
on_moved (CytGuide *self, CytSpace *space)
{
  if (self->destination != CYT_NOTHING
      && cyt_vec3_distance (self->arrival, cyt_space_get_navigator (space)->position) > NEAREST)
    set_destination (self, CYT_NOTHING);
}

/* Setting out may itself reach a goal, and that is no reason to forget where to. */
static void
on_goals_changed (CytGuide *self)
{
  set_destination (self, self->n_approaches > 0 ? self->destination : CYT_NOTHING);
}

static void
cyt_guide_class_init (CytGuideClass *klass)
{
  changed_signal = g_signal_new ("changed", CYT_TYPE_GUIDE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
cyt_guide_init (CytGuide *self)
{
  self->destination = self->awaited = CYT_NOTHING;
}

CytGuide *
cyt_guide_new (CytSession *session)
{
  CytGuide *self = g_object_new (CYT_TYPE_GUIDE, NULL);

  self->session = session;
  g_signal_connect_object (cyt_session_get_space (session), "moved", G_CALLBACK (on_moved), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (cyt_session_get_panel (session, CYT_PANEL_GOALS), "items-changed",
                           G_CALLBACK (on_goals_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (cyt_session_get_panel (session, CYT_PANEL_NEARBY), "items-changed",
                           G_CALLBACK (on_nearby_changed), self, G_CONNECT_SWAPPED);
  return self;
}
