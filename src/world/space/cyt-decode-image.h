/* Picture files to textures. */

#pragma once

#include "vrml/cyt-image.h"

G_BEGIN_DECLS

#define CYT_IMAGE_MAX_FILE_SIZE ((gsize) 64 * 1024 * 1024)

CytImage *cyt_image_decode (GBytes *bytes, GError **error);

G_END_DECLS
