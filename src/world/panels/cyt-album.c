#include "config.h"

#include "world/panels/cyt-album.h"

#include <cairo.h>
#include <glib/gi18n-lib.h>

#include "world/space/cyt-decode-image.h"

#define MAX_SIDE 800
#define MAX_FILE_SIZE ((gsize) 4 * 1024 * 1024)

struct _CytAlbum
{
  GObject parent_instance;

  CytSession *session;
  CytPanels *panels;
  GCancellable *cancellable;
  char *address;
  guint n_jobs;
};

G_DEFINE_FINAL_TYPE (CytAlbum, cyt_album, G_TYPE_OBJECT)

typedef struct
{
  CytAlbum *album;
  CytCard *entry; /* to be given its picture, or to hold the caption of one that is on its way */
} Job;

static Job *
start_job (CytAlbum *self, CytCard *entry)
{
  self->n_jobs++;
  return g_memdup2 (&(Job){ g_object_ref (self), g_object_ref (entry) }, sizeof (Job));
}

static void
end_job (Job *job, const char *failure, const GError *error)
{
  if (error != NULL && !g_cancellable_is_cancelled (job->album->cancellable))
    {
      g_autofree char *text = g_strdup_printf ("%s: %s", failure, error->message);

      cyt_panels_add_chat (job->album->panels, CYT_CHAT_TEXT, FALSE, "", text);
    }
  job->album->n_jobs--;
  g_object_unref (job->album);
  g_object_unref (job->entry);
  g_free (job);
}

static CytAssets *
get_assets (CytAlbum *self)
{
  return cyt_space_get_assets (cyt_session_get_space (self->session));
}

/* Fetching */

static void
decode_in_thread (GTask *task, gpointer source, gpointer bytes, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (CytImage) image = cyt_image_decode (bytes, &error);

  if (image == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  /* Ours are small enough already, so skipping pixels only bounds what another program's take. */
  int stride = (MAX (image->width, image->height) + MAX_SIDE - 1) / MAX_SIDE;
  int width = MAX (image->width / stride, 1), height = MAX (image->height / stride, 1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  guint32 *to = (guint32 *) cairo_image_surface_get_data (surface);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        const guint8 *from =
          image->pixels
          + 4 * ((gsize) (image->height - 1 - y * stride) * image->width + x * stride);

        to[y * width + x] = from[0] << 16 | from[1] << 8 | from[2];
      }
  cairo_surface_mark_dirty (surface);
  g_task_return_pointer (task, surface, (GDestroyNotify) cairo_surface_destroy);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;
  cairo_surface_t *picture = g_task_propagate_pointer (G_TASK (result), &error);

  if (picture != NULL)
    cyt_panels_illustrate (job->album->panels, job->entry, picture);
  end_job (job, _ ("A snapshot could not be shown"), error);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;
  GBytes *bytes = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);

  if (bytes == NULL)
    {
      end_job (job, _ ("A snapshot could not be shown"), error);
      return;
    }

  g_autoptr (GTask) task = g_task_new (NULL, job->album->cancellable, on_decoded, job);

  g_task_set_task_data (task, bytes, (GDestroyNotify) g_bytes_unref);
  g_task_run_in_thread (task, decode_in_thread);
}

static gboolean
lacks_picture (const CytCard *entry)
{
  return entry->picture == NULL && cyt_value_lookup_string (entry->fields, "image") != NULL;
}

static void
on_entries_changed (CytAlbum *self, guint position, guint removed, guint added, GListModel *entries)
{
  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (CytCard) entry = g_list_model_get_item (entries, i);
      const char *name = cyt_value_lookup_string (entry->fields, "image");

      if (!lacks_picture (entry) || self->address == NULL)
        continue;

      g_autofree char *escaped = g_uri_escape_string (name, NULL, FALSE);
      g_autofree char *uri = g_strconcat (self->address, escaped, NULL);

      cyt_assets_fetch_async (get_assets (self), uri, NULL, MAX_FILE_SIZE, self->cancellable,
                              on_fetched, start_job (self, entry));
    }
}

static void
fetch_missing (CytAlbum *self)
{
  GListModel *entries = G_LIST_MODEL (cyt_panels_get (self->panels, CYT_PANEL_LAB_BOOK));

  on_entries_changed (self, 0, 0, g_list_model_get_n_items (entries), entries);
}

gboolean
cyt_album_is_whole (CytAlbum *self)
{
  GListModel *entries = G_LIST_MODEL (cyt_panels_get (self->panels, CYT_PANEL_LAB_BOOK));

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (CytCard) entry = g_list_model_get_item (entries, i);

      if (lacks_picture (entry))
        return FALSE;
    }
  return TRUE;
}

/* Sending */

static void
on_posted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) answer = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);

  if (answer != NULL)
    {
      CytSession *session = job->album->session;
      g_autoptr (CytValue) arguments = cyt_value_pack (
        "Vs",
        cyt_value_new_string_len (g_bytes_get_data (answer, NULL) ?: "", g_bytes_get_size (answer)),
        job->entry->text);

      cyt_session_act (session, cyt_graph_get_player (cyt_session_get_graph (session)), "snapshot",
                       arguments);
    }
  end_job (job, _ ("The snapshot was not saved"), error);
}

void
cyt_album_add (CytAlbum *self, GdkPixbuf *picture, const char *caption)
{
  g_return_if_fail (cyt_album_is_available (self));

  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  double scale = MIN ((double) MAX_SIDE / MAX (width, height), 1);
  g_autoptr (GdkPixbuf) small = gdk_pixbuf_scale_simple (
    picture, MAX (width * scale, 1), MAX (height * scale, 1), GDK_INTERP_BILINEAR);
  g_autoptr (CytCard) entry = cyt_card_new ("", "", caption);
  g_autoptr (GError) error = NULL;
  Job *job = start_job (self, entry);
  char *jpeg;
  gsize size;

  if (!gdk_pixbuf_save_to_buffer (small, &jpeg, &size, "jpeg", &error, "quality", "88", NULL))
    {
      end_job (job, _ ("The snapshot was not saved"), error);
      return;
    }

  g_autoptr (GBytes) bytes = g_bytes_new_take (jpeg, size);

  cyt_assets_post_async (get_assets (self), self->address, bytes, self->cancellable, on_posted,
                         job);
}

/* The object */

void
cyt_album_set_address (CytAlbum *self, const char *address)
{
  g_free (self->address);
  self->address = g_strdup (address);
  fetch_missing (self);
}

const char *
cyt_album_get_address (CytAlbum *self)
{
  return self->address;
}

gboolean
cyt_album_is_available (CytAlbum *self)
{
  return self->address != NULL;
}

gboolean
cyt_album_is_busy (CytAlbum *self)
{
  return self->n_jobs > 0;
}

void
cyt_album_close (CytAlbum *self)
{
  g_cancellable_cancel (self->cancellable);
}

static void
cyt_album_finalize (GObject *object)
{
  g_object_unref (CYT_ALBUM (object)->cancellable);
  g_free (CYT_ALBUM (object)->address);

  G_OBJECT_CLASS (cyt_album_parent_class)->finalize (object);
}

static void
cyt_album_class_init (CytAlbumClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_album_finalize;
}

static void
cyt_album_init (CytAlbum *self)
{
  self->cancellable = g_cancellable_new ();
}

CytAlbum *
cyt_album_new (CytSession *session, CytPanels *panels)
{
  CytAlbum *self = g_object_new (CYT_TYPE_ALBUM, NULL);

  self->session = session;
  self->panels = panels;
  g_signal_connect_object (cyt_panels_get (panels, CYT_PANEL_LAB_BOOK), "items-changed",
                           G_CALLBACK (on_entries_changed), self, G_CONNECT_SWAPPED);
  return self;
}
