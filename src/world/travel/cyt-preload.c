#include "world/travel/cyt-preload.h"

#include "vrml/cyt-uri.h"

#define MAX_FILES 128
#define MAX_INLINE_DEPTH 2

struct _CytPreload
{
  CytLoader *loader;
  GQueue files; /* the latest first */
};

typedef struct
{
  CytPreload *preload;
  char *uri;
  guint depth;
  GCancellable *cancellable;
  CytModel *model; /* nullable */
} File;

static void add (CytPreload *self, const char *uri, const char *referrer, guint depth);

static void
free_file (gpointer data)
{
  File *file = data;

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

/* A fault is reported if and when the file is really wanted. */
static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  CytModel *model = cyt_loader_load_finish (CYT_LOADER (source), result, NULL);
  File *file = user_data;

  if (model == NULL)
    return;

  file->model = model;
  for (guint i = 0; i < model->nodes->len && file->depth < MAX_INLINE_DEPTH
                    && file->preload->files.length < MAX_FILES;
       i++)
    {
      const CytNode *node = model->nodes->pdata[i];
      const CytArray *urls =
        node->type->kind == CYT_NODE_Inline ? ((const CytInlineNode *) node)->url : NULL;
      g_autofree char *uri =
        cyt_array_length (urls) > 0
          ? cyt_uri_resolve (urls->base_uri ?: cyt_node_get_document (node)->uri,
                             cyt_array_index (urls, char *, 0) ?: "")
          : NULL;

      if (uri != NULL)
        add (file->preload, uri, file->uri, file->depth + 1);
    }
}

static void
add (CytPreload *self, const char *uri, const char *referrer, guint depth)
{
  GList *known = g_queue_find_custom (&self->files, uri, compare_uri);
  g_autofree char *origin = cyt_origin_of (uri);
  g_autofree char *own_origin = cyt_origin_of (referrer);

  if (known != NULL)
    {
      g_queue_unlink (&self->files, known);
      g_queue_push_head_link (&self->files, known);
    }
  /* The user is not to be asked about a site for the sake of a place that they may never enter. */
  if (known != NULL || g_strcmp0 (origin, own_origin) != 0)
    return;
  if (self->files.length == MAX_FILES)
    free_file (g_queue_pop_tail (&self->files));

  File *file = g_new (File, 1);

  *file = (File){ self, g_strdup (uri), depth, g_cancellable_new () };
  g_queue_push_head (&self->files, file);
  cyt_loader_load_async (self->loader, uri, referrer, file->cancellable, on_loaded, file);
}

void
cyt_preload_add (CytPreload *self, const char *uri, const char *referrer)
{
  add (self, uri, referrer, 0);
}

CytPreload *
cyt_preload_new (CytLoader *loader)
{
  return g_memdup2 (&(CytPreload){ loader }, sizeof (CytPreload));
}

void
cyt_preload_free (CytPreload *self)
{
  g_queue_clear_full (&self->files, free_file);
  g_free (self);
}
