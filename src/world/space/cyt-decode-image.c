#include "config.h"

#include "world/space/cyt-decode-image.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "vrml/cyt-budget.h"

/* Larger pictures are scaled down to this. */
#define MAX_SIDE 4096
#define MAX_PIXELS (128 * 1000 * 1000)
typedef struct
{
  guint pixels; /* taken from the budget */
  const char *refusal;
} Decoding;

static void
on_size_prepared (GdkPixbufLoader *loader, int width, int height, Decoding *decoding)
{
  guint kept = MIN (width, MAX_SIDE) * MIN (height, MAX_SIDE);

  if ((gint64) width * height > MAX_PIXELS)
    decoding->refusal = _ ("the picture has more than 128 million pixels");
  else if (cyt_budget_take (CYT_BUDGET_PIXELS, kept))
    decoding->pixels += kept;
  else
    decoding->refusal = cyt_budget_describe (CYT_BUDGET_PIXELS);

  if (decoding->refusal != NULL)
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  else if (width > MAX_SIDE || height > MAX_SIDE)
    gdk_pixbuf_loader_set_size (loader, MIN (width, MAX_SIDE), MIN (height, MAX_SIDE));
}

/* gdk-pixbuf widens grey to RGB without saying so. A PNG's header still tells. */
static gboolean
is_true_color_png (GBytes *bytes)
{
  enum
  {
    COLOR_TYPE_OFFSET = 25,
    RGB = 2,
    RGBA = 6
  };
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  return size > COLOR_TYPE_OFFSET && memcmp (data, "\211PNG", 4) == 0
         && (data[COLOR_TYPE_OFFSET] == RGB || data[COLOR_TYPE_OFFSET] == RGBA);
}

static CytImage *
convert (const GdkPixbuf *pixbuf, gboolean may_be_grey)
{
  int width = gdk_pixbuf_get_width (pixbuf), height = gdk_pixbuf_get_height (pixbuf),
      channels = gdk_pixbuf_get_n_channels (pixbuf);
  guint8 *pixels = g_malloc_n ((gsize) width * height, 4), *out = pixels;

  for (gsize row = height; row-- > 0;)
    {
      const guint8 *in = gdk_pixbuf_read_pixels (pixbuf) + row * gdk_pixbuf_get_rowstride (pixbuf);

      for (int column = 0; column < width; column++, in += channels, out += 4)
        {
          memcpy (out, in, 3);
          out[3] = channels == 4 ? in[3] : 255;
          may_be_grey &= in[0] == in[1] && in[1] == in[2];
        }
    }
  return cyt_image_new (width, height, pixels, may_be_grey, channels == 4);
}

CytImage *
cyt_image_decode (GBytes *bytes, GError **error)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();
  Decoding decoding = { 0 };

  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size_prepared), &decoding);

  gboolean decoded = gdk_pixbuf_loader_write_bytes (loader, bytes, NULL);

  decoded = gdk_pixbuf_loader_close (loader, NULL) && decoded
            && gdk_pixbuf_loader_get_pixbuf (loader) != NULL;
  if (decoded && decoding.refusal == NULL)
    {
      CytImage *image = convert (gdk_pixbuf_loader_get_pixbuf (loader), !is_true_color_png (bytes));

      image->budgeted_pixels = decoding.pixels;
      return image;
    }

  cyt_budget_give_back (CYT_BUDGET_PIXELS, decoding.pixels);
  g_set_error_literal (error, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_FAILED,
                       decoding.refusal
                         ?: _ ("the picture is damaged, or is not a PNG, JPEG or GIF"));
  return NULL;
}
