#include "config.h"

#include "world/class/cyt-book-export.h"

#include <glib/gi18n-lib.h>

#include "world/panels/cyt-album.h"
#include "world/panels/cyt-book-pages.h"

#define POLL_MS 20
#define PATIENCE_SECONDS 60
/* So that a name, an ID and the ending fit in a file's name, in any script. */
#define MAX_NAME_CHARACTERS 30

typedef struct
{
  GPtrArray *students;
  guint next;
  double width, height;
  gint64 asked_at;
  CytStudent *incomplete; /* nullable: one whose book lacks a snapshot */
} Export;

static void
free_export (gpointer data)
{
  g_ptr_array_unref (((Export *) data)->students);
  g_free (data);
}

/* Returns: (transfer full): a new file, since a teacher may have marked up an earlier export */
static GFile *
choose_file (GFile *folder, const CytStudent *student)
{
  const char *name = cyt_student_get_text (student, "name"),
             *id = cyt_student_get_text (student, "id");
  g_autofree char *short_name =
    g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), MAX_NAME_CHARACTERS));
  g_autofree char *short_id =
    g_utf8_substring (id, 0, MIN (g_utf8_strlen (id, -1), MAX_NAME_CHARACTERS));
  g_autofree char *stem =
    g_strdelimit (g_strdup_printf ("%s (%s)", short_name, short_id), "/\\:*?\"<>|", '_');

  if (stem[0] == '.' || stem[0] == '-')
    stem[0] = '_';
  for (guint number = 1;; number++)
    {
      g_autofree char *whole =
        number > 1 ? g_strdup_printf ("%s %u.pdf", stem, number) : g_strconcat (stem, ".pdf", NULL);
      g_autoptr (GFile) file = g_file_get_child (folder, whole);

      if (!g_file_query_exists (file, NULL))
        return g_steal_pointer (&file);
    }
}

static void ask_for_next (GTask *task);

static void
on_written (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (cyt_book_pages_export_finish (result, &error))
    ask_for_next (task);
  else
    g_task_return_error (task, error);
}

static gboolean
write_when_ready (gpointer task)
{
  Export *export = g_task_get_task_data (task);
  CytStudent *student = export->students->pdata[export->next];

  if (g_task_return_error_if_cancelled (task))
    return G_SOURCE_REMOVE;

  if (!cyt_student_has_book (student))
    {
      if (g_get_monotonic_time () - export->asked_at < (gint64) PATIENCE_SECONDS * G_USEC_PER_SEC)
        return G_SOURCE_CONTINUE;
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                               _ ("The lab book of %s did not come from the server."),
                               cyt_student_get_text (student, "name"));
      return G_SOURCE_REMOVE;
    }

  g_autoptr (GFile) file = choose_file (g_task_get_source_object (task), student);

  if (!cyt_album_is_whole (student->album))
    export->incomplete = student;
  export->next++;
  if (g_list_model_get_n_items (G_LIST_MODEL (cyt_panels_get (student->book, CYT_PANEL_LAB_BOOK)))
      == 0)
    ask_for_next (task);
  else
    cyt_book_pages_export_async (
      cyt_book_pages_new_for (cyt_student_get_text (student, "name"), student->book), file,
      export->width, export->height, on_written, g_object_ref (task));
  return G_SOURCE_REMOVE;
}

static void
ask_for_next (GTask *task)
{
  Export *export = g_task_get_task_data (task);

  if (export->next == export->students->len)
    {
      if (export->incomplete == NULL)
        g_task_return_boolean (task, TRUE);
      else
        g_task_return_new_error (
          task, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
          _ (
            "The books were saved, but some snapshots could not be fetched, such as one of %s’s. Export them again."),
          cyt_student_get_text (export->incomplete, "name"));
      return;
    }
  cyt_student_fetch_book (export->students->pdata[export->next]);
  export->asked_at = g_get_monotonic_time ();
  g_timeout_add_full (G_PRIORITY_DEFAULT, POLL_MS, write_when_ready, g_object_ref (task),
                      g_object_unref);
}

void
cyt_book_export_all_async (CytClassroom *classroom,
                           GFile *folder,
                           double width,
                           double height,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (folder, cancellable, callback, user_data);
  Export *export = g_new (Export, 1);

  *export = (Export){ cyt_classroom_list_students (classroom), 0, width, height };
  g_task_set_task_data (task, export, free_export);
  ask_for_next (task);
}

gboolean
cyt_book_export_all_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
