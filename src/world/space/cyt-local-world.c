#include "config.h"

#include "world/space/cyt-local-world.h"

#include <glib/gi18n-lib.h>

/* A save is often several changes, and a large file takes a while to write. */
#define SETTLING_MS 200
#define MAX_WATCHED_FILES 1000

struct _CytLocalWorld
{
  GObject parent_instance;

  CytSpace *space;
  CytSocket *socket;
  char *uri;
  char *first_viewpoint;
  GCancellable *cancellable;
  GError *error;
  GHashTable *monitors; /* by GFile */
  guint reload_source;
  gulong framing_handler;
};

G_DEFINE_FINAL_TYPE (CytLocalWorld, cyt_local_world, G_TYPE_OBJECT)

static guint loaded_signal;

static void
cyt_local_world_finalize (GObject *object)
{
  CytLocalWorld *self = CYT_LOCAL_WORLD (object);

  g_signal_handlers_disconnect_by_data (self->space, self);
  g_signal_handlers_disconnect_by_data (cyt_space_get_assets (self->space), self);
  g_hash_table_unref (self->monitors);
  g_clear_handle_id (&self->reload_source, g_source_remove);
  g_free (self->uri);
  g_free (self->first_viewpoint);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  cyt_socket_free (self->socket);
  g_object_unref (self->space);
  g_clear_error (&self->error);

  G_OBJECT_CLASS (cyt_local_world_parent_class)->finalize (object);
}

static void
cyt_local_world_class_init (CytLocalWorldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_local_world_finalize;

  loaded_signal = g_signal_new ("loaded", CYT_TYPE_LOCAL_WORLD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
cyt_local_world_init (CytLocalWorld *self)
{
  self->monitors =
    g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref, g_object_unref);
  self->space = cyt_space_new ();
  self->socket = cyt_socket_new (self->space);
  cyt_assets_allow_files (cyt_space_get_assets (self->space));
  /* A file with no NavigationInfo is nearly always a model, and has no floor to walk on. */
  cyt_space_set_fallback_mode (self->space, CYT_NAVIGATION_EXAMINE);
}

static void
show (CytLocalWorld *self, CytModel *model)
{
  CytScene *scene = cyt_space_get_scene_now (self->space);

  cyt_scene_set_loop_origin (scene, cyt_scene_get_time (scene));
  cyt_socket_set_model (self->socket, model);
  for (CytNodeKind kind = CYT_NODE_Background; kind <= CYT_NODE_Viewpoint; kind++)
    {
      CytNode *named =
        self->first_viewpoint != NULL
          ? cyt_node_resolve_as (cyt_model_find_node (model, self->first_viewpoint), kind)
          : NULL;

      cyt_scene_set_default (scene, kind, named ?: cyt_model_find_kind (model, kind));
    }
}

static void
show_again (CytLocalWorld *self, CytModel *model)
{
  CytNavigator *navigator = cyt_space_get_navigator (self->space);
  CytNavigationMode mode = navigator->mode;
  CytCamera camera = cyt_space_get_camera (self->space);
  CytMatrix eye = cyt_camera_get_matrix (&camera);

  show (self, model);
  cyt_space_update_stage (self->space);
  cyt_navigator_place_in_world (navigator, &eye);
  if (navigator->mode != mode && cyt_navigator_allows (navigator, mode))
    cyt_space_set_mode (self->space, mode);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  CytModel *model = cyt_loader_load_finish (CYT_LOADER (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  CytLocalWorld *self = user_data;

  cyt_space_clear_problems (self->space);
  if (cyt_local_world_get_model (self) == NULL)
    {
      g_clear_error (&self->error);
      self->error = g_steal_pointer (&error);
      if (model != NULL)
        show (self, model);
    }
  else if (model != NULL)
    show_again (self, model);
  else
    cyt_space_add_problem (
      self->space, TRUE,
      _ ("The file as it is now saved cannot be opened, so this is the world as it was."),
      error->message);
  g_object_ref (self);
  g_signal_emit (self, loaded_signal, 0);
  g_object_unref (self);
}

static void
load (CytLocalWorld *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();
  cyt_loader_load_async (cyt_space_get_loader (self->space), self->uri, self->uri,
                         self->cancellable, on_loaded, self);
}

CytLocalWorld *
cyt_local_world_new (GFile *file)
{
  CytLocalWorld *self = g_object_new (CYT_TYPE_LOCAL_WORLD, NULL);
  g_autofree char *base_name = g_file_get_basename (file);

  self->uri = g_file_get_uri (file);

  g_autofree char *name = g_filename_display_name (base_name ?: self->uri);

  cyt_socket_set_name (self->socket, name);
  load (self);
  return self;
}

static gboolean
reload (gpointer user_data)
{
  CytLocalWorld *self = user_data;

  self->reload_source = 0;
  cyt_loader_forget_files (cyt_space_get_loader (self->space));
  load (self);
  return G_SOURCE_REMOVE;
}

static void
on_file_changed (CytLocalWorld *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;

  g_clear_handle_id (&self->reload_source, g_source_remove);
  self->reload_source = g_timeout_add (SETTLING_MS, reload, self);
}

static void
watch_file (CytLocalWorld *self, GFile *file)
{
  if (g_hash_table_size (self->monitors) >= MAX_WATCHED_FILES
      || g_hash_table_contains (self->monitors, file))
    return;

  GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return;
  g_signal_connect_object (monitor, "changed", G_CALLBACK (on_file_changed), self,
                           G_CONNECT_SWAPPED);
  g_hash_table_insert (self->monitors, g_object_ref (file), monitor);
}

void
cyt_local_world_watch (CytLocalWorld *self)
{
  g_autoptr (GFile) file = g_file_new_for_uri (self->uri);

  if (g_file_is_native (file))
    watch_file (self, file);
  g_signal_connect_swapped (cyt_space_get_assets (self->space), "file-wanted",
                            G_CALLBACK (watch_file), self);
}

void
cyt_local_world_start_at (CytLocalWorld *self, const char *name)
{
  g_free (self->first_viewpoint);
  self->first_viewpoint = g_strdup (name);
}

GPtrArray *
cyt_local_world_list_viewpoints (CytLocalWorld *self)
{
  return cyt_socket_list_viewpoints (self->socket);
}

CytSpace *
cyt_local_world_get_space (CytLocalWorld *self)
{
  return self->space;
}

const char *
cyt_local_world_get_name (CytLocalWorld *self)
{
  return cyt_socket_get_name (self->socket);
}

CytModel *
cyt_local_world_get_model (CytLocalWorld *self)
{
  return cyt_socket_get_model (self->socket);
}

const GError *
cyt_local_world_get_error (CytLocalWorld *self)
{
  return self->error;
}

static void
stop_framing (CytLocalWorld *self)
{
  g_clear_signal_handler (&self->framing_handler, self->space);
}

static void
place_at_start (CytLocalWorld *self)
{
  const CytViewpointNode *viewpoint = CYT_NODE_AS (
    Viewpoint, cyt_scene_get_bound (cyt_space_get_scene_now (self->space), CYT_NODE_Viewpoint));
  CytCamera camera = CYT_CAMERA_DEFAULT;

  cyt_space_update_stage (self->space);
  if (viewpoint != NULL)
    {
      camera.position = viewpoint->position;
      camera.orientation = cyt_quat_from_rotation (viewpoint->orientation);
    }
  else
    cyt_camera_frame (&camera, cyt_stage_get_bounds (cyt_space_get_stage (self->space)));

  cyt_navigator_place (cyt_space_get_navigator (self->space), camera.position, camera.orientation);
  cyt_space_wake (self->space);
}

static void
frame (CytLocalWorld *self)
{
  if (cyt_scene_get_bound (cyt_space_get_scene_now (self->space), CYT_NODE_Viewpoint) == NULL)
    place_at_start (self);
  if (!cyt_loader_is_busy (cyt_space_get_loader (self->space)))
    stop_framing (self);
}

void
cyt_local_world_frame_when_loaded (CytLocalWorld *self)
{
  self->framing_handler =
    g_signal_connect_swapped (self->space, "arranged", G_CALLBACK (frame), self);
  g_signal_connect_swapped (self->space, "moved", G_CALLBACK (stop_framing), self);
}

void
cyt_local_world_reset_view (CytLocalWorld *self)
{
  cyt_navigator_begin_transition (cyt_space_get_navigator (self->space));
  place_at_start (self);
}
