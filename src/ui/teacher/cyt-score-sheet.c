#include "config.h"

#include "ui/teacher/cyt-score-sheet.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"

enum
{
  TITLE_COLUMN,
  EARNED_COLUMN,
  OVERRIDE_COLUMN
};

struct _CytScoreSheet
{
  GtkBox parent_instance;

  GtkGrid *grid;
  GtkEntry *note;
  GtkLabel *failure;
  GtkWidget *save;

  CytClassroom *classroom;
  CytObjectId student;
  guint n_items;
};

G_DEFINE_FINAL_TYPE (CytScoreSheet, cyt_score_sheet, GTK_TYPE_BOX)

static GtkWidget *
get_cell (CytScoreSheet *self, guint item, int column)
{
  return gtk_grid_get_child_at (self->grid, column, item + 1);
}

static void
show_earned (CytStudent *student, CytScoreSheet *self)
{
  for (guint i = 0; i < self->n_items; i++)
    {
      double points, out_of;
      gboolean has_begun = cyt_value_unpack (
        cyt_value_get_item (cyt_student_get_work (student, "items"), i), "ff", &points, &out_of);
      g_autofree char *text =
        has_begun && out_of > 0 ? g_strdup_printf (_ ("%g of %g"), points, out_of) : NULL;

      gtk_label_set_text (GTK_LABEL (get_cell (self, i, EARNED_COLUMN)), text
                                                                           ?: has_begun
                                                                              ? _ ("Dropped")
                                                                              : "–");
    }
}

static void
on_edited (CytScoreSheet *self)
{
  gtk_widget_set_sensitive (self->save, TRUE);
  cyt_label_show_text (self->failure, NULL);
}

static void
on_save (CytScoreSheet *self)
{
  const CytValue *items = cyt_value_lookup (cyt_classroom_get_lesson (self->classroom), "items");
  g_autofree double *overrides = g_new (double, self->n_items);
  g_autofree char *note = g_strstrip (g_strdup (gtk_entry_get_text (self->note)));
  GtkWidget *wrong = NULL;

  for (guint i = 0; i < self->n_items && wrong == NULL; i++)
    {
      GtkWidget *box = get_cell (self, i, OVERRIDE_COLUMN);
      g_autofree char *text =
        g_strstrip (g_strdelimit (g_strdup (gtk_entry_get_text (GTK_ENTRY (box))), ",", '.'));
      char *end = text;

      overrides[i] = text[0] != '\0' ? g_ascii_strtod (text, &end) : -1;
      if (text[0] != '\0'
          && (*end != '\0'
              || !(overrides[i] >= 0
                   && overrides[i] <= cyt_value_get_float (
                        cyt_value_get_item (cyt_value_get_item (items, i), 1)))))
        wrong = box;
      else if (text[0] != '\0' && note[0] == '\0')
        wrong = GTK_WIDGET (self->note);
    }

  if (wrong != NULL)
    {
      cyt_label_show_text (self->failure,
                           wrong == GTK_WIDGET (self->note)
                             ? _ ("Write a note that says why a score was changed.")
                             : _ ("A mark must be from 0 to what that part is out of."));
      gtk_widget_grab_focus (wrong);
      return;
    }
  cyt_classroom_order (self->classroom, "so{Vs}", "override", self->student,
                       cyt_value_new_floats (overrides, self->n_items), note);
  gtk_widget_set_sensitive (self->save, FALSE);
}

static void
add_item (CytScoreSheet *self, const char *title, const CytValue *override)
{
  g_autofree char *text = override != NULL && cyt_value_get_float (override) >= 0
                            ? g_strdup_printf ("%g", cyt_value_get_float (override))
                            : NULL;
  GtkWidget *box = g_object_new (GTK_TYPE_ENTRY, "text", text ?: "", "width-chars", 5,
                                 "input-purpose", GTK_INPUT_PURPOSE_NUMBER, "visible", TRUE, NULL);
  GtkWidget *label = cyt_label_new (title, NULL);
  int row = ++self->n_items;

  atk_object_set_name (gtk_widget_get_accessible (box), title);
  g_signal_connect_swapped (box, "changed", G_CALLBACK (on_edited), self);
  g_signal_connect_swapped (box, "activate", G_CALLBACK (on_save), self);
  gtk_grid_attach (self->grid, label, TITLE_COLUMN, row, 1, 1);
  gtk_grid_attach (self->grid, g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "visible", TRUE, NULL),
                   EARNED_COLUMN, row, 1, 1);
  gtk_grid_attach (self->grid, box, OVERRIDE_COLUMN, row, 1, 1);
}

static void
cyt_score_sheet_class_init (CytScoreSheetClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("score-sheet"));
  gtk_widget_class_bind_template_child (widget_class, CytScoreSheet, grid);
  gtk_widget_class_bind_template_child (widget_class, CytScoreSheet, note);
  gtk_widget_class_bind_template_child (widget_class, CytScoreSheet, failure);
  gtk_widget_class_bind_template_child (widget_class, CytScoreSheet, save);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
}

static void
cyt_score_sheet_init (CytScoreSheet *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
cyt_score_sheet_new (CytClassroom *classroom, CytStudent *student)
{
  CytScoreSheet *self = g_object_new (CYT_TYPE_SCORE_SHEET, NULL);
  const CytValue *items = cyt_value_lookup (cyt_classroom_get_lesson (classroom), "items");
  const char *title;

  self->classroom = classroom;
  self->student = student->object;
  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (items, i), "s", &title); i++)
    add_item (self, title, cyt_value_get_item (cyt_student_get_mark (student, "overrides"), i));
  gtk_entry_set_text (self->note,
                      cyt_value_get_string (cyt_student_get_mark (student, "note")) ?: "");
  gtk_widget_set_sensitive (self->save, FALSE);
  g_signal_connect_object (student, "changed", G_CALLBACK (show_earned), self, 0);
  show_earned (student, self);
  return GTK_WIDGET (self);
}
