/* Sound and movies are GStreamer's work. It is in a module of its own, so that only a world that
 * has them pays for loading it, and so that Cytosol runs without it. */

#pragma once

#include <gio/gio.h>

#include "vrml/cyt-media.h"

G_BEGIN_DECLS

#define CYT_MEDIA_MAX_FILE_SIZE ((gsize) 128 * 1024 * 1024)
/* A clip is decoded whole, so that it can loop, run backward and be shown at any time. */
#define CYT_MEDIA_MAX_DECODED_SIZE ((gsize) 256 * 1024 * 1024)

/* Called on another thread, to fill @n_frames pairs of samples. */
typedef void (*CytMixFunc) (gint16 *samples, guint n_frames, gpointer user_data);

typedef struct
{
  /* Blocks, and may be called on any thread. */
  CytMedia *(*decode) (GBytes *bytes, GError **error);

  /* Returns: (nullable): NULL if there is nothing to play sound on */
  gpointer (*open_output) (CytMixFunc mix, gpointer user_data);
  void (*close_output) (gpointer output);
} CytMediaBackend;

/* The module's one symbol. */
const CytMediaBackend *cyt_media_backend_start (GError **error);

/* Loads the module on first use. It may be called on any thread. */
const CytMediaBackend *cyt_media_backend_get (GError **error);

G_END_DECLS
