#include "vrml/cyt-media.h"

G_DEFINE_FINAL_TYPE (CytMedia, cyt_media, G_TYPE_OBJECT)

static void
cyt_media_finalize (GObject *object)
{
  g_byte_array_unref (CYT_MEDIA (object)->samples);
  g_ptr_array_unref (CYT_MEDIA (object)->frames);

  G_OBJECT_CLASS (cyt_media_parent_class)->finalize (object);
}

static void
cyt_media_class_init (CytMediaClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_media_finalize;
}

static void
cyt_media_init (CytMedia *self)
{
  self->samples = g_byte_array_new ();
  self->frames = g_ptr_array_new_with_free_func (g_object_unref);
}

CytMedia *
cyt_media_new (void)
{
  return g_object_new (CYT_TYPE_MEDIA, NULL);
}
