/* A decoded sound or movie. */

#pragma once

#include "vrml/cyt-image.h"

G_BEGIN_DECLS

#define CYT_SAMPLE_RATE 44100
#define CYT_CHANNELS 2

#define CYT_TYPE_MEDIA (cyt_media_get_type ())
G_DECLARE_FINAL_TYPE (CytMedia, cyt_media, CYT, MEDIA, GObject)

/* Immutable once it is decoded. */
struct _CytMedia
{
  GObject parent_instance;

  double duration;
  GByteArray *samples; /* of gint16, left then right */
  GPtrArray *frames;   /* of CytImage, evenly spaced in time */
};

CytMedia *cyt_media_new (void);

G_END_DECLS
