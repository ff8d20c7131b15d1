#include "config.h"

#include "world/media/cyt-media-backend.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

static const CytMediaBackend *
load (GError **error)
{
  GModule *module = g_module_open_full (g_getenv ("CYTOSOL_MEDIA_MODULE") ?: CYT_MEDIA_MODULE,
                                        G_MODULE_BIND_LOCAL, error);
  const CytMediaBackend *(*start) (GError * *error);

  if (module == NULL)
    return NULL;

  g_module_make_resident (module);
  if (g_module_symbol (module, "cyt_media_backend_start", (gpointer *) &start))
    return start (error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_module_error ());
  return NULL;
}

const CytMediaBackend *
cyt_media_backend_get (GError **error)
{
  static const CytMediaBackend *backend;
  static GError *failure;
  static gsize has_tried;

  if (g_once_init_enter (&has_tried))
    {
      backend = load (&failure);
      g_once_init_leave (&has_tried, TRUE);
    }

  if (backend == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("sound and movies need GStreamer (%s)"), failure->message);
  return backend;
}
