#include "ui/panels/cyt-directive-window.h"

#include "ui/cyt-widgets.h"
#include "ui/travel/cyt-attachment-view.h"

struct _CytDirectiveWindow
{
  GtkBox parent_instance;

  GtkLabel *title, *body;
  GtkWidget *choices;

  CytSession *session;
  CytCard *card;
};

G_DEFINE_FINAL_TYPE (CytDirectiveWindow, cyt_directive_window, GTK_TYPE_BOX)

static void
on_close (CytDirectiveWindow *self)
{
  g_autoptr (CytCard) card = g_object_ref (self->card);

  cyt_session_close_window (self->session, card->id);
}

static void
on_choice (CytDirectiveWindow *self, GtkWidget *button)
{
  g_autoptr (CytCard) card = g_object_ref (self->card);
  int position;

  gtk_container_child_get (GTK_CONTAINER (self->choices), button, "position", &position, NULL);
  cyt_session_choose (self->session, card, position);
}

static void
cyt_directive_window_finalize (GObject *object)
{
  g_clear_object (&CYT_DIRECTIVE_WINDOW (object)->card);

  G_OBJECT_CLASS (cyt_directive_window_parent_class)->finalize (object);
}

static void
cyt_directive_window_class_init (CytDirectiveWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cyt_directive_window_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("directive-window"));
  gtk_widget_class_bind_template_child (widget_class, CytDirectiveWindow, title);
  gtk_widget_class_bind_template_child (widget_class, CytDirectiveWindow, body);
  gtk_widget_class_bind_template_child (widget_class, CytDirectiveWindow, choices);
  gtk_widget_class_bind_template_callback (widget_class, on_close);
}

static void
cyt_directive_window_init (CytDirectiveWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

CytDirectiveWindow *
cyt_directive_window_new (CytSession *session, CytCard *card)
{
  CytDirectiveWindow *self = g_object_new (CYT_TYPE_DIRECTIVE_WINDOW, NULL);

  self->session = session;
  self->card = g_object_ref (card);
  gtk_label_set_text (self->title, card->title);
  cyt_label_show_text (self->body, card->text);
  if (card->attachment != NULL)
    gtk_container_add (GTK_CONTAINER (self),
                       cyt_attachment_view_new (card->attachment, cyt_session_get_space (session)));

  for (guint i = 0; i < cyt_value_get_length (card->commands); i++)
    {
      GtkWidget *button = gtk_button_new ();

      gtk_container_add (GTK_CONTAINER (button),
                         cyt_label_new (cyt_value_get_string (cyt_value_get_item (
                                          cyt_value_get_item (card->commands, i), 0)),
                                        NULL));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_choice), self);
      gtk_container_add (GTK_CONTAINER (self->choices), button);
      gtk_widget_show_all (self->choices);
    }
  return self;
}

void
cyt_directive_window_focus_choices (CytDirectiveWindow *self)
{
  gtk_widget_child_focus (self->choices, GTK_DIR_TAB_FORWARD);
}
