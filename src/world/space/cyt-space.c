#include "geometry/cyt-regions.h"
#include "world/cyt-world-resources.h"
#include "world/space/cyt-space-private.h"

/* How often an animation is stepped when no view is drawing it. */
#define UNSEEN_STEP_SECONDS 0.05
/* After a stall the user is not flung across the room. */
#define LONGEST_STEP_SECONDS 0.25
#define PERSONAL_SPACE 0.8f
#define LONGEST_SLEEP_SECONDS 3600.0
/* An animation that catches up may bring another into view. */
#define MAX_CATCHING_UP 4

G_DEFINE_FINAL_TYPE (CytSpace, cyt_space, G_TYPE_OBJECT)

enum
{
  CHANGED,
  MOVED,
  MODE_CHANGED,
  ARRANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

double
cyt_space_get_uptime (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

CytScene *
cyt_space_get_scene_now (CytSpace *self)
{
  if (!self->is_frozen)
    cyt_scene_set_time (self->scene, cyt_space_get_uptime () + self->time_offset);
  return self->scene;
}

void
cyt_space_start_all_scripts (CytSpace *self)
{
  cyt_scene_finish_starting (cyt_space_get_scene_now (self));
}

void
cyt_space_set_time (CytSpace *self, double time)
{
  self->time_offset = time - cyt_space_get_uptime ();
  cyt_space_wake (self);
}

void
cyt_space_freeze_time (CytSpace *self, double time)
{
  self->is_frozen = TRUE;
  cyt_scene_set_time (self->scene, time);
}

/* Stepping */

static void
step_after (CytSpace *self, double seconds)
{
  g_source_set_ready_time (
    self->timer, seconds < LONGEST_SLEEP_SECONDS
                   ? g_get_monotonic_time () + (gint64) (seconds * G_USEC_PER_SEC) + 1
                 : seconds < CYT_NEVER / 2
                   ? g_get_monotonic_time () + (gint64) LONGEST_SLEEP_SECONDS * G_USEC_PER_SEC
                   : -1);
}

void
cyt_space_wake (CytSpace *self)
{
  if (self->is_awake)
    return;

  /* Held keys count from now, and not from the last step before the pause. */
  self->stepped_at = cyt_space_get_uptime ();
  self->is_awake = TRUE;
  step_after (self, UNSEEN_STEP_SECONDS);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
note_controls (CytSpace *self)
{
  const GPtrArray *changed = cyt_scene_get_changed (self->scene);

  for (guint i = 0; i < changed->len && !self->is_rearranged; i++)
    {
      const CytNode *node = changed->pdata[i];

      self->is_rearranged = node->type->trait == CYT_TRAIT_POINTING
                            || node->type->kind == CYT_NODE_Switch
                            || node->changes & CYT_CHANGED_CHILDREN;
    }
}

void
cyt_space_see_everything (CytSpace *self)
{
  self->sees_everything = TRUE;
}

/* Returns: whether the stage or the view has changed */
static gboolean
update_stage_and_view (CytSpace *self)
{
  note_controls (self);

  /* The camera hangs on the stage's matrices, and Billboards and LODs on the camera. */
  gboolean has_changed = cyt_stage_update (self->stage, &self->stage->viewer);

  cyt_space_follow_viewpoint (self);

  CytCamera camera = cyt_space_get_camera (self);
  CytMatrix viewer = cyt_camera_get_matrix (&camera);
  CytFrustum previous = self->view;

  has_changed |= cyt_stage_update (self->stage, &viewer);
  self->has_changed |= has_changed;
  self->view = self->sees_everything ? (CytFrustum){} : cyt_camera_get_frustum (&camera);
  return has_changed || !cyt_frustum_equal (&previous, &self->view);
}

void
cyt_space_update_stage (CytSpace *self)
{
  guint rounds = 0;

  do
    {
      if (update_stage_and_view (self))
        cyt_scene_review_view (self->scene);
      cyt_scene_catch_up (self->scene);
    }
  while (cyt_scene_get_changed (self->scene)->len > 0 && ++rounds < MAX_CATCHING_UP);
}

static gboolean
has_arrived (gpointer socket, gpointer unused, gpointer now)
{
  return !cyt_socket_advance (socket, *(double *) now);
}

static void
keep_apart (CytSpace *self, CytVec3 camera)
{
  float radius = PERSONAL_SPACE * cyt_matrix_max_scale (&self->navigator.frame);
  GHashTableIter iter;
  CytSocket *socket;

  for (g_hash_table_iter_init (&iter, self->kept_apart);
       g_hash_table_iter_next (&iter, (gpointer *) &socket, NULL);)
    cyt_socket_avoid (socket, camera, radius);
}

static gboolean
equal_cameras (const CytCamera *a, const CytCamera *b)
{
  return cyt_vec3_equal (a->position, b->position)
         && cyt_vec3_equal (a->orientation.v, b->orientation.v)
         && a->orientation.w == b->orientation.w && a->field_of_view == b->field_of_view;
}

static double
seconds_to_next_tick (CytSpace *self)
{
  return self->is_frozen ? CYT_NEVER
                         : cyt_scene_get_next_tick (self->scene) - cyt_scene_get_time (self->scene);
}

gboolean
cyt_space_is_animating (CytSpace *self)
{
  return self->is_awake;
}

/* By the world's clock, so that a picture can be made again. */
static void
note_pace (CytSpace *self, const CytCamera *camera)
{
  double seconds = cyt_scene_get_time (self->scene) - self->shown_at;

  self->shown_at = cyt_scene_get_time (self->scene);
  if (seconds > 0)
    cyt_scene_set_pace (self->scene,
                        cyt_vec3_distance (camera->position, self->shown_camera.position)
                          / cyt_matrix_max_scale (&self->navigator.frame) / seconds,
                        1 / seconds);
}

static void
step (CytSpace *self)
{
  double now = cyt_space_get_uptime (), seconds = MAX (now - self->stepped_at, 1e-4);

  /* What this step sets off is dealt with in this step. */
  self->is_awake = TRUE;

  cyt_scene_tick (cyt_space_get_scene_now (self));
  g_hash_table_foreach_remove (self->gliders, has_arrived, &now);
  cyt_space_update_stage (self);
  cyt_navigator_advance (&self->navigator, MIN (seconds, LONGEST_STEP_SECONDS));
  self->stepped_at = now;
  if (self->guide != NULL)
    {
      cyt_navigator_place (&self->navigator, cyt_socket_get_pose (self->guide)->position,
                           cyt_socket_get_pose (self->guide)->orientation);
      self->navigator.has_moved = self->navigator.is_settling = FALSE;
    }

  CytCamera camera = cyt_space_get_camera (self);

  note_pace (self, &camera);
  keep_apart (self, camera.position);
  if (!cyt_scene_is_starting (self->scene))
    cyt_stage_observe_regions (self->stage, &camera);
  cyt_space_update_stage (self);
  cyt_mixer_update (self->mixer, self->stage, &camera);
  self->has_changed |= !equal_cameras (&camera, &self->shown_camera);
  self->shown_camera = camera;

  double pause = seconds_to_next_tick (self);

  self->is_awake = pause <= 0 || g_hash_table_size (self->gliders) > 0
                   || cyt_navigator_is_moving (&self->navigator);
  step_after (self, self->is_awake ? UNSEEN_STEP_SECONDS : pause);

  gboolean has_moved = self->navigator.has_moved, is_rearranged = self->is_rearranged;

  self->navigator.has_moved = self->is_rearranged = FALSE;
  if (has_moved)
    g_signal_emit (self, signals[MOVED], 0);
  if (is_rearranged)
    g_signal_emit (self, signals[ARRANGED], 0);
}

gboolean
cyt_space_advance (CytSpace *self)
{
  step (self);

  gboolean has_changed = self->has_changed;

  self->has_changed = FALSE;
  return has_changed;
}

static gboolean
dispatch_timer (GSource *source, GSourceFunc callback, gpointer user_data)
{
  CytSpace *self = user_data;

  g_source_set_ready_time (source, -1);
  if (!self->is_frozen)
    step (self);
  if (self->has_changed || self->is_awake)
    g_signal_emit (self, signals[CHANGED], 0);
  return G_SOURCE_CONTINUE;
}

void
cyt_space_note_new_model (CytSpace *self)
{
  self->is_rearranged = TRUE;
  cyt_space_wake (self);
}

void
cyt_space_add_glider (CytSpace *self, CytSocket *socket)
{
  g_hash_table_add (self->gliders, socket);
  cyt_space_wake (self);
}

void
cyt_space_forget_socket (CytSpace *self, CytSocket *socket)
{
  g_hash_table_remove (self->gliders, socket);
  g_hash_table_remove (self->kept_apart, socket);
  if (self->ridden == socket)
    self->ridden = NULL;
  if (self->guide == socket)
    self->guide = NULL;
}

/* Navigation and the pointer */

void
cyt_space_ride (CytSpace *self, CytSocket *socket)
{
  self->ridden = socket;
  cyt_space_wake (self);
}

void
cyt_space_look_through (CytSpace *self, CytSocket *socket)
{
  self->guide = socket;
  cyt_space_wake (self);
}

void
cyt_space_keep_apart (CytSpace *self, CytSocket *socket)
{
  g_hash_table_add (self->kept_apart, socket);
}

gboolean
cyt_space_is_within (CytSpace *self, const CytSocket *socket)
{
  return self->ridden != NULL && cyt_socket_holds (socket, self->ridden);
}

void
cyt_space_set_mode (CytSpace *self, CytNavigationMode mode)
{
  self->navigator.mode = mode;
  self->navigator.is_settling = mode == CYT_NAVIGATION_WALK;
  cyt_space_wake (self);
  g_signal_emit (self, signals[MODE_CHANGED], 0);
}

void
cyt_space_set_fallback_mode (CytSpace *self, CytNavigationMode mode)
{
  self->fallback_mode = mode;
  cyt_navigator_choose_mode (&self->navigator, mode);
  g_signal_emit (self, signals[MODE_CHANGED], 0);
}

static CytRay
aim (CytSpace *self, CytVec2 point)
{
  cyt_space_get_scene_now (self);
  cyt_space_update_stage (self);

  CytCamera camera = cyt_space_get_camera (self);

  return cyt_camera_get_ray (&camera, point);
}

void
cyt_space_move_pointer (CytSpace *self, const CytVec2 *point)
{
  CytRay ray = aim (self, point != NULL ? *point : (CytVec2){});

  cyt_pointer_move (self->pointer, point != NULL ? &ray : NULL);
}

gboolean
cyt_space_press_pointer (CytSpace *self, CytVec2 point)
{
  cyt_space_start_all_scripts (self);
  return cyt_pointer_press (self->pointer, aim (self, point));
}

void
cyt_space_release_pointer (CytSpace *self)
{
  cyt_space_get_scene_now (self);
  cyt_pointer_release (self->pointer);
}

/* The object */

static void
cyt_space_finalize (GObject *object)
{
  CytSpace *self = CYT_SPACE (object);

  g_source_destroy (self->timer);
  g_source_unref (self->timer);
  g_clear_handle_id (&self->link_source, g_source_remove);
  g_free (self->link);
  cyt_mixer_free (self->mixer);
  cyt_pointer_free (self->pointer);
  cyt_stage_free (self->stage);
  cyt_scene_free (self->scene);
  cyt_origins_abandon (cyt_assets_get_origins (self->assets));
  g_object_unref (self->loader);
  g_object_unref (self->assets);
  for (guint i = 0; i < CYT_N_PLACEHOLDERS; i++)
    g_clear_object (&self->placeholders[i]);
  g_hash_table_unref (self->gliders);
  g_hash_table_unref (self->kept_apart);
  g_hash_table_unref (self->problem_details);
  g_object_unref (self->problems);

  G_OBJECT_CLASS (cyt_space_parent_class)->finalize (object);
}

static void
cyt_space_class_init (CytSpaceClass *klass)
{
  static const char *const names[N_SIGNALS] = { "changed", "moved", "mode-changed", "arranged" };

  G_OBJECT_CLASS (klass)->finalize = cyt_space_finalize;

  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], CYT_TYPE_SPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
  g_signal_new ("link-followed", CYT_TYPE_SPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("described", CYT_TYPE_SPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
cyt_space_init (CytSpace *self)
{
  static GSourceFuncs timer_funcs = { .dispatch = dispatch_timer };

  self->assets = cyt_assets_new ();
  self->loader = cyt_loader_new (self->assets);
  self->scene = cyt_scene_new (&cyt_space_host, self);
  self->stage = cyt_stage_new (self->scene);
  self->pointer = cyt_pointer_new (self->stage);
  self->mixer = cyt_mixer_new ();
  self->gliders = g_hash_table_new (NULL, NULL);
  self->kept_apart = g_hash_table_new (NULL, NULL);
  self->problems = g_list_store_new (CYT_TYPE_PROBLEM);
  self->problem_details = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  cyt_navigator_init (&self->navigator, self->stage);
  g_signal_connect_object (self->loader, "failed", G_CALLBACK (cyt_space_note_failed_load), self,
                           G_CONNECT_SWAPPED);

  self->timer = g_source_new (&timer_funcs, sizeof (GSource));
  g_source_set_callback (self->timer, NULL, self, NULL);
  g_source_attach (self->timer, NULL);
  cyt_space_set_time (self, (double) g_get_real_time () / G_USEC_PER_SEC);
}

CytSpace *
cyt_space_new (void)
{
  return g_object_new (CYT_TYPE_SPACE, NULL);
}

CytDocument *
cyt_space_get_placeholder (CytSpace *self, CytPlaceholder placeholder)
{
  static const char *const paths[] = { "/org/cytosol/world/loading.wrl",
                                       "/org/cytosol/world/broken.wrl" };

  if (self->placeholders[placeholder] == NULL)
    self->placeholders[placeholder] =
      cyt_document_parse (g_resource_lookup_data (cyt_world_get_resource (), paths[placeholder],
                                                  G_RESOURCE_LOOKUP_FLAGS_NONE, NULL),
                          paths[placeholder], NULL);
  return self->placeholders[placeholder];
}

CytAssets *
cyt_space_get_assets (CytSpace *self)
{
  return self->assets;
}

CytLoader *
cyt_space_get_loader (CytSpace *self)
{
  return self->loader;
}

CytStage *
cyt_space_get_stage (CytSpace *self)
{
  return self->stage;
}

CytNavigator *
cyt_space_get_navigator (CytSpace *self)
{
  return &self->navigator;
}

const CytPointer *
cyt_space_get_pointer (CytSpace *self)
{
  return self->pointer;
}

CytMixer *
cyt_space_get_mixer (CytSpace *self)
{
  return self->mixer;
}

CytCamera
cyt_space_get_camera (CytSpace *self)
{
  return cyt_navigator_get_camera (&self->navigator);
}

GListModel *
cyt_space_get_problems (CytSpace *self)
{
  return G_LIST_MODEL (self->problems);
}
