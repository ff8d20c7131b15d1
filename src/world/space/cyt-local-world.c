#include "world/space/cyt-local-world.h"

struct _CytLocalWorld
{
  GObject parent_instance;

  CytSpace *space;
  CytSocket *socket;
  GCancellable *cancellable;
  GError *error;
  gulong framing_handler;
};

G_DEFINE_FINAL_TYPE (CytLocalWorld, cyt_local_world, G_TYPE_OBJECT)

static guint loaded_signal;

static void
cyt_local_world_finalize (GObject *object)
{
  CytLocalWorld *self = CYT_LOCAL_WORLD (object);

  g_signal_handlers_disconnect_by_data (self->space, self);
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
  self->cancellable = g_cancellable_new ();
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
    cyt_scene_set_default (scene, kind, cyt_model_find_kind (model, kind));
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  CytModel *model = cyt_loader_load_finish (CYT_LOADER (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  CytLocalWorld *self = user_data;

  self->error = g_steal_pointer (&error);
  if (model != NULL)
    show (self, model);
  g_object_ref (self);
  g_signal_emit (self, loaded_signal, 0);
  g_object_unref (self);
}

CytLocalWorld *
cyt_local_world_new (GFile *file)
{
  CytLocalWorld *self = g_object_new (CYT_TYPE_LOCAL_WORLD, NULL);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *base_name = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base_name ?: uri);

  cyt_socket_set_name (self->socket, name);
  cyt_loader_load_async (cyt_space_get_loader (self->space), uri, uri, self->cancellable, on_loaded,
                         self);
  return self;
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
frame (CytLocalWorld *self)
{
  if (cyt_scene_get_bound (cyt_space_get_scene_now (self->space), CYT_NODE_Viewpoint) == NULL)
    cyt_local_world_reset_view (self);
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
