#include "config.h"

#include "ui/teacher/cyt-projector.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-board-page.h"
#include "ui/teacher/cyt-class-chart.h"
#include "ui/teacher/cyt-slips.h"

struct _CytProjector
{
  GtkWindow parent_instance;

  GtkLabel *title, *address, *in_browser, *code, *attendance, *lesson, *mistake;
  GtkWidget *code_heading;
  GtkBox *chart_box;

  CytClassroom *classroom;
};

G_DEFINE_FINAL_TYPE (CytProjector, cyt_projector, GTK_TYPE_WINDOW)

static void
refresh (CytProjector *self)
{
  g_autofree char *address = cyt_classroom_get_address (self->classroom),
                  *code = cyt_classroom_get_code (self->classroom);
  g_autofree char *attendance = cyt_classroom_describe_attendance (self->classroom),
                  *mistake = cyt_classroom_describe_mistake (self->classroom);
  g_autofree char *web_address = cyt_classroom_get_web_address (self->classroom);
  g_autofree char *in_browser =
    web_address != NULL ? g_strdup_printf (_ ("In a browser: %s"), web_address) : NULL;
  gboolean is_preparing =
    g_str_equal (cyt_classroom_get_text (self->classroom, "stage"), "preparing");

  cyt_label_show_text (self->title, cyt_classroom_get_text (self->classroom, "title"));
  gtk_label_set_text (self->address, address);
  cyt_label_show_text (self->in_browser, in_browser);
  cyt_label_show_text (self->code, code);
  gtk_widget_set_visible (self->code_heading, code != NULL);
  gtk_label_set_text (self->attendance,
                      is_preparing ? _ ("The class has not started yet") : attendance);
  cyt_label_show_text (
    self->lesson, cyt_value_lookup_string (cyt_classroom_get_lesson (self->classroom), "title"));
  cyt_label_show_text (self->mistake, mistake);
}

static gboolean
is_full_screen (CytProjector *self)
{
  return (gdk_window_get_state (gtk_widget_get_window (GTK_WIDGET (self)))
          & GDK_WINDOW_STATE_FULLSCREEN)
         != 0;
}

static void
toggle_full_screen (CytProjector *self)
{
  (is_full_screen (self) ? gtk_window_unfullscreen : gtk_window_fullscreen) (GTK_WINDOW (self));
}

static gboolean
cyt_projector_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  CytProjector *self = CYT_PROJECTOR (widget);

  if (event->keyval == GDK_KEY_F11 || (event->keyval == GDK_KEY_Escape && is_full_screen (self)))
    toggle_full_screen (self);
  else if (event->keyval == GDK_KEY_Escape)
    gtk_window_close (GTK_WINDOW (self));
  else
    return GTK_WIDGET_CLASS (cyt_projector_parent_class)->key_press_event (widget, event);
  return GDK_EVENT_STOP;
}

static void
cyt_projector_class_init (CytProjectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->key_press_event = cyt_projector_key_press_event;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("projector"));
  gtk_widget_class_bind_template_child (widget_class, CytProjector, title);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, address);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, in_browser);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, code);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, attendance);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, lesson);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, mistake);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, code_heading);
  gtk_widget_class_bind_template_child (widget_class, CytProjector, chart_box);
  gtk_widget_class_bind_template_callback (widget_class, toggle_full_screen);
}

static void
cyt_projector_init (CytProjector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
cyt_projector_new (CytClassroom *classroom)
{
  CytProjector *self = g_object_new (CYT_TYPE_PROJECTOR, NULL);

  self->classroom = classroom;
  gtk_container_add (GTK_CONTAINER (self->chart_box),
                     cyt_class_chart_new (classroom, CYT_CHART_FINISHED));
  g_signal_connect_object (classroom, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
