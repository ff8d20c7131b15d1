#include "config.h"

#include "ui/panels/cyt-lab-book.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-rows.h"

struct _CytLabBook
{
  GtkBox parent_instance;

  GtkScrolledWindow *scroller;
  GtkListBox *entries;
  GtkTextView *editor;
  GtkWidget *add_button;
  GtkLabel *failure;

  CytSession *session;
  GCancellable *saving; /* while a note is on its way */
  gboolean is_leaving, has_warned;
};

G_DEFINE_FINAL_TYPE (CytLabBook, cyt_lab_book, GTK_TYPE_BOX)

static guint draft_settled_signal;

static char *
get_draft (CytLabBook *self)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (self->editor), "text", &text, NULL);
  return g_strstrip (text);
}

static void
update_editor (CytLabBook *self)
{
  g_autofree char *draft = get_draft (self);

  gtk_text_view_set_editable (self->editor, self->saving == NULL);
  gtk_widget_set_sensitive (self->add_button, self->saving == NULL && draft[0] != '\0');
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) id = cyt_calls_call_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  CytLabBook *self = user_data;
  gboolean was_leaving = self->is_leaving;
  g_autofree char *failure =
    error == NULL
      ? NULL
      : g_strdup_printf (
        was_leaving ? _ ("Your note was not saved. %s Copy it somewhere safe, then leave again.")
                    : _ ("Your note was not saved. %s"),
        error->message);

  g_clear_object (&self->saving);
  self->is_leaving = FALSE;
  self->has_warned = was_leaving && error != NULL;
  if (error == NULL)
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->editor), "", 0);
  cyt_label_show_text (self->failure, failure);
  update_editor (self);
  if (was_leaving)
    g_signal_emit (self, draft_settled_signal, 0, error == NULL);
}

static void
save (CytLabBook *self)
{
  g_autofree char *draft = get_draft (self);

  if (self->saving != NULL || draft[0] == '\0')
    return;

  self->saving = g_cancellable_new ();
  update_editor (self);
  cyt_session_add_note_async (self->session, draft, self->saving, on_saved, self);
}

static gboolean
on_editor_key (CytLabBook *self, GdkEventKey *event)
{
  if (!(event->state & GDK_CONTROL_MASK)
      || (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter))
    return GDK_EVENT_PROPAGATE;

  save (self);
  return GDK_EVENT_STOP;
}

void
cyt_lab_book_settle_draft (CytLabBook *self)
{
  g_autofree char *draft = get_draft (self);

  if (self->session == NULL || draft[0] == '\0' || self->has_warned || self->is_leaving)
    {
      g_signal_emit (self, draft_settled_signal, 0, TRUE);
      return;
    }
  self->is_leaving = TRUE;
  save (self);
}

void
cyt_lab_book_set_session (CytLabBook *self, CytSession *session)
{
  g_cancellable_cancel (self->saving);
  g_clear_object (&self->saving);
  self->session = session;
  self->is_leaving = self->has_warned = FALSE;

  gtk_list_box_bind_model (
    self->entries, session != NULL ? cyt_session_get_panel (session, CYT_PANEL_LAB_BOOK) : NULL,
    cyt_entry_row_new, NULL, NULL);
  cyt_label_show_text (self->failure, NULL);
  update_editor (self);
}

GtkTextView *
cyt_lab_book_get_editor (CytLabBook *self)
{
  return self->editor;
}

static void
cyt_lab_book_class_init (CytLabBookClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  draft_settled_signal = g_signal_new ("draft-settled", CYT_TYPE_LAB_BOOK, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("lab-book"));
  gtk_widget_class_bind_template_child (widget_class, CytLabBook, scroller);
  gtk_widget_class_bind_template_child (widget_class, CytLabBook, entries);
  gtk_widget_class_bind_template_child (widget_class, CytLabBook, editor);
  gtk_widget_class_bind_template_child (widget_class, CytLabBook, add_button);
  gtk_widget_class_bind_template_child (widget_class, CytLabBook, failure);
  gtk_widget_class_bind_template_callback (widget_class, save);
  gtk_widget_class_bind_template_callback (widget_class, on_editor_key);
}

static void
cyt_lab_book_init (CytLabBook *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_scrolled_window_follow_end (self->scroller);
  g_signal_connect_swapped (gtk_text_view_get_buffer (self->editor), "changed",
                            G_CALLBACK (update_editor), self);
}
