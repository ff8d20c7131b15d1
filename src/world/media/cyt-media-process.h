/* Sound and movies are GStreamer's work, in a child process. So only a world that has them pays for
 * loading it, Cytosol runs without it, and a codec that crashes costs one clip. */

#pragma once

#include <gio/gio.h>

#include "vrml/cyt-media.h"

G_BEGIN_DECLS

#define CYT_MEDIA_MAX_FILE_SIZE ((gsize) 128 * 1024 * 1024)
/* A clip is decoded whole, so that it can loop, run backward and be shown at any time. */
#define CYT_MEDIA_MAX_DECODED_SIZE ((gsize) 256 * 1024 * 1024)

/* What "decode" writes: the duration, the samples, and each frame's width, height and pixels. */
#define CYT_MEDIA_FORMAT "(daya(qqay))"
#define CYT_MEDIA_EXIT_TOO_LONG 3

/* Blocks, and may be called on any thread. */
CytMedia *cyt_media_decode (GBytes *file, GError **error);

typedef struct _CytSpeaker CytSpeaker;

/* Called on another thread, to fill @n_frames pairs of samples. */
typedef void (*CytMixFunc) (gint16 *samples, guint n_frames, gpointer user_data);

/* Returns: (nullable): NULL if there is nothing to play sound with */
CytSpeaker *cyt_speaker_new (CytMixFunc mix, gpointer user_data);
void cyt_speaker_free (CytSpeaker *self);

G_END_DECLS
