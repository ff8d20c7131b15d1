#include "config.h"

#include "ui/teacher/cyt-roster-page.h"

#include <glib/gi18n.h>
#include <string.h>

#include "records/cyt-roster.h"
#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-slips.h"
#include "ui/teacher/cyt-student-actions.h"

struct _CytRosterPage
{
  GtkBox parent_instance;

  GtkEntry *title, *id, *name;
  GtkBox *lessons;
  GtkLabel *count, *report;
  GtkListBox *students;
  GtkWidget *slips_button;
  GtkSizeGroup *ids, *pins;

  CytClassroom *classroom;
  gboolean is_refreshing, has_edited_title;
};

G_DEFINE_FINAL_TYPE (CytRosterPage, cyt_roster_page, GTK_TYPE_BOX)

/* The name and the lesson */

static void
on_title_changed (CytRosterPage *self)
{
  self->has_edited_title |= !self->is_refreshing;
  if (!self->is_refreshing && gtk_entry_get_text_length (self->title) > 0)
    cyt_classroom_order (self->classroom, "ss", "title", gtk_entry_get_text (self->title));
}

static void
on_lesson_toggled (GtkToggleButton *button, CytRosterPage *self)
{
  if (!self->is_refreshing && gtk_toggle_button_get_active (button))
    cyt_classroom_order (self->classroom, "ss", "lesson",
                         gtk_widget_get_name (GTK_WIDGET (button)));
}

static void
add_lessons (CytRosterPage *self)
{
  const CytValue *lessons = cyt_classroom_get (self->classroom, "lessons");
  /* A group always has one that is on, and at first no lesson is chosen. */
  GtkWidget *none = gtk_radio_button_new (NULL);

  gtk_widget_set_name (none, "");
  gtk_container_add (GTK_CONTAINER (self->lessons), none);
  for (guint i = 0; i < cyt_value_get_length (lessons); i++)
    {
      const CytValue *lesson = cyt_value_get_item (lessons, i);
      GtkWidget *button =
        g_object_new (GTK_TYPE_RADIO_BUTTON, "group", none, "name",
                      cyt_value_lookup_string (lesson, "id"), "visible", TRUE, NULL);

      gtk_container_add (GTK_CONTAINER (button),
                         cyt_row_new (NULL, cyt_value_lookup_string (lesson, "title"),
                                      cyt_value_lookup_string (lesson, "summary")));
      atk_object_set_name (gtk_widget_get_accessible (button),
                           cyt_value_lookup_string (lesson, "title") ?: "");
      g_signal_connect (button, "toggled", G_CALLBACK (on_lesson_toggled), self);
      gtk_container_add (GTK_CONTAINER (self->lessons), button);
    }
}

static void
refresh (CytRosterPage *self)
{
  g_autoptr (GList) buttons = gtk_container_get_children (GTK_CONTAINER (self->lessons));
  guint count = g_list_model_get_n_items (cyt_classroom_get_students (self->classroom));
  g_autofree char *heading = g_strdup_printf (ngettext ("%u student", "%u students", count), count);

  self->is_refreshing = TRUE;
  if (!gtk_widget_is_focus (GTK_WIDGET (self->title))
      || (!self->has_edited_title && gtk_entry_get_text_length (self->title) == 0))
    gtk_entry_set_text (self->title, cyt_classroom_get_text (self->classroom, "title"));
  for (const GList *link = buttons; link != NULL; link = link->next)
    if (g_str_equal (gtk_widget_get_name (link->data),
                     cyt_classroom_get_text (self->classroom, "lesson")))
      gtk_toggle_button_set_active (link->data, TRUE);
  self->is_refreshing = FALSE;

  gtk_label_set_text (self->count, heading);
  gtk_widget_set_sensitive (self->slips_button, count > 0);
}

/* Adding students */

static void
refuse (CytRosterPage *self, const char *cause)
{
  g_autofree char *text = g_strdup_printf (_ ("Nobody was added. %s"), cause);

  cyt_label_show_text (self->report, text);
}

/* Takes @roster. */
static void
enrol (CytRosterPage *self, CytValue *roster, const GError *error)
{
  if (error != NULL)
    {
      refuse (self, error->message);
      return;
    }
  cyt_label_show_text (self->report, NULL);
  cyt_classroom_enrol (self->classroom, roster);
  cyt_value_unref (roster);
}

/* To type an ID that is taken is more likely a slip than a change of name. */
static const char *
find_holder (CytRosterPage *self, const char *id)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (self->classroom);
  g_autofree char *wanted = g_utf8_casefold (id, -1);

  for (guint i = 0; i < students->len; i++)
    {
      g_autofree char *taken =
        g_utf8_casefold (cyt_student_get_text (students->pdata[i], "id"), -1);

      if (g_str_equal (taken, wanted))
        return cyt_student_get_text (students->pdata[i], "name");
    }
  return NULL;
}

static void
add_typed (gpointer user_data)
{
  CytRosterPage *self = user_data;
  g_autofree char *id = cyt_roster_tidy (gtk_entry_get_text (self->id)),
                  *name = cyt_roster_tidy (gtk_entry_get_text (self->name));

  enrol (self, cyt_value_pack ("{sss}", id, name, ""), NULL);
  gtk_entry_set_text (self->id, "");
  gtk_entry_set_text (self->name, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->id));
}

static void
on_add (CytRosterPage *self)
{
  g_autofree char *id = cyt_roster_tidy (gtk_entry_get_text (self->id)),
                  *name = cyt_roster_tidy (gtk_entry_get_text (self->name));
  g_autofree char *taken =
    find_holder (self, id) != NULL
      ? g_strdup_printf (_ ("%s already has the ID %s. Their work will be kept under the name %s."),
                         find_holder (self, id), id, name)
      : NULL;

  if (id[0] == '\0' || name[0] == '\0')
    gtk_widget_grab_focus (GTK_WIDGET (id[0] == '\0' ? self->id : self->name));
  else if (taken != NULL)
    cyt_confirm (GTK_WIDGET (self), _ ("Rename this student?"), taken, _ ("_Rename"), add_typed,
                 self);
  else
    add_typed (self);
}

static void
on_pasted (GtkClipboard *clipboard, const char *text, gpointer user_data)
{
  g_autoptr (CytRosterPage) self = user_data;
  g_autoptr (GBytes) bytes = text != NULL ? g_bytes_new_static (text, strlen (text)) : NULL;
  g_autoptr (GError) error = NULL;
  CytValue *roster =
    bytes != NULL && self->classroom != NULL ? cyt_roster_read (bytes, &error) : NULL;

  if (roster != NULL || error != NULL)
    enrol (self, roster, error);
  else if (self->classroom != NULL)
    refuse (self, _ ("First copy the IDs and names, from a spreadsheet or a list."));
}

static void
on_paste (CytRosterPage *self)
{
  gtk_clipboard_request_text (gtk_widget_get_clipboard (GTK_WIDGET (self), GDK_SELECTION_CLIPBOARD),
                              on_pasted, g_object_ref (self));
}

static void
import (GtkWidget *page, GFile *file, gpointer unused)
{
  g_autoptr (GError) error = NULL;
  CytValue *roster = cyt_roster_read_file (file, &error);

  enrol (CYT_ROSTER_PAGE (page), roster, error);
}

static void
on_import (CytRosterPage *self)
{
  cyt_choose_file (GTK_WIDGET (self), _ ("Import a List of Students"), GTK_FILE_CHOOSER_ACTION_OPEN,
                   NULL, import, NULL);
}

/* Slips */

static void
output_slips (GtkWidget *page, GFile *file, gpointer unused)
{
  CytRosterPage *self = CYT_ROSTER_PAGE (page);
  g_autoptr (GError) error = NULL;

  cyt_label_show_text (self->report, NULL);
  if (!cyt_slips_output (self->classroom, GTK_WINDOW (gtk_widget_get_toplevel (page)), file, &error)
      && self->classroom != NULL)
    cyt_label_show_text (self->report, error->message);
}

static void
on_print_slips (CytRosterPage *self)
{
  g_autoptr (GtkWidget) held = g_object_ref (GTK_WIDGET (self));

  output_slips (held, NULL, NULL);
}

static void
on_save_slips (CytRosterPage *self)
{
  cyt_choose_file (GTK_WIDGET (self), _ ("Save the Sign-in Slips"), GTK_FILE_CHOOSER_ACTION_SAVE,
                   _ ("Sign-in slips.pdf"), output_slips, NULL);
}

/* The list */

static void
show_pin (CytStudent *student, GtkLabel *label)
{
  gtk_label_set_text (label, cyt_student_get_text (student, "pin")[0] != '\0'
                               ? cyt_student_get_text (student, "pin")
                               : _ ("password"));
}

static GtkWidget *
add_cell (GtkWidget *row, const char *text, GtkSizeGroup *column)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "hexpand", column == NULL, NULL);

  if (column != NULL)
    gtk_size_group_add_widget (column, label);
  gtk_container_add (GTK_CONTAINER (row), label);
  return label;
}

static GtkWidget *
create_row (gpointer item, gpointer user_data)
{
  CytRosterPage *self = user_data;
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, NULL),
            *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18);
  GtkWidget *renew =
    g_object_new (GTK_TYPE_BUTTON, "label", _ ("New PIN"), "action-name", "student.pin", NULL);
  GtkWidget *delete = cyt_icon_button_new ("user-trash-symbolic", _ ("Delete Student"));

  add_cell (box, cyt_student_get_text (item, "name"), NULL);
  cyt_widget_add_class (add_cell (box, cyt_student_get_text (item, "id"), self->ids),
                        GTK_STYLE_CLASS_DIM_LABEL);

  GtkWidget *pin = add_cell (box, NULL, self->pins);

  cyt_widget_add_class (pin, GTK_STYLE_CLASS_MONOSPACE);
  gtk_label_set_ellipsize (GTK_LABEL (pin), PANGO_ELLIPSIZE_NONE);
  g_signal_connect_object (item, "changed", G_CALLBACK (show_pin), pin, 0);
  show_pin (item, GTK_LABEL (pin));

  gtk_actionable_set_action_name (GTK_ACTIONABLE (delete), "student.delete");
  atk_object_set_description (gtk_widget_get_accessible (renew),
                              cyt_student_get_text (item, "name"));
  atk_object_set_description (gtk_widget_get_accessible (delete),
                              cyt_student_get_text (item, "name"));
  gtk_container_add (GTK_CONTAINER (box), renew);
  gtk_container_add (GTK_CONTAINER (box), delete);
  gtk_container_add (GTK_CONTAINER (row), box);
  cyt_container_name_by_content (row);
  cyt_student_actions_insert (row, self->classroom, item);
  gtk_widget_show_all (row);
  return row;
}

static void
cyt_roster_page_destroy (GtkWidget *widget)
{
  CYT_ROSTER_PAGE (widget)->classroom = NULL;
  GTK_WIDGET_CLASS (cyt_roster_page_parent_class)->destroy (widget);
}

static void
cyt_roster_page_class_init (CytRosterPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = cyt_roster_page_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("roster-page"));
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, title);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, id);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, name);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, lessons);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, count);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, report);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, students);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, slips_button);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, ids);
  gtk_widget_class_bind_template_child (widget_class, CytRosterPage, pins);
  gtk_widget_class_bind_template_callback (widget_class, on_title_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_add);
  gtk_widget_class_bind_template_callback (widget_class, on_paste);
  gtk_widget_class_bind_template_callback (widget_class, on_import);
  gtk_widget_class_bind_template_callback (widget_class, on_print_slips);
  gtk_widget_class_bind_template_callback (widget_class, on_save_slips);
}

static void
cyt_roster_page_init (CytRosterPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
cyt_roster_page_new (CytClassroom *classroom)
{
  CytRosterPage *self = g_object_new (CYT_TYPE_ROSTER_PAGE, NULL);

  self->classroom = classroom;
  add_lessons (self);
  gtk_list_box_bind_model (self->students, cyt_classroom_get_students (classroom), create_row, self,
                           NULL);
  g_signal_connect_object (classroom, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
