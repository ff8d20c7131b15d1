#include "config.h"

#include "ui/teacher/cyt-host-page.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-saved-classes.h"

struct _CytHostPage
{
  GtkBox parent_instance;

  GtkLabel *failure;
  GtkWidget *saved_section;
  GtkListBox *classes;
  GtkEntry *title;
};

G_DEFINE_FINAL_TYPE (CytHostPage, cyt_host_page, GTK_TYPE_BOX)

static guint chosen_signal;

static void
on_class_activated (CytHostPage *self, GtkListBoxRow *row)
{
  g_autofree char *folder = g_strdup (g_object_get_data (G_OBJECT (row), "folder"));

  g_signal_emit (self, chosen_signal, 0, folder);
}

static void
on_create (CytHostPage *self)
{
  g_autofree char *title = g_strstrip (g_strdup (gtk_entry_get_text (self->title)));
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = title[0] != '\0' ? cyt_saved_class_create (title, &error) : NULL;

  if (folder == NULL)
    {
      cyt_label_show_text (self->failure,
                           error != NULL
                             ? error->message
                             : _ ("Give the class a name. Students will see it in their lists."));
      gtk_widget_grab_focus (GTK_WIDGET (self->title));
      return;
    }
  gtk_entry_set_text (self->title, "");
  g_signal_emit (self, chosen_signal, 0, folder);
}

static void
on_delete_confirmed (gpointer row)
{
  g_autoptr (GError) error = NULL;

  cyt_saved_class_delete (g_object_get_data (row, "folder"), &error);
  cyt_host_page_present (CYT_HOST_PAGE (gtk_widget_get_ancestor (row, CYT_TYPE_HOST_PAGE)),
                         error != NULL ? error->message : NULL);
}

static void
on_delete (GtkWidget *row)
{
  g_autofree char *title = cyt_saved_class_get_title (g_object_get_data (G_OBJECT (row), "folder"));
  g_autofree char *question = g_strdup_printf (_ ("Delete “%s”?"), title);

  cyt_confirm (
    row, question,
    _ (
      "Its students, lab books and marks are erased from this computer, and cannot be brought back. Export the marks first if you need them."),
    _ ("_Delete"), on_delete_confirmed, row);
}

static GtkWidget *
create_row (const char *folder)
{
  g_autofree char *title = cyt_saved_class_get_title (folder);
  GtkWidget *box = cyt_row_new ("system-users-symbolic", title, NULL),
            *delete = cyt_icon_button_new ("user-trash-symbolic", _ ("Delete Class"));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", TRUE, NULL);

  g_object_set_data_full (G_OBJECT (row), "folder", g_strdup (folder), g_free);
  atk_object_set_name (gtk_widget_get_accessible (row), title);
  g_signal_connect_swapped (delete, "clicked", G_CALLBACK (on_delete), row);
  gtk_container_add (GTK_CONTAINER (box), delete);
  return row;
}

void
cyt_host_page_present (CytHostPage *self, const char *failure)
{
  g_autoptr (GPtrArray) folders = cyt_saved_classes_list ();

  cyt_label_show_text (self->failure, failure);
  cyt_container_empty (GTK_CONTAINER (self->classes));
  for (guint i = 0; i < folders->len; i++)
    gtk_container_add (GTK_CONTAINER (self->classes), create_row (folders->pdata[i]));
  gtk_widget_set_visible (self->saved_section, folders->len > 0);
  gtk_widget_grab_focus (folders->len > 0
                           ? GTK_WIDGET (gtk_list_box_get_row_at_index (self->classes, 0))
                           : GTK_WIDGET (self->title));
}

static void
cyt_host_page_class_init (CytHostPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal = g_signal_new ("chosen", CYT_TYPE_HOST_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("host-page"));
  gtk_widget_class_bind_template_child (widget_class, CytHostPage, failure);
  gtk_widget_class_bind_template_child (widget_class, CytHostPage, saved_section);
  gtk_widget_class_bind_template_child (widget_class, CytHostPage, classes);
  gtk_widget_class_bind_template_child (widget_class, CytHostPage, title);
  gtk_widget_class_bind_template_callback (widget_class, on_class_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_create);
}

static void
cyt_host_page_init (CytHostPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
