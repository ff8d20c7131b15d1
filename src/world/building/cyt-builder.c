#include "config.h"

#include "world/building/cyt-builder.h"

#include <glib/gi18n-lib.h>

#include "geometry/cyt-picking.h"

#define INSPECTION_DELAY_MS 100
/* In the units of the wizard's place. */
#define DISTANCE_AHEAD 3.5f
#define LONGEST_FALL 4.0f
#define CLONE_SPACING 1.2f

struct _CytBuilder
{
  GObject parent_instance;

  CytSession *session;
  GCancellable *cancellable;
  GQueue orders; /* the first has been sent */
  guint n_holds;

  CytObjectId selection;
  CytValue *details;
  guint inspection_source;
};

G_DEFINE_FINAL_TYPE (CytBuilder, cyt_builder, G_TYPE_OBJECT)

static guint changed_signal, answered_signal;

/* Orders */

static const char *
get_action (const CytValue *order)
{
  return cyt_value_get_string (cyt_value_get_item (order, 0)) ?: "";
}

static void
take_details (CytBuilder *self, const CytValue *order, CytValue *details, const GError *error)
{
  if (cyt_value_get_object (cyt_value_get_item (order, 1)) != self->selection)
    return;

  /* An object that has been removed under us needs no explaining. */
  if (details == NULL && self->details == NULL)
    g_signal_emit (self, answered_signal, 0, error->message, TRUE);
  if (details == NULL)
    self->selection = CYT_NOTHING;
  g_clear_pointer (&self->details, cyt_value_unref);
  self->details = details != NULL ? cyt_value_ref (details) : NULL;
  g_signal_emit (self, changed_signal, 0);
}

static char *
describe_success (const char *action, const CytValue *reply)
{
  if (g_str_equal (action, "undo") || g_str_equal (action, "redo"))
    return g_strdup_printf (action[0] == 'u' ? _ ("Undone: %s") : _ ("Redone: %s"),
                            cyt_value_get_string (reply) ?: "");
  return g_strdup (g_str_equal (action, "reload") ? _ ("The behaviours have been read again.")
                                                  : "");
}

static gboolean
inspect (gpointer user_data)
{
  CytBuilder *self = user_data;

  self->inspection_source = 0;
  if (self->selection != CYT_NOTHING)
    cyt_builder_order (self, cyt_value_pack ("so", "inspect", self->selection));
  return G_SOURCE_REMOVE;
}

static void
queue_inspection (CytBuilder *self)
{
  if (self->inspection_source == 0)
    self->inspection_source = g_timeout_add (INSPECTION_DELAY_MS, inspect, self);
}

static void send_next (CytBuilder *self);

static void
on_replied (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytBuilder) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, &error);

  if (self->session == NULL)
    return;

  g_autoptr (CytValue) order = g_queue_pop_head (&self->orders);

  send_next (self);
  if (g_str_equal (get_action (order), "inspect"))
    {
      take_details (self, order, reply, error);
      return;
    }

  g_autofree char *text =
    reply != NULL ? describe_success (get_action (order), reply) : g_strdup (error->message);

  g_signal_emit (self, answered_signal, 0, text, reply == NULL);
  if (cyt_value_is (reply, CYT_VALUE_OBJECT))
    cyt_builder_select (self, cyt_value_get_object (reply));
  else
    queue_inspection (self);
}

static void
send_next (CytBuilder *self)
{
  if (self->orders.length > 0)
    cyt_calls_call_async (cyt_session_get_calls (self->session),
                          cyt_graph_get_player (cyt_session_get_graph (self->session)), "build",
                          g_queue_peek_head (&self->orders), self->cancellable, on_replied,
                          g_object_ref (self));
}

void
cyt_builder_order (CytBuilder *self, CytValue *order)
{
  g_queue_push_tail (&self->orders, order);
  if (self->orders.length == 1)
    send_next (self);
}

void
cyt_builder_set (
  CytBuilder *self, CytObjectId object, const char *name, CytValue *value, const char *gesture)
{
  const CytValue *last = self->orders.length > 1 ? g_queue_peek_tail (&self->orders) : NULL;

  /* A drag goes only as fast as the server answers. */
  if (gesture != NULL
      && g_strcmp0 (cyt_value_get_string (cyt_value_get_item (last, 4)), gesture) == 0)
    cyt_value_unref (g_queue_pop_tail (&self->orders));
  cyt_builder_order (
    self, cyt_value_pack (gesture != NULL ? "sosVs" : "sosV", "set", object, name, value, gesture));
}

GCancellable *
cyt_builder_hold (CytBuilder *self)
{
  self->n_holds++;
  return self->cancellable;
}

void
cyt_builder_answer (CytBuilder *self, const char *text, gboolean is_fault)
{
  self->n_holds--;
  if (self->session != NULL)
    g_signal_emit (self, answered_signal, 0, text, is_fault);
}

gboolean
cyt_builder_is_busy (CytBuilder *self)
{
  return self->orders.length > 0 || self->n_holds > 0;
}

/* The selection */

void
cyt_builder_select (CytBuilder *self, CytObjectId object)
{
  g_clear_handle_id (&self->inspection_source, g_source_remove);
  if (object != self->selection)
    {
      self->selection = object;
      g_clear_pointer (&self->details, cyt_value_unref);
      g_signal_emit (self, changed_signal, 0);
    }
  inspect (self);
}

CytObjectId
cyt_builder_get_selection (CytBuilder *self)
{
  return self->selection;
}

CytStub *
cyt_builder_get_stub (CytBuilder *self)
{
  CytStub *stub = cyt_graph_lookup (cyt_session_get_graph (self->session), self->selection);

  return stub != NULL && stub->is_shown ? stub : NULL;
}

CytValue *
cyt_builder_get_details (CytBuilder *self)
{
  return self->details;
}

/* Places for new objects */

CytValue *
cyt_builder_round (const float *numbers, guint count)
{
  GPtrArray *items = g_ptr_array_new ();

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (items, cyt_value_new_float (round (numbers[i] * 1e4) / 1e4 + 0.0));
  return cyt_value_new_list_take (items);
}

/* Returns: what takes the coordinates of the place that holds @stub to the world's */
static CytMatrix
get_place_matrix (CytBuilder *self, const CytStub *stub)
{
  const CytStub *place =
    stub != NULL ? cyt_graph_lookup (cyt_session_get_graph (self->session), stub->hangs_from)
                 : NULL;

  return place != NULL ? cyt_socket_get_world_matrix (place->socket) : CYT_MATRIX_IDENTITY;
}

static CytVec3
find_ground_ahead (const CytStage *stage, const CytCamera *camera, float unit)
{
  CytVec3 forward = cyt_camera_get_forward (camera);
  CytRay ahead = { camera->position, cyt_vec3_normalize (CYT_VEC3 (forward.x, 0, forward.z)) };
  CytHit hit;
  gboolean is_blocked =
    cyt_stage_pick (stage, ahead, DISTANCE_AHEAD * unit, CYT_PLACEMENT_INVISIBLE, &hit);
  CytRay down = { cyt_ray_at (ahead, is_blocked ? 0.7f * hit.distance : DISTANCE_AHEAD * unit),
                  { 0, -1, 0 } };

  return cyt_stage_pick (stage, down, LONGEST_FALL * unit, CYT_PLACEMENT_INVISIBLE, &hit)
           ? hit.point
           : down.origin;
}

CytValue *
cyt_builder_find_spot (CytBuilder *self, const CytVec2 *point)
{
  CytSpace *space = cyt_session_get_space (self->session);
  CytGraph *graph = cyt_session_get_graph (self->session);
  CytMatrix place = get_place_matrix (self, cyt_graph_lookup (graph, cyt_graph_get_player (graph))),
            into_place;
  CytHit hit;

  cyt_space_update_stage (space);
  cyt_matrix_invert (&place, &into_place);

  CytCamera camera = cyt_space_get_camera (space);
  const CytStage *stage = cyt_space_get_stage (space);
  gboolean is_pointed_at = point != NULL
                           && cyt_stage_pick (stage, cyt_camera_get_ray (&camera, *point), INFINITY,
                                              CYT_PLACEMENT_INVISIBLE, &hit);
  CytVec3 spot = cyt_matrix_apply (
    &into_place,
    is_pointed_at ? hit.point : find_ground_ahead (stage, &camera, cyt_matrix_max_scale (&place)));
  CytVec3 to_camera = cyt_vec3_sub (cyt_matrix_apply (&into_place, camera.position), spot);

  return cyt_value_pack (
    "{sV}{sV}", "position", cyt_builder_round ((float[]){ spot.x, spot.y, spot.z }, 3),
    "orientation", cyt_builder_round ((float[]){ 0, 1, 0, atan2f (to_camera.x, to_camera.z) }, 4));
}

void
cyt_builder_create (CytBuilder *self, const char *class, CytValue *properties)
{
  cyt_builder_order (self, cyt_value_pack ("ssv", "create", class, properties));
}

void
cyt_builder_clone (CytBuilder *self)
{
  const CytStub *stub = cyt_builder_get_stub (self);
  CytMatrix place = get_place_matrix (self, stub), into_place;
  double position[3];

  if (stub == NULL || !cyt_value_get_floats (cyt_stub_get_value (stub, "position"), position, 3))
    {
      cyt_builder_order (self, cyt_value_pack ("so{}", "clone", self->selection));
      return;
    }

  cyt_space_update_stage (stub->space);
  cyt_matrix_invert (&place, &into_place);

  CytBox bounds = cyt_socket_get_bounds (stub->socket);
  CytVec3 right =
    cyt_quat_apply (cyt_space_get_camera (stub->space).orientation, CYT_VEC3 (1, 0, 0));
  float width = cyt_box_is_empty (bounds)
                  ? 1
                  : 2 * cyt_vec3_dot (cyt_box_half_size (bounds), cyt_vec3_abs (right));
  CytVec3 step =
    cyt_matrix_apply_vector (&into_place, cyt_vec3_scale (right, CLONE_SPACING * width));

  cyt_builder_order (
    self,
    cyt_value_pack (
      "so{{sV}}", "clone", self->selection, "position",
      cyt_builder_round ((float[]){ position[0] + step.x, position[1], position[2] + step.z }, 3)));
}

/* The object */

CytBuilder *
cyt_builder_new (CytSession *session)
{
  CytBuilder *self = g_object_new (CYT_TYPE_BUILDER, NULL);

  self->session = session;
  /* The offers come again whenever any wizard has changed anything. */
  g_signal_connect_swapped (cyt_session_get_panel (session, CYT_PANEL_OFFERS), "items-changed",
                            G_CALLBACK (queue_inspection), self);
  return self;
}

void
cyt_builder_close (CytBuilder *self)
{
  g_signal_handlers_disconnect_by_data (cyt_session_get_panel (self->session, CYT_PANEL_OFFERS),
                                        self);
  self->session = NULL;
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->inspection_source, g_source_remove);
  g_object_unref (self);
}

CytSession *
cyt_builder_get_session (CytBuilder *self)
{
  return self->session;
}

static void
cyt_builder_finalize (GObject *object)
{
  CytBuilder *self = CYT_BUILDER (object);

  g_queue_clear_full (&self->orders, (GDestroyNotify) cyt_value_unref);
  g_clear_pointer (&self->details, cyt_value_unref);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (cyt_builder_parent_class)->finalize (object);
}

static void
cyt_builder_class_init (CytBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_builder_finalize;

  changed_signal = g_signal_new ("changed", CYT_TYPE_BUILDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  answered_signal = g_signal_new ("answered", CYT_TYPE_BUILDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
}

static void
cyt_builder_init (CytBuilder *self)
{
  self->cancellable = g_cancellable_new ();
  self->selection = CYT_NOTHING;
}
