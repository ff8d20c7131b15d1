#include "ui/panels/cyt-entry-view.h"

#include "ui/cyt-widgets.h"
#include "world/panels/cyt-figure.h"

#define CYT_TYPE_FIGURE_VIEW (cyt_figure_view_get_type ())
G_DECLARE_FINAL_TYPE (CytFigureView, cyt_figure_view, CYT, FIGURE_VIEW, GtkWidget)

struct _CytFigureView
{
  GtkWidget parent_instance;
  CytCard *entry;
};

G_DEFINE_FINAL_TYPE (CytFigureView, cyt_figure_view, GTK_TYPE_WIDGET)

static GtkSizeRequestMode
cyt_figure_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
cyt_figure_view_get_preferred_height_for_width (GtkWidget *widget,
                                                int width,
                                                int *minimum,
                                                int *natural)
{
  *minimum = *natural = cyt_figure_get_height (CYT_FIGURE_VIEW (widget)->entry, width);
}

static gboolean
cyt_figure_view_draw (GtkWidget *widget, cairo_t *cr)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA ink;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &ink);
  gdk_cairo_set_source_rgba (cr, &ink);
  cyt_figure_draw (CYT_FIGURE_VIEW (widget)->entry, cr, gtk_widget_get_pango_context (widget),
                   gtk_widget_get_allocated_width (widget));
  return GDK_EVENT_PROPAGATE;
}

static void
cyt_figure_view_finalize (GObject *object)
{
  g_object_unref (CYT_FIGURE_VIEW (object)->entry);

  G_OBJECT_CLASS (cyt_figure_view_parent_class)->finalize (object);
}

static void
cyt_figure_view_class_init (CytFigureViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cyt_figure_view_finalize;
  widget_class->get_request_mode = cyt_figure_view_get_request_mode;
  widget_class->get_preferred_height_for_width = cyt_figure_view_get_preferred_height_for_width;
  widget_class->draw = cyt_figure_view_draw;
  gtk_widget_class_set_accessible_role (widget_class, ATK_ROLE_IMAGE);
}

static void
cyt_figure_view_init (CytFigureView *self)
{
  gtk_widget_set_has_window (GTK_WIDGET (self), FALSE);
}

static GtkWidget *
create_figure (CytCard *entry)
{
  CytFigureView *figure = g_object_new (CYT_TYPE_FIGURE_VIEW, "margin-top", 4, NULL);
  g_autofree char *words = cyt_figure_describe (entry);

  figure->entry = g_object_ref (entry);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (figure)), words ?: entry->title);
  return GTK_WIDGET (figure);
}

GtkWidget *
cyt_entry_view_new (CytCard *entry)
{
  g_autofree char *when = cyt_card_format_time (entry);
  const char *conditions = cyt_value_lookup_string (entry->fields, "conditions") ?: "";
  GtkWidget *date = cyt_caption_new (when), *text = cyt_label_new (entry->text, NULL);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 2, "column-spacing", 6, NULL);

  g_object_set (date, "wrap", FALSE, "hexpand", FALSE, "valign", GTK_ALIGN_START, NULL);
  g_object_set (text, "selectable", TRUE, "can-focus", FALSE, NULL);
  gtk_grid_attach (grid, cyt_label_new (entry->title, "heading"), 0, 0, 1, 1);
  gtk_grid_attach (grid, date, 1, 0, 1, 1);
  if (conditions[0] != '\0')
    gtk_grid_attach (grid, cyt_caption_new (conditions), 0, 1, 2, 1);
  gtk_grid_attach (grid, text, 0, 2, 2, 1);
  if (cyt_figure_get_height (entry, 1) > 0)
    gtk_grid_attach (grid, create_figure (entry), 0, 3, 2, 1);
  gtk_widget_show_all (GTK_WIDGET (grid));
  return GTK_WIDGET (grid);
}
