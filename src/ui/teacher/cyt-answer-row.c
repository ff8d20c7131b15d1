#include "config.h"

#include "ui/teacher/cyt-answer-row.h"

#include <glib/gi18n.h>
#include <math.h>

#include "records/cyt-gradebook.h"
#include "ui/cyt-widgets.h"

#define UNMARKED (-1)

struct _CytAnswerRow
{
  GtkListBoxRow parent_instance;

  GtkLabel *name, *total, *answer;
  GtkGrid *rubric;
  GtkEntry *boxes[CYT_N_CRITERIA];

  CytClassroom *classroom;
  CytStudent *student;
};

G_DEFINE_FINAL_TYPE (CytAnswerRow, cyt_answer_row, GTK_TYPE_LIST_BOX_ROW)

static guint leaving_signal;

static void
show_points (GtkEntry *box, int points)
{
  g_autofree char *text = points != UNMARKED ? g_strdup_printf ("%d", points) : NULL;

  gtk_entry_set_text (box, text ?: "");
}

static void
refresh (CytAnswerRow *self)
{
  const CytValue *lesson = cyt_classroom_get_lesson (self->classroom),
                 *given = cyt_student_get_mark (self->student, "rubric");
  const char *answer = cyt_value_get_string (cyt_student_get_work (self->student, "written"));
  double total = cyt_marks_get_total (lesson, self->student->fields);
  g_autofree char *figure =
    isnan (total) ? NULL : g_strdup_printf (_ ("%g of %g"), total, cyt_marks_get_out_of (lesson));
  gboolean has_words = answer != NULL && answer[0] != '\0';

  gtk_label_set_text (self->total, figure ?: _ ("Absent"));
  gtk_label_set_text (self->answer, has_words ? answer : _ ("Nothing written"));
  gtk_widget_set_visible (GTK_WIDGET (self->answer), figure != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->rubric), figure != NULL);
  cyt_widget_set_class (GTK_WIDGET (self->answer), GTK_STYLE_CLASS_DIM_LABEL, !has_words);

  /* Only what has changed on the server, which may be a key or two behind the teacher. */
  for (guint i = 0; i < CYT_N_CRITERIA; i++)
    {
      int points =
        given != NULL ? (int) cyt_value_get_int (cyt_value_get_item (given, i)) : UNMARKED;

      if (points + 1 != GPOINTER_TO_INT (g_object_get_data (G_OBJECT (self->boxes[i]), "stored")))
        show_points (self->boxes[i], points);
      g_object_set_data (G_OBJECT (self->boxes[i]), "stored", GINT_TO_POINTER (points + 1));
    }
}

/* A box must not show a mark that was not stored. */
static void
on_refused (CytAnswerRow *self)
{
  for (guint i = 0; i < CYT_N_CRITERIA; i++)
    show_points (self->boxes[i],
                 GPOINTER_TO_INT (g_object_get_data (G_OBJECT (self->boxes[i]), "stored")) - 1);
}

static void
give (CytAnswerRow *self, guint criterion, int points)
{
  show_points (self->boxes[criterion], points);
  cyt_classroom_order (self->classroom, "so{ii}", "grade", self->student->object, criterion,
                       points);
}

static gboolean
on_key (GtkEntry *box, const GdkEventKey *event, CytAnswerRow *self)
{
  int digit = g_unichar_digit_value (gdk_keyval_to_unicode (event->keyval));
  guint criterion = 0;

  while (self->boxes[criterion] != box)
    criterion++;
  if (event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))
    return GDK_EVENT_PROPAGATE;

  if (digit > cyt_rubric[criterion].out_of)
    gtk_widget_error_bell (GTK_WIDGET (box));
  else if (digit >= 0)
    {
      give (self, criterion, digit);
      if (criterion + 1 < CYT_N_CRITERIA)
        gtk_widget_grab_focus (GTK_WIDGET (self->boxes[criterion + 1]));
      else
        g_signal_emit (self, leaving_signal, 0, 1);
    }
  else if (event->keyval == GDK_KEY_BackSpace || event->keyval == GDK_KEY_Delete)
    give (self, criterion, UNMARKED);
  else if (event->keyval == GDK_KEY_Down || cyt_key_is_enter (event->keyval)
           || event->keyval == GDK_KEY_Up)
    g_signal_emit (self, leaving_signal, 0, event->keyval == GDK_KEY_Up ? -1 : 1);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
on_focus (CytAnswerRow *self)
{
  gtk_list_box_select_row (GTK_LIST_BOX (gtk_widget_get_parent (GTK_WIDGET (self))),
                           GTK_LIST_BOX_ROW (self));
  return GDK_EVENT_PROPAGATE;
}

gboolean
cyt_answer_row_begin_marking (CytAnswerRow *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self->rubric)))
    return FALSE;

  gtk_widget_grab_focus (GTK_WIDGET (self->boxes[0]));
  on_focus (self);
  return TRUE;
}

CytStudent *
cyt_answer_row_get_student (CytAnswerRow *self)
{
  return self->student;
}

static void
cyt_answer_row_finalize (GObject *object)
{
  g_object_unref (CYT_ANSWER_ROW (object)->student);
  G_OBJECT_CLASS (cyt_answer_row_parent_class)->finalize (object);
}

static void
cyt_answer_row_class_init (CytAnswerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cyt_answer_row_finalize;
  leaving_signal = g_signal_new ("leaving", CYT_TYPE_ANSWER_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_INT);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("answer-row"));
  gtk_widget_class_bind_template_child (widget_class, CytAnswerRow, name);
  gtk_widget_class_bind_template_child (widget_class, CytAnswerRow, total);
  gtk_widget_class_bind_template_child (widget_class, CytAnswerRow, answer);
  gtk_widget_class_bind_template_child (widget_class, CytAnswerRow, rubric);
}

static void
cyt_answer_row_init (CytAnswerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; i < CYT_N_CRITERIA; i++)
    {
      g_autofree char *range = g_strdup_printf ("0–%d", cyt_rubric[i].out_of);
      GtkWidget *box = g_object_new (GTK_TYPE_ENTRY, "editable", FALSE, "width-chars", 4, "xalign",
                                     0.5, "placeholder-text", range, "tooltip-text",
                                     _ (cyt_rubric[i].question), "visible", TRUE, NULL);
      GtkWidget *label =
        g_object_new (GTK_TYPE_LABEL, "label", _ (cyt_rubric[i].name), "visible", TRUE, NULL);

      cyt_widget_add_class (label, "caption");
      g_signal_connect (box, "key-press-event", G_CALLBACK (on_key), self);
      g_signal_connect_swapped (box, "focus-in-event", G_CALLBACK (on_focus), self);
      gtk_grid_attach (self->rubric, label, i, 0, 1, 1);
      gtk_grid_attach (self->rubric, box, i, 1, 1, 1);
      self->boxes[i] = GTK_ENTRY (box);
    }
}

GtkWidget *
cyt_answer_row_new (CytClassroom *classroom, CytStudent *student)
{
  CytAnswerRow *self = g_object_new (CYT_TYPE_ANSWER_ROW, NULL);

  self->classroom = classroom;
  self->student = g_object_ref (student);
  gtk_label_set_text (self->name, cyt_student_get_text (student, "name"));
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)),
                       cyt_student_get_text (student, "name"));
  for (guint i = 0; i < CYT_N_CRITERIA; i++)
    {
      g_autofree char *name =
        g_strjoin (": ", cyt_student_get_text (student, "name"), _ (cyt_rubric[i].name), NULL);

      atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self->boxes[i])), name);
    }
  g_signal_connect_object (classroom, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (classroom, "refused", G_CALLBACK (on_refused), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
