#include "world/space/cyt-shared-loads.h"

#include "vrml/cyt-uri.h"

struct _CytSharedLoads
{
  GObject parent_instance;

  CytAssets *assets;
  CytDecodeFunc decode;
  gsize max_size;
  GHashTable *running; /* of Load */
  GHashTable *results; /* of GWeakRef */
};

typedef struct
{
  CytSharedLoads *owner;
  char *key, *uri;
  GCancellable *cancellable;
  GPtrArray *waiting; /* of GTask */
  GBytes *bytes;
} Load;

G_DEFINE_FINAL_TYPE (CytSharedLoads, cyt_shared_loads, G_TYPE_OBJECT)

static void
cyt_shared_loads_finalize (GObject *object)
{
  CytSharedLoads *self = CYT_SHARED_LOADS (object);

  g_object_unref (self->assets);
  g_hash_table_unref (self->running);
  g_hash_table_unref (self->results);

  G_OBJECT_CLASS (cyt_shared_loads_parent_class)->finalize (object);
}

static void
cyt_shared_loads_class_init (CytSharedLoadsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_shared_loads_finalize;
}

static void
free_weak_ref (gpointer data)
{
  g_weak_ref_clear (data);
  g_free (data);
}

static void
cyt_shared_loads_init (CytSharedLoads *self)
{
  self->running = g_hash_table_new (g_str_hash, g_str_equal);
  self->results = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_weak_ref);
}

CytSharedLoads *
cyt_shared_loads_new (CytAssets *assets, CytDecodeFunc decode, gsize max_size)
{
  CytSharedLoads *self = g_object_new (CYT_TYPE_SHARED_LOADS, NULL);

  self->assets = g_object_ref (assets);
  self->decode = decode;
  self->max_size = max_size;
  return self;
}

void
cyt_prefix_error_with_uri (GError **error, const char *uri)
{
  g_autofree char *file = cyt_uri_for_display (uri);

  g_prefix_error (error, "%s: ", file);
}

static void
stop_sharing (Load *load)
{
  if (g_hash_table_lookup (load->owner->running, load->key) == load)
    g_hash_table_remove (load->owner->running, load->key);
}

static void
complete (Load *load, gpointer result, const GError *error)
{
  stop_sharing (load);
  if (result != NULL)
    {
      GWeakRef *weak = g_new (GWeakRef, 1);

      g_weak_ref_init (weak, result);
      g_hash_table_insert (load->owner->results, g_strdup (load->key), weak);
    }

  for (guint i = 0; i < load->waiting->len; i++)
    if (g_task_get_cancellable (load->waiting->pdata[i]) != NULL)
      g_signal_handlers_disconnect_by_data (g_task_get_cancellable (load->waiting->pdata[i]), load);

  for (guint i = 0; i < load->waiting->len; i++)
    if (result != NULL)
      g_task_return_pointer (load->waiting->pdata[i], g_object_ref (result), g_object_unref);
    else
      g_task_return_error (load->waiting->pdata[i], g_error_copy (error));

  g_ptr_array_unref (load->waiting);
  g_clear_pointer (&load->bytes, g_bytes_unref);
  g_object_unref (load->cancellable);
  g_free (load->key);
  g_free (load->uri);
  g_free (load);
}

static void
decode_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Load *load = data;
  GError *error = NULL;

  if (g_task_return_error_if_cancelled (task))
    return;

  gpointer result = load->owner->decode (g_steal_pointer (&load->bytes), load->uri, &error);

  if (result != NULL)
    g_task_return_pointer (task, result, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GObject) decoded = g_task_propagate_pointer (G_TASK (result), &error);

  complete (user_data, decoded, error);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  Load *load = user_data;

  load->bytes = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);
  if (load->bytes == NULL)
    {
      cyt_prefix_error_with_uri (&error, load->uri);
      complete (load, NULL, error);
      return;
    }

  g_autoptr (GTask) task = g_task_new (NULL, load->cancellable, on_decoded, load);

  g_task_set_task_data (task, load, NULL);
  g_task_run_in_thread (task, decode_in_thread);
}

static void
on_waiter_cancelled (Load *load)
{
  /* From the newest, since the oldest tend to be cancelled first. */
  for (guint i = load->waiting->len; i-- > 0;)
    if (!g_cancellable_is_cancelled (g_task_get_cancellable (load->waiting->pdata[i])))
      return;

  stop_sharing (load);
  g_cancellable_cancel (load->cancellable);
}

void
cyt_shared_loads_get_async (CytSharedLoads *self,
                            const char *uri,
                            const char *referrer,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  /* What may be fetched depends on whether a local file asks, so the answers are kept apart. */
  g_autofree char *key =
    g_strconcat (g_str_has_prefix (referrer, "file:") ? "local " : "", uri, NULL);
  GWeakRef *weak = g_hash_table_lookup (self->results, key);
  gpointer known = weak != NULL ? g_weak_ref_get (weak) : NULL;
  Load *load = g_hash_table_lookup (self->running, key);

  if (known != NULL)
    {
      g_task_return_pointer (task, known, g_object_unref);
      return;
    }

  if (load == NULL)
    {
      load = g_new (Load, 1);
      *load = (Load){ self, g_steal_pointer (&key), g_strdup (uri), g_cancellable_new (),
                      g_ptr_array_new_with_free_func (g_object_unref) };
      g_hash_table_insert (self->running, load->key, load);
      cyt_assets_fetch_async (self->assets, uri, referrer, self->max_size, load->cancellable,
                              on_fetched, load);
    }

  g_ptr_array_add (load->waiting, g_steal_pointer (&task));
  if (cancellable != NULL)
    g_signal_connect_swapped (cancellable, "cancelled", G_CALLBACK (on_waiter_cancelled), load);
}

gpointer
cyt_shared_loads_get_finish (CytSharedLoads *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
