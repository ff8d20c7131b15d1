#include "config.h"

#include "ui/panels/cyt-book-output.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "world/panels/cyt-book-pages.h"

static GtkWindow *
get_window (GtkLabel *label)
{
  return GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (label)));
}

/* Takes the reference to @label. */
static void
report (GtkLabel *label, const char *what, const GError *error)
{
  g_autofree char *text = error != NULL ? g_strconcat (what, " ", error->message, NULL) : NULL;

  if (gtk_widget_get_parent (GTK_WIDGET (label)) != NULL)
    cyt_label_show_text (label, text);
  g_object_unref (label);
}

/* Printing */

static void
on_begin_print (GtkPrintOperation *operation, GtkPrintContext *context, CytBookPages *pages)
{
  gtk_print_operation_set_n_pages (
    operation, cyt_book_pages_lay_out (pages, gtk_print_context_get_width (context),
                                       gtk_print_context_get_height (context)));
}

static void
on_draw_page (GtkPrintOperation *operation, GtkPrintContext *context, int page, CytBookPages *pages)
{
  cyt_book_pages_draw (pages, gtk_print_context_get_cairo_context (context), page);
}

void
cyt_book_print (CytSession *session, GtkLabel *failure)
{
  g_autoptr (GtkPrintOperation) operation =
    g_object_new (GTK_TYPE_PRINT_OPERATION, "job-name", _ ("Lab book"), "unit", GTK_UNIT_POINTS,
                  "use-full-page", TRUE, "embed-page-setup", TRUE, NULL);
  CytBookPages *pages = cyt_book_pages_new (session);
  g_autoptr (GError) error = NULL;

  g_object_set_data_full (G_OBJECT (operation), "pages", pages,
                          (GDestroyNotify) cyt_book_pages_free);
  g_signal_connect (operation, "begin-print", G_CALLBACK (on_begin_print), pages);
  g_signal_connect (operation, "draw-page", G_CALLBACK (on_draw_page), pages);
  gtk_print_operation_run (operation, GTK_PRINT_OPERATION_ACTION_PRINT_DIALOG,
                           get_window (g_object_ref (failure)), &error);
  report (failure, _ ("The lab book was not printed."), error);
}

/* PDF */

static void
on_exported (GObject *source, GAsyncResult *result, gpointer failure)
{
  g_autoptr (GError) error = NULL;

  cyt_book_pages_export_finish (result, &error);
  report (failure, _ ("The PDF was not saved."), error);
  g_application_release (g_application_get_default ());
}

static void
on_file_chosen (GtkWidget *failure, GFile *file, gpointer session)
{
  g_autoptr (GtkPaperSize) paper = gtk_paper_size_new (NULL);

  g_application_hold (g_application_get_default ());
  cyt_book_pages_export_async (
    cyt_book_pages_new (session), file, gtk_paper_size_get_width (paper, GTK_UNIT_POINTS),
    gtk_paper_size_get_height (paper, GTK_UNIT_POINTS), on_exported, g_object_ref (failure));
}

void
cyt_book_export (CytSession *session, GtkLabel *failure)
{
  GtkFileChooser *chooser =
    cyt_choose_file (GTK_WIDGET (failure), _ ("Save the Lab Book"), GTK_FILE_CHOOSER_ACTION_SAVE,
                     _ ("Lab book.pdf"), on_file_chosen, session);

  /* The window may let go of it meanwhile. */
  g_object_set_data_full (G_OBJECT (chooser), "session", g_object_ref (session), g_object_unref);
}
