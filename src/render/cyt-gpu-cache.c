#include "render/cyt-gpu-cache.h"

#include "render/cyt-vertex-array.h"

#define FRAMES_BETWEEN_SWEEPS 120

typedef struct
{
  GLuint texture;
  GWeakRef image;
  gboolean repeat_s, repeat_t;
} GpuTexture;

struct _CytGpuCache
{
  CytMeshPages *pages;
  GHashTable *textures;  /* by the image's id */
  CytVertexArray stream; /* for batches */
  gsize stream_sizes[2];
  guint uploads, frames; /* since the last sweep */
  GLint mipmap_filter;
};

static void
free_texture (gpointer data)
{
  GpuTexture *gpu = data;

  glDeleteTextures (1, &gpu->texture);
  g_weak_ref_clear (&gpu->image);
  g_free (gpu);
}

static void
init_stream (CytGpuCache *self)
{
  cyt_vertex_array_init (&self->stream);
  cyt_vertex_array_point (CYT_ATTRIBUTE_POSITION, 3, sizeof (CytVertex),
                          offsetof (CytVertex, position));
  cyt_vertex_array_point (CYT_ATTRIBUTE_NORMAL, 3, sizeof (CytVertex),
                          offsetof (CytVertex, normal));
  cyt_vertex_array_point (CYT_ATTRIBUTE_COLOR, 3, sizeof (CytVertex), offsetof (CytVertex, color));
  cyt_vertex_array_point (CYT_ATTRIBUTE_TEX_SOURCE, 2, sizeof (CytVertex),
                          offsetof (CytVertex, tex_coord));
}

CytGpuCache *
cyt_gpu_cache_new (gboolean is_software)
{
  CytGpuCache *self = g_new0 (CytGpuCache, 1);

  self->pages = cyt_mesh_pages_new ();
  self->textures = g_hash_table_new_full (NULL, NULL, NULL, free_texture);
  /* Blending two levels would double the cost of a pixel in software. */
  self->mipmap_filter = is_software ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
  init_stream (self);
  return self;
}

void
cyt_gpu_cache_free (CytGpuCache *self)
{
  cyt_vertex_array_clear (&self->stream);
  cyt_mesh_pages_free (self->pages);
  g_hash_table_unref (self->textures);
  g_free (self);
}

CytMeshPages *
cyt_gpu_cache_get_pages (CytGpuCache *self)
{
  return self->pages;
}

static void
reserve (GLenum target, gsize *reserved, gsize size)
{
  if (size <= *reserved)
    return;
  *reserved = size + size / 2;
  glBufferData (target, *reserved, NULL, GL_STREAM_DRAW);
}

void
cyt_gpu_cache_bind_batches (CytGpuCache *self, const CytBatches *merged)
{
  const CytBatch *const *batches = (const CytBatch *const *) merged->batches->pdata;
  gsize size = 0;

  cyt_vertex_array_bind (&self->stream);
  reserve (GL_ARRAY_BUFFER, &self->stream_sizes[1], merged->n_vertices * sizeof (CytVertex));
  glBufferSubData (GL_ARRAY_BUFFER, 0, merged->n_vertices * sizeof (CytVertex), merged->vertices);

  for (guint i = 0; i < merged->batches->len; i++)
    size += batches[i]->indices->len * sizeof (guint32);
  reserve (GL_ELEMENT_ARRAY_BUFFER, &self->stream_sizes[0], size);
  for (guint i = merged->batches->len; i-- > 0;)
    {
      size -= batches[i]->indices->len * sizeof (guint32);
      glBufferSubData (GL_ELEMENT_ARRAY_BUFFER, size, batches[i]->indices->len * sizeof (guint32),
                       batches[i]->indices->data);
    }
}

/* An odd side skips its middle, so that the picture does not shift. */
static gsize
place_in_larger (int at, int larger_side)
{
  return 2 * at + (larger_side % 2 == 1 && at > larger_side / 4);
}

/* Returns: the pixels of the next mipmap. Software GL takes 50 ms to compile its own way
 * to this. */
static guint8 *
halve (const guint8 *pixels, int *width, int *height)
{
  gsize right = *width > 1 ? 4 : 0, up = *height > 1 ? (gsize) 4 * *width : 0;
  int old_width = *width, old_height = *height;

  *width = MAX (*width / 2, 1);
  *height = MAX (*height / 2, 1);

  guint8 *halved = g_malloc_n ((gsize) *width * *height, 4), *to = halved;

  for (int y = 0; y < *height; y++)
    {
      const guint8 *row = pixels + 4 * place_in_larger (y, old_height) * old_width;

      for (int x = 0; x < *width; x++)
        {
          const guint8 *from = row + 4 * place_in_larger (x, old_width);

          for (guint channel = 0; channel < 4; channel++, from++)
            *to++ = (from[0] + from[right] + from[up] + from[up + right] + 2) / 4;
        }
    }
  return halved;
}

static void
upload_levels (const guint8 *pixels, int width, int height, int level)
{
  glTexImage2D (GL_TEXTURE_2D, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                pixels);
  if (width == 1 && height == 1)
    return;

  g_autofree guint8 *halved = halve (pixels, &width, &height);

  upload_levels (halved, width, height, level + 1);
}

static GpuTexture *
upload_image (const CytGpuCache *self, CytImage *image)
{
  GpuTexture *gpu = g_new (GpuTexture, 1);

  gpu->repeat_s = gpu->repeat_t = TRUE;
  g_weak_ref_init (&gpu->image, image);
  glGenTextures (1, &gpu->texture);
  glBindTexture (GL_TEXTURE_2D, gpu->texture);
  upload_levels (image->pixels, image->width, image->height, 0);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, self->mipmap_filter);
  return gpu;
}

void
cyt_gpu_cache_bind_texture (CytGpuCache *self, const CytSurface *surface)
{
  GpuTexture *gpu = g_hash_table_lookup (self->textures, GUINT_TO_POINTER (surface->image->id));

  if (gpu == NULL)
    {
      gpu = upload_image (self, surface->image);
      g_hash_table_insert (self->textures, GUINT_TO_POINTER (surface->image->id), gpu);
      self->uploads++;
    }

  glBindTexture (GL_TEXTURE_2D, gpu->texture);
  if (gpu->repeat_s != surface->repeat_s || gpu->repeat_t != surface->repeat_t)
    {
      gpu->repeat_s = surface->repeat_s;
      gpu->repeat_t = surface->repeat_t;
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                       gpu->repeat_s ? GL_REPEAT : GL_CLAMP_TO_EDGE);
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_T,
                       gpu->repeat_t ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
}

static gboolean
is_texture_unused (gpointer id, gpointer gpu, gpointer user_data)
{
  g_autoptr (CytImage) image = g_weak_ref_get (&((GpuTexture *) gpu)->image);

  return image == NULL;
}

void
cyt_gpu_cache_end_frame (CytGpuCache *self)
{
  /* An animated mesh is a new one in every frame, so a frame that uploads also sweeps. */
  if (self->uploads == 0 && !cyt_mesh_pages_have_grown (self->pages)
      && ++self->frames < FRAMES_BETWEEN_SWEEPS)
    return;

  cyt_mesh_pages_sweep (self->pages);
  g_hash_table_foreach_remove (self->textures, is_texture_unused, NULL);
  self->uploads = self->frames = 0;
}
