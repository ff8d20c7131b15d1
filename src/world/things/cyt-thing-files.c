/* Files that a Thing reads for itself. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "vrml/cyt-uri.h"
#include "world/session/cyt-session-private.h"
#include "world/space/cyt-shared-loads.h"

#define MAX_CONVERTED_FILE_SIZE ((gsize) 256 * 1024 * 1024)

typedef struct
{
  char *url;
  CytThingConvertFunc convert;
  CytValue *options;
  GBytes *file;
} Conversion;

/* The text client waits for these before it answers. */
static GTask *
await (CytThing *self, GTask *task)
{
  if (cyt_thing_get_stub (self) != NULL)
    cyt_session_await_task (cyt_thing_get_stub (self)->session, task);
  return task;
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  GBytes *file = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);

  cyt_prefix_error_with_uri (&error, g_task_get_task_data (task));
  if (file != NULL)
    g_task_return_pointer (task, file, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

void
cyt_thing_fetch_async (CytThing *self,
                       const char *url,
                       gsize max_size,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_return_if_fail (url != NULL);

  const CytStub *stub = cyt_thing_get_stub (self);
  const char *base = stub != NULL ? cyt_session_get_asset_base (stub->session) : NULL;
  char *uri = stub != NULL ? cyt_uri_resolve (base, url) : NULL;
  g_autoptr (GTask) task = await (self, g_task_new (self, cancellable, callback, user_data));

  g_task_set_task_data (task, uri, g_free);
  if (stub == NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED,
                             _ ("the object has left the scene"));
  else if (uri == NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "%s: %s", url,
                             _ ("this is not a valid address"));
  else
    cyt_assets_fetch_async (cyt_space_get_assets (stub->space), uri, base, max_size, cancellable,
                            on_fetched, g_object_ref (task));
}

GBytes *
cyt_thing_fetch_finish (CytThing *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
conversion_free (gpointer data)
{
  Conversion *conversion = data;

  g_free (conversion->url);
  g_clear_pointer (&conversion->options, cyt_value_unref);
  g_clear_pointer (&conversion->file, g_bytes_unref);
  g_free (conversion);
}

static void
convert_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Conversion *conversion = data;
  g_autoptr (GError) error = NULL;
  char *vrml = conversion->convert (conversion->file, conversion->options, cancellable, &error);

  if (vrml != NULL)
    g_task_return_pointer (task, vrml, g_free);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", conversion->url,
                             error != NULL ? error->message : _ ("its plugin could not read it"));
}

static void
on_file_to_convert (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Conversion *conversion = g_task_get_task_data (task);
  GError *error = NULL;

  conversion->file = cyt_thing_fetch_finish (CYT_THING (source), result, &error);
  if (conversion->file != NULL)
    g_task_run_in_thread (task, convert_in_thread);
  else
    g_task_return_error (task, error);
}

void
cyt_thing_convert_async (CytThing *self,
                         const char *url,
                         CytThingConvertFunc convert,
                         CytValue *options,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback)
{
  /* The task must not hold the Thing, since the worker thread may be the last to drop it. */
  GTask *task = await (self, g_task_new (NULL, cancellable, callback, g_object_ref (self)));
  Conversion conversion = { g_strdup (url), convert,
                            options != NULL ? cyt_value_ref (options) : NULL };

  g_task_set_task_data (task, g_memdup2 (&conversion, sizeof conversion), conversion_free);
  cyt_thing_fetch_async (self, url, MAX_CONVERTED_FILE_SIZE, cancellable, on_file_to_convert, task);
}

char *
cyt_thing_convert_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
