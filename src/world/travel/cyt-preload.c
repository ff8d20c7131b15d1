#include "world/travel/cyt-preload.h"

#include "vrml/cyt-uri.h"
#include "world/travel/cyt-glimpse.h"

#define MAX_FILES 256
#define MAX_INLINE_DEPTH 2
#define MAX_PIXELS 8000000
/* Or a server could have its clients try every port of every host. */
#define MAX_PLACES 16

struct _CytPreload
{
  CytLoader *loader;
  CytAssets *assets;
  GCancellable *cancellable;
  GQueue files; /* the latest first */
  guint n_pixels;
  GHashTable *places; /* that have been asked about */
};

typedef struct
{
  CytPreload *preload;
  char *uri;
  guint depth;
  GCancellable *cancellable;
  CytModel *model; /* nullable */
  CytImage *image; /* nullable */
} File;

static guint
count_pixels (const CytImage *image)
{
  return image != NULL ? image->width * image->height : 0;
}

static void
drop_image (File *file)
{
  file->preload->n_pixels -= count_pixels (file->image);
  g_clear_object (&file->image);
}

static void
free_file (gpointer data)
{
  File *file = data;

  drop_image (file);
  g_cancellable_cancel (file->cancellable);
  g_object_unref (file->cancellable);
  g_clear_pointer (&file->model, cyt_model_free);
  g_free (file->uri);
  g_free (file);
}

static int
compare_uri (gconstpointer file, gconstpointer uri)
{
  return g_strcmp0 (((const File *) file)->uri, uri);
}

/* Returns: (nullable): the new file, if there is one to load */
static File *
add_file (CytPreload *self, const char *uri, const char *referrer, guint depth)
{
  GList *known = g_queue_find_custom (&self->files, uri, compare_uri);

  if (known != NULL)
    {
      g_queue_unlink (&self->files, known);
      g_queue_push_head_link (&self->files, known);
    }
  /* The user is not to be asked about a site for the sake of a place that they may never enter. */
  if (known != NULL || !cyt_origins_are_same (uri, referrer))
    return NULL;
  if (self->files.length == MAX_FILES)
    free_file (g_queue_pop_tail (&self->files));

  File *file = g_new (File, 1);

  *file = (File){ self, g_strdup (uri), depth, g_cancellable_new () };
  g_queue_push_head (&self->files, file);
  return file;
}

/* Here and for models, a fault is reported if and when the file is really wanted. */
static void
on_image_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytImage) image = cyt_loader_load_image_finish (result, NULL);
  File *file = user_data;

  if (image == NULL)
    return;

  CytPreload *self = file->preload;

  self->n_pixels += count_pixels (image);
  file->image = g_steal_pointer (&image);
  for (const GList *oldest = self->files.tail; oldest != NULL && self->n_pixels > MAX_PIXELS;
       oldest = oldest->prev)
    drop_image (oldest->data);
}

/* Returns: (nullable): the first file of an Inline or an ImageTexture */
static char *
find_part (const CytNode *node, guint depth)
{
  const CytInlineNode *nested = depth < MAX_INLINE_DEPTH ? CYT_NODE_AS (Inline, node) : NULL;
  const CytImageTextureNode *texture = CYT_NODE_AS (ImageTexture, node);
  const CytArray *urls = nested != NULL ? nested->url : texture != NULL ? texture->url : NULL;

  return cyt_array_length (urls) > 0
           ? cyt_uri_resolve (urls->base_uri ?: cyt_node_get_document (node)->uri,
                              cyt_array_index (urls, char *, 0) ?: "")
           : NULL;
}

static void
on_model_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  CytModel *model = cyt_loader_load_finish (CYT_LOADER (source), result, NULL);
  File *file = user_data;

  if (model == NULL)
    return;

  CytPreload *self = file->preload;
  guint n_parts = 0;

  /* Its own parts must not push it out while they are being read. */
  file->model = model;
  add_file (self, file->uri, file->uri, file->depth);
  for (guint i = 0; i < model->nodes->len && n_parts < MAX_FILES / 2; i++)
    {
      const CytNode *node = model->nodes->pdata[i];
      g_autofree char *uri = find_part (node, file->depth);
      File *part = uri != NULL ? add_file (self, uri, file->uri, file->depth + 1) : NULL;

      n_parts += uri != NULL;
      if (part != NULL && node->type->kind == CYT_NODE_Inline)
        cyt_loader_load_ahead_async (self->loader, uri, part->cancellable, on_model_loaded, part);
      else if (part != NULL)
        cyt_loader_load_image_async (self->loader, uri, file->uri, part->cancellable,
                                     on_image_loaded, part);
    }
}

void
cyt_preload_add (CytPreload *self, const char *uri, const char *referrer)
{
  File *file = add_file (self, uri, referrer, 0);

  if (file != NULL)
    cyt_loader_load_ahead_async (self->loader, uri, file->cancellable, on_model_loaded, file);
}

static void
on_glimpsed (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GPtrArray) uris = cyt_glimpse_finish (result);

  for (guint i = 0; uris != NULL && i < MIN (uris->len, MAX_FILES); i++)
    cyt_preload_add (self, uris->pdata[i], uris->pdata[i]);
}

void
cyt_preload_add_place (CytPreload *self, const char *url, const CytAddress *home)
{
  g_autofree char *server = g_strdup (url);
  g_autofree char *pass = cyt_uri_take_fragment (server);
  g_autoptr (CytAddress) address = cyt_address_parse (server, NULL);

  if (pass != NULL && address != NULL && cyt_address_may_lead_to (home, address)
      && g_hash_table_size (self->places) < MAX_PLACES
      && g_hash_table_add (self->places, g_strdup (url)))
    cyt_glimpse_async (address, pass, self->assets, self->cancellable, on_glimpsed, self);
}

CytPreload *
cyt_preload_new (CytSpace *space)
{
  CytPreload *self = g_new (CytPreload, 1);

  *self =
    (CytPreload){ cyt_space_get_loader (space), cyt_space_get_assets (space), g_cancellable_new (),
                  .places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  return self;
}

void
cyt_preload_free (CytPreload *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_queue_clear_full (&self->files, free_file);
  g_hash_table_unref (self->places);
  g_free (self);
}
