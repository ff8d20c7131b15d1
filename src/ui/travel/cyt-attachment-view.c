#include "config.h"

#include "ui/travel/cyt-attachment-view.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-settings.h"
#include "wire/cyt-program.h"
#include "world/media/cyt-media-process.h"

#define PICTURE_WIDTH 420
#define PICTURE_HEIGHT 340

struct _CytAttachmentView
{
  GtkBox parent_instance;

  CytAttachment *attachment;
  CytSpace *space;
  CytMedia *sound; /* nullable */
  GCancellable *cancellable;
  GtkLabel *outcome;
};

G_DEFINE_FINAL_TYPE (CytAttachmentView, cyt_attachment_view, GTK_TYPE_BOX)

/* Sound */

static void
play (CytAttachmentView *self)
{
  cyt_mixer_play (cyt_space_get_mixer (self->space), self->sound);
}

static void
decode_in_thread (GTask *task, gpointer attachment, gpointer unused, GCancellable *cancellable)
{
  GError *error = NULL;
  CytMedia *sound = cyt_media_decode (CYT_ATTACHMENT (attachment)->bytes, &error);

  if (sound != NULL)
    g_task_return_pointer (task, sound, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
on_decoded (GObject *attachment, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  CytMedia *sound = g_task_propagate_pointer (G_TASK (result), &error);
  CytAttachmentView *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_autofree char *failure =
    sound == NULL ? g_strdup_printf (_ ("It cannot be played: %s"), error->message) : NULL;

  cyt_label_show_text (self->outcome, failure ?: "");
  self->sound = sound;
  play (self);
}

/* Saving and opening */

static void
show_outcome (CytAttachmentView *self, GFile *saved, const GError *error)
{
  g_autofree char *path = error == NULL ? g_file_get_parse_name (saved) : NULL;
  g_autofree char *text =
    error == NULL ? g_strdup_printf (_ ("Saved as %s"), path) : g_strdup (error->message);

  cyt_label_show_text (self->outcome, text);
}

static void
on_written (GObject *file, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;

  g_file_replace_contents_finish (G_FILE (file), result, NULL, &error);
  if (!g_cancellable_is_cancelled (CYT_ATTACHMENT_VIEW (self)->cancellable))
    show_outcome (self, G_FILE (file), error);
  g_object_unref (self);
}

/* As a new file, since one that it replaces may have been executable. */
static void
on_destination_chosen (GtkWidget *self, GFile *file, gpointer unused)
{
  g_file_replace_contents_bytes_async (file, CYT_ATTACHMENT_VIEW (self)->attachment->bytes, NULL,
                                       FALSE, G_FILE_CREATE_REPLACE_DESTINATION, NULL, on_written,
                                       g_object_ref (self));
}

static void
on_save_clicked (CytAttachmentView *self)
{
  cyt_choose_file (GTK_WIDGET (self), _ ("Save the File"), GTK_FILE_CHOOSER_ACTION_SAVE,
                   self->attachment->name, on_destination_chosen, NULL);
}

static void
delete_copy (gpointer file, GObject *space)
{
  g_file_delete (file, NULL, NULL);
  g_object_unref (file);
}

static void
on_open_clicked (CytAttachmentView *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "cytosol", "opened", NULL);
  g_autoptr (GFile) file = cyt_attachment_save_in (self->attachment, folder, &error);
  g_autofree char *uri = file != NULL ? g_file_get_uri (file) : NULL;

  /* It goes when the student leaves, for the laptop may be shared. */
  if (file != NULL)
    g_object_weak_ref (G_OBJECT (self->space), delete_copy, g_object_ref (file));
  if (uri == NULL
      || !gtk_show_uri_on_window (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))), uri,
                                  GDK_CURRENT_TIME, &error))
    show_outcome (self, NULL, error);
}

static void
download (CytAttachmentView *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *fallback = g_build_filename (g_get_home_dir (), "Downloads", NULL);
  const char *folder = g_get_user_special_dir (G_USER_DIRECTORY_DOWNLOAD);
  g_autoptr (GFile) file = cyt_attachment_save_in (
    self->attachment, folder == NULL || g_str_equal (folder, g_get_home_dir ()) ? fallback : folder,
    &error);

  show_outcome (self, file, error);
}

/* The widget */

static void
add_picture (CytAttachmentView *self)
{
  const GdkPixbuf *picture = self->attachment->picture;
  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  double scale = MIN (MIN ((double) PICTURE_WIDTH / width, (double) PICTURE_HEIGHT / height), 1);
  g_autoptr (GdkPixbuf) fitted = gdk_pixbuf_scale_simple (
    picture, MAX (width * scale, 1), MAX (height * scale, 1), GDK_INTERP_BILINEAR);
  GtkWidget *image = gtk_image_new_from_pixbuf (fitted);

  atk_object_set_name (gtk_widget_get_accessible (image), self->attachment->name);
  gtk_container_add (GTK_CONTAINER (self), image);
}

static void
add_button (CytAttachmentView *self,
            GtkWidget *bar,
            const char *label,
            void (*handler) (CytAttachmentView *self))
{
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, NULL);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (handler), self);
  gtk_container_add (GTK_CONTAINER (bar), button);
}

static void
cyt_attachment_view_destroy (GtkWidget *widget)
{
  CytAttachmentView *self = CYT_ATTACHMENT_VIEW (widget);

  g_cancellable_cancel (self->cancellable);
  if (self->sound != NULL)
    cyt_mixer_play (cyt_space_get_mixer (self->space), NULL);
  g_clear_object (&self->sound);
  g_clear_object (&self->space);

  GTK_WIDGET_CLASS (cyt_attachment_view_parent_class)->destroy (widget);
}

static void
cyt_attachment_view_finalize (GObject *object)
{
  g_object_unref (CYT_ATTACHMENT_VIEW (object)->attachment);
  g_object_unref (CYT_ATTACHMENT_VIEW (object)->cancellable);

  G_OBJECT_CLASS (cyt_attachment_view_parent_class)->finalize (object);
}

static void
cyt_attachment_view_class_init (CytAttachmentViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_attachment_view_finalize;
  GTK_WIDGET_CLASS (klass)->destroy = cyt_attachment_view_destroy;
}

static void
cyt_attachment_view_init (CytAttachmentView *self)
{
  self->cancellable = g_cancellable_new ();
}

GtkWidget *
cyt_attachment_view_new (CytAttachment *attachment, CytSpace *space)
{
  CytAttachmentView *self =
    g_object_new (CYT_TYPE_ATTACHMENT_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 8,
                  "margin-top", 4, "margin-end", 10, NULL);
  g_autofree char *description = cyt_attachment_describe (attachment);
  g_autofree char *preference = g_settings_get_string (cyt_settings_get (), "other-files");
  gboolean is_other =
    attachment->kind == CYT_ATTACHMENT_DOCUMENT || attachment->kind == CYT_ATTACHMENT_OTHER;
  gboolean is_ignored = is_other && g_str_equal (preference, "ignore"),
           is_saved = is_other && g_str_equal (preference, "save") && !cyt_program_is_sandboxed ();
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->attachment = g_object_ref (attachment);
  self->space = g_object_ref (space);
  self->outcome = GTK_LABEL (cyt_label_new ("", NULL));

  if (attachment->picture != NULL)
    add_picture (self);
  gtk_box_pack_start (GTK_BOX (bar), cyt_caption_new (description), TRUE, TRUE, 0);
  if (attachment->kind == CYT_ATTACHMENT_SOUND)
    add_button (self, bar, _ ("Play Again"), play);
  if (attachment->kind == CYT_ATTACHMENT_DOCUMENT && !is_ignored)
    add_button (self, bar, _ ("Open"), on_open_clicked);
  if (!is_ignored && !is_saved)
    add_button (self, bar, _ ("Save…"), on_save_clicked);
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (self->outcome));
  gtk_container_add (GTK_CONTAINER (self), bar);
  gtk_widget_show_all (GTK_WIDGET (self));

  cyt_label_show_text (
    self->outcome,
    is_ignored ? _ ("Your preferences say to ignore files that Cytosol cannot show.")
    : attachment->kind == CYT_ATTACHMENT_DOCUMENT
      ? _ ("Cytosol cannot show this file. Open it with another app, or save it?")
    : is_other
      ? _ ("Cytosol does not open this kind of file. Save it only if you trust where it came from.")
      : "");
  if (is_saved)
    download (self);
  if (attachment->kind == CYT_ATTACHMENT_SOUND)
    {
      g_autoptr (GTask) task = g_task_new (attachment, self->cancellable, on_decoded, self);

      g_task_run_in_thread (task, decode_in_thread);
    }
  return GTK_WIDGET (self);
}
