/* The pixels of a texture. */

#pragma once

#include <glib-object.h>

#include "vrml/cyt-field.h"

G_BEGIN_DECLS

#define CYT_TYPE_IMAGE (cyt_image_get_type ())
G_DECLARE_FINAL_TYPE (CytImage, cyt_image, CYT, IMAGE, GObject)

typedef enum
{
  CYT_ALPHA_OPAQUE,
  CYT_ALPHA_CUTOUT,
  CYT_ALPHA_BLENDED,
} CytAlpha;

/* Immutable. */
struct _CytImage
{
  GObject parent_instance;

  guint id; /* never used twice, unlike an address */
  int width, height;
  guint8 *pixels;   /* RGBA, from the bottom row up */
  gboolean is_grey; /* grey tints the material's colour, where colour replaces it (4.14.3) */
  gboolean has_alpha_channel;
  CytAlpha alpha;
  guint budgeted_pixels; /* to be given back when it goes */
};

/* Takes @pixels. */
CytImage *
cyt_image_new (int width, int height, guint8 *pixels, gboolean is_grey, gboolean has_alpha_channel);
/* Returns: (nullable): NULL for an empty SFImage */
CytImage *cyt_image_new_from_field (const CytArray *field);

G_END_DECLS
