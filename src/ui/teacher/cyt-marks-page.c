#include "config.h"

#include "ui/teacher/cyt-marks-page.h"

#include <glib/gi18n.h>
#include <math.h>

#include "records/cyt-gradebook.h"
#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-rows.h"
#include "ui/teacher/cyt-answer-row.h"
#include "ui/teacher/cyt-class-chart.h"
#include "ui/teacher/cyt-score-sheet.h"
#include "world/class/cyt-book-export.h"

struct _CytMarksPage
{
  GtkBox parent_instance;

  GtkLabel *prompt, *tally, *report, *whose;
  GtkScrolledWindow *scroller;
  GtkListBox *answers, *evidence;
  GtkBox *scores_box, *chart_box;
  GtkWidget *export_button;

  CytClassroom *classroom;
  GCancellable *cancellable;
  gconstpointer chosen_row; /* only to compare */
  char *lesson_id;          /* whose scores are shown */
};

G_DEFINE_FINAL_TYPE (CytMarksPage, cyt_marks_page, GTK_TYPE_BOX)

/* The chosen student */

static GtkWidget *
create_entry (gpointer entry, gpointer student)
{
  const char *id = ((CytCard *) entry)->id,
             *prefix = cyt_value_get_string (cyt_student_get_work (student, "entry_prefix"));
  /* Their own notes and snapshots, and this go at this lesson. */
  gboolean is_wanted = id[strspn (id, "0123456789")] == '\0'
                       || cyt_value_lookup (((CytCard *) entry)->fields, "image") != NULL
                       || (prefix != NULL && g_str_has_prefix (id, prefix));

  /* A list shows each row that its model gives it, so the others are rows of no height. */
  return is_wanted ? cyt_entry_row_new (entry, NULL)
                   : g_object_new (GTK_TYPE_LIST_BOX_ROW, "child",
                                   gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), "activatable", FALSE,
                                   "can-focus", FALSE, "name", "other-work", NULL);
}

static void
show_chosen (CytMarksPage *self)
{
  GtkListBoxRow *row =
    self->classroom != NULL ? gtk_list_box_get_selected_row (self->answers) : NULL;
  CytStudent *student = row != NULL ? cyt_answer_row_get_student (CYT_ANSWER_ROW (row)) : NULL;

  if (self->classroom == NULL)
    return;

  gtk_label_set_text (self->whose, student != NULL ? cyt_student_get_text (student, "name") : "");
  gtk_list_box_bind_model (self->evidence, NULL, NULL, NULL, NULL);
  cyt_container_empty (GTK_CONTAINER (self->scores_box));
  if (student == NULL)
    return;

  GListStore *entries = cyt_panels_get (student->book, CYT_PANEL_LAB_BOOK);

  cyt_student_fetch_book (student);
  gtk_list_box_bind_model (self->evidence, G_LIST_MODEL (entries), create_entry,
                           g_object_ref (student), g_object_unref);

  gtk_container_add (GTK_CONTAINER (self->scores_box),
                     cyt_score_sheet_new (self->classroom, student));
}

/* The list says so again whenever the focus passes, and a half-typed score must outlast that. */
static void
on_row_selected (CytMarksPage *self, GtkListBoxRow *row)
{
  if (row == self->chosen_row)
    return;
  self->chosen_row = row;
  show_chosen (self);
}

static void
on_details_changed (GtkWidget *whose, GParamSpec *property, GtkStack *details)
{
  gtk_widget_set_visible (whose,
                          g_strcmp0 (gtk_stack_get_visible_child_name (details), "chart") != 0);
}

/* The answers */

static gboolean
begin_marking_from (CytMarksPage *self, int index, int direction)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->answers, index)) != NULL;
       index += direction)
    if (cyt_answer_row_begin_marking (CYT_ANSWER_ROW (row)))
      return TRUE;
  return FALSE;
}

/* After the last, another digit must not overwrite what has just been given. */
static void
on_leaving (GtkListBoxRow *row, int direction, CytMarksPage *self)
{
  if (!begin_marking_from (self, gtk_list_box_row_get_index (row) + direction, direction)
      && direction > 0)
    gtk_widget_grab_focus (self->export_button);
}

/* Tab leaves the list. Were it to go through every row, it would choose each student in turn, and
 * only the last one's evidence and scores could be reached. */
static gboolean
on_answers_focus (GtkWidget *list, GtkDirectionType direction)
{
  GtkWidget *row = gtk_container_get_focus_child (GTK_CONTAINER (list));

  if (row == NULL || (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD))
    return FALSE;
  g_signal_stop_emission_by_name (list, "focus");
  return gtk_widget_child_focus (row, direction);
}

static GtkWidget *
create_answer (gpointer student, gpointer user_data)
{
  GtkWidget *row = cyt_answer_row_new (((CytMarksPage *) user_data)->classroom, student);

  g_signal_connect (row, "leaving", G_CALLBACK (on_leaving), user_data);
  return row;
}

static gboolean
needs_marking (const CytValue *lesson, const CytStudent *student)
{
  return !isnan (cyt_marks_get_total (lesson, student->fields))
         && isnan (cyt_marks_get_written (lesson, student->fields));
}

void
cyt_marks_page_begin (CytMarksPage *self)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (self->classroom);
  guint first = 0;

  while (first < students->len
         && !needs_marking (cyt_classroom_get_lesson (self->classroom), students->pdata[first]))
    first++;
  gtk_list_box_unselect_all (self->answers);
  begin_marking_from (self, first < students->len ? first : 0, 1);
}

static void
refresh (CytMarksPage *self)
{
  const CytValue *lesson = cyt_classroom_get_lesson (self->classroom);
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (self->classroom);
  guint left = 0;

  for (guint i = 0; i < students->len; i++)
    left += needs_marking (lesson, students->pdata[i]);

  g_autofree char *tally = g_strdup_printf (_ ("Left to mark: %u"), left);

  gtk_label_set_text (self->tally, tally);
  gtk_label_set_text (self->prompt, lesson != NULL
                                      ? cyt_value_lookup_string (lesson, "prompt")
                                      : _ ("Choose a lesson, under Students, to see its marks."));
  gtk_widget_set_sensitive (self->export_button, lesson != NULL);
  if (g_strcmp0 (self->lesson_id, cyt_classroom_get_text (self->classroom, "lesson")) != 0)
    {
      g_free (self->lesson_id);
      self->lesson_id = g_strdup (cyt_classroom_get_text (self->classroom, "lesson"));
      show_chosen (self);
    }
}

/* Exporting */

static void
report (CytMarksPage *self, GFile *file, const GError *error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autofree char *text = error != NULL
                            ? g_strdup_printf (_ ("Nothing more was saved. %s"), error->message)
                            : g_strdup_printf (_ ("Saved as %s"), name);

  cyt_widget_set_class (GTK_WIDGET (self->report), "failure", error != NULL);
  cyt_label_show_text (self->report, text);
}

static void
save_marks (GtkWidget *page, GFile *file, gpointer form)
{
  CytMarksPage *self = CYT_MARKS_PAGE (page);
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (self->classroom);
  g_autoptr (GError) error = NULL;
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < students->len; i++)
    g_ptr_array_add (rows, cyt_value_ref (((CytStudent *) students->pdata[i])->fields));

  g_autoptr (CytValue) lessons = cyt_value_pack ("v", cyt_classroom_get_lesson (self->classroom)),
                       roll = cyt_value_pack ("V", cyt_value_new_list_take (rows));
  g_autofree char *csv = cyt_gradebook_write (GPOINTER_TO_INT (form), lessons, roll);
  /* Excel takes a file for UTF-8 only if it begins so. */
  g_autoptr (GString) text = g_string_prepend (
    g_string_new (csv), GPOINTER_TO_INT (form) == CYT_GRADEBOOK_PLAIN ? "\xEF\xBB\xBF" : "");

  g_file_replace_contents (file, text->str, text->len, NULL, FALSE,
                           G_FILE_CREATE_PRIVATE | G_FILE_CREATE_REPLACE_DESTINATION, NULL, NULL,
                           &error);
  report (self, file, error);
}

static void
export_marks (GSimpleAction *action, GVariant *form, gpointer self)
{
  const char *const names[] = { [CYT_GRADEBOOK_PLAIN] = _ ("Marks.csv"),
                                [CYT_GRADEBOOK_CANVAS] = _ ("Marks for Canvas.csv"),
                                [CYT_GRADEBOOK_MOODLE] = _ ("Marks for Moodle.csv") };
  guint index = MIN ((guint) g_variant_get_int32 (form), G_N_ELEMENTS (names) - 1);

  cyt_choose_file (self, _ ("Export the Marks"), GTK_FILE_CHOOSER_ACTION_SAVE, names[index],
                   save_marks, GINT_TO_POINTER (index));
}

static void
on_books_saved (GObject *folder, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;

  if (cyt_book_export_all_finish (result, &error)
      || !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    report (self, G_FILE (folder), error);
}

static void
save_books (GtkWidget *page, GFile *folder, gpointer unused)
{
  CytMarksPage *self = CYT_MARKS_PAGE (page);
  g_autoptr (GtkPaperSize) paper = gtk_paper_size_new (NULL);

  cyt_label_show_text (self->report, _ ("Saving the lab books…"));
  cyt_book_export_all_async (
    self->classroom, folder, gtk_paper_size_get_width (paper, GTK_UNIT_POINTS),
    gtk_paper_size_get_height (paper, GTK_UNIT_POINTS), self->cancellable, on_books_saved, self);
}

static void
export_books (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cyt_choose_file (self, _ ("Choose a Folder for the Lab Books"),
                   GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, save_books, NULL);
}

/* The object */

static void
cyt_marks_page_destroy (GtkWidget *widget)
{
  CytMarksPage *self = CYT_MARKS_PAGE (widget);

  self->classroom = NULL;
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->lesson_id, g_free);

  GTK_WIDGET_CLASS (cyt_marks_page_parent_class)->destroy (widget);
}

static void
cyt_marks_page_class_init (CytMarksPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = cyt_marks_page_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("marks-page"));
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, prompt);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, tally);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, report);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, whose);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, answers);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, evidence);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, scores_box);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, chart_box);
  gtk_widget_class_bind_template_child (widget_class, CytMarksPage, export_button);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_details_changed);
}

static void
cyt_marks_page_init (CytMarksPage *self)
{
  static const GActionEntry entries[] = { { "export", export_marks, "i" },
                                          { "books", export_books } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "marks", G_ACTION_GROUP (actions));
  g_signal_connect (self->answers, "focus", G_CALLBACK (on_answers_focus), NULL);
  gtk_container_set_focus_vadjustment (GTK_CONTAINER (self->answers),
                                       gtk_scrolled_window_get_vadjustment (self->scroller));
}

GtkWidget *
cyt_marks_page_new (CytClassroom *classroom)
{
  CytMarksPage *self = g_object_new (CYT_TYPE_MARKS_PAGE, NULL);

  self->classroom = classroom;
  gtk_list_box_bind_model (self->answers, cyt_classroom_get_students (classroom), create_answer,
                           self, NULL);
  gtk_container_add (GTK_CONTAINER (self->chart_box),
                     cyt_class_chart_new (classroom, CYT_CHART_MARKS));
  g_signal_connect_object (classroom, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
