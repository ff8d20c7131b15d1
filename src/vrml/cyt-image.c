#include "vrml/cyt-image.h"

#include "vrml/cyt-budget.h"

G_DEFINE_FINAL_TYPE (CytImage, cyt_image, G_TYPE_OBJECT)

static void
cyt_image_finalize (GObject *object)
{
  cyt_budget_give_back (CYT_BUDGET_PIXELS, CYT_IMAGE (object)->budgeted_pixels);
  g_free (CYT_IMAGE (object)->pixels);

  G_OBJECT_CLASS (cyt_image_parent_class)->finalize (object);
}

static void
cyt_image_class_init (CytImageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_image_finalize;
}

static void
cyt_image_init (CytImage *self)
{
  static int last_id;

  self->id = g_atomic_int_add (&last_id, 1) + 1;
}

static CytAlpha
classify_alpha (const guint8 *pixels, gsize count)
{
  CytAlpha alpha = CYT_ALPHA_OPAQUE;

  for (gsize i = 0; i < count; i++)
    if (pixels[4 * i + 3] == 0)
      alpha = CYT_ALPHA_CUTOUT;
    else if (pixels[4 * i + 3] != 255)
      return CYT_ALPHA_BLENDED;
  return alpha;
}

CytImage *
cyt_image_new (int width, int height, guint8 *pixels, gboolean is_grey, gboolean has_alpha_channel)
{
  CytImage *self = g_object_new (CYT_TYPE_IMAGE, NULL);

  self->width = width;
  self->height = height;
  self->pixels = pixels;
  self->is_grey = is_grey;
  self->has_alpha_channel = has_alpha_channel;
  self->alpha =
    has_alpha_channel ? classify_alpha (pixels, (gsize) width * height) : CYT_ALPHA_OPAQUE;
  return self;
}

CytImage *
cyt_image_new_from_field (const CytArray *field)
{
  if (!cyt_image_field_is_valid (field) || field->length == CYT_IMAGE_HEADER_LENGTH)
    return NULL;

  const guint32 *header = cyt_array_data (field);
  const guint32 *packed = header + CYT_IMAGE_HEADER_LENGTH;
  gsize count = (gsize) header[0] * header[1];
  gboolean is_grey = header[2] <= 2, has_alpha = header[2] % 2 == 0;
  guint8 *pixels = g_malloc0_n (count, 4);

  for (gsize i = 0; i < count; i++)
    {
      guint32 color = has_alpha ? packed[i] >> 8 : packed[i];

      pixels[4 * i] = is_grey ? color : color >> 16;
      pixels[4 * i + 1] = is_grey ? color : color >> 8;
      pixels[4 * i + 2] = color;
      pixels[4 * i + 3] = has_alpha ? packed[i] : 255;
    }
  return cyt_image_new (header[0], header[1], pixels, is_grey, has_alpha);
}
