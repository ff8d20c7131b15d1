/* Picture files to textures. */

#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "vrml/cyt-image.h"

G_BEGIN_DECLS

#define CYT_IMAGE_MAX_FILE_SIZE ((gsize) 64 * 1024 * 1024)

CytImage *cyt_image_decode (GBytes *bytes, GError **error);

/* Returns: (nullable): the picture the right way up, in proportion, and no larger than @max_side */
GdkPixbuf *cyt_photo_decode (GBytes *bytes, int max_side);

G_END_DECLS
