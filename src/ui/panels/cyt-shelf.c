#include "ui/panels/cyt-shelf.h"

#include "ui/cyt-widgets.h"
#include "world/panels/cyt-items.h"

struct _CytShelf
{
  GtkBox parent_instance;

  GtkListBox *titles;
  GtkScrolledWindow *scroller;
  GtkContainer *page;
};

G_DEFINE_FINAL_TYPE (CytShelf, cyt_shelf, GTK_TYPE_BOX)

static const CytCard *
get_page (GtkListBoxRow *row)
{
  return row != NULL ? g_object_get_data (G_OBJECT (row), "page") : NULL;
}

static void
on_selected (CytShelf *self, GtkListBoxRow *row)
{
  const CytCard *page = get_page (row);
  const char *term, *meaning;

  if (gtk_widget_in_destruction (GTK_WIDGET (self)))
    return;
  cyt_container_empty (self->page);
  if (page == NULL)
    return;

  gtk_container_add (self->page, cyt_label_new (page->text, NULL));
  for (guint i = 0; cyt_value_unpack (
         cyt_value_get_item (cyt_value_lookup (page->fields, "terms"), i), "ss", &term, &meaning);
       i++)
    {
      GtkWidget *heading = cyt_label_new (term, "heading");

      gtk_widget_set_margin_top (heading, 10);
      gtk_container_add (self->page, heading);
      gtk_container_add (self->page, cyt_label_new (meaning, NULL));
    }
  cyt_container_name_by_content (GTK_WIDGET (self->scroller));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static GtkWidget *
create_title (gpointer page, gpointer unused)
{
  GtkWidget *row = g_object_new (
    GTK_TYPE_LIST_BOX_ROW, "visible", TRUE, "child",
    cyt_row_new ("accessories-dictionary-symbolic", CYT_CARD (page)->title, NULL), NULL);

  cyt_container_name_by_content (row);
  g_object_set_data_full (G_OBJECT (row), "page", g_object_ref (page), g_object_unref);
  return row;
}

static void
keep_one_open (CytShelf *self)
{
  if (gtk_list_box_get_selected_row (self->titles) == NULL)
    gtk_list_box_select_row (self->titles, gtk_list_box_get_row_at_index (self->titles, 0));
}

void
cyt_shelf_set_pages (CytShelf *self, GListModel *pages)
{
  gtk_list_box_bind_model (self->titles, pages, create_title, NULL, NULL);
  keep_one_open (self);
  if (pages != NULL)
    g_signal_connect_object (pages, "items-changed", G_CALLBACK (keep_one_open), self,
                             G_CONNECT_SWAPPED);
}

void
cyt_shelf_open (CytShelf *self, const char *id)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->titles, i)) != NULL; i++)
    if (g_str_equal (get_page (row)->id, id))
      gtk_list_box_select_row (self->titles, row);
}

static void
cyt_shelf_class_init (CytShelfClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("shelf"));
  gtk_widget_class_bind_template_child (widget_class, CytShelf, titles);
  gtk_widget_class_bind_template_child (widget_class, CytShelf, scroller);
  gtk_widget_class_bind_template_child (widget_class, CytShelf, page);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
}

static void
cyt_shelf_init (CytShelf *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
