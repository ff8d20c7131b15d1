#include "config.h"

#include "ui/teacher/cyt-student-actions.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"

typedef struct
{
  GtkWidget *widget;
  CytClassroom *classroom;
  CytObjectId student;
  char *name;
} Target;

static void
free_target (gpointer target)
{
  g_free (((Target *) target)->name);
  g_free (target);
}

static void
give (GSimpleAction *action, GVariant *value, gpointer user_data)
{
  const Target *target = user_data;
  int number = value == NULL ? 0
               : g_variant_is_of_type (value, G_VARIANT_TYPE_BOOLEAN)
                 ? g_variant_get_boolean (value)
                 : g_variant_get_int32 (value);

  cyt_classroom_order (target->classroom, "soi", g_action_get_name (G_ACTION (action)),
                       target->student, number);
}

static void
on_retake_confirmed (gpointer target)
{
  cyt_classroom_order (((Target *) target)->classroom, "so", "retake",
                       ((Target *) target)->student);
}

static void
on_delete_confirmed (gpointer target)
{
  cyt_classroom_order (((Target *) target)->classroom, "so", "delete",
                       ((Target *) target)->student);
}

static void
retake (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  Target *target = user_data;
  g_autofree char *question = g_strdup_printf (_ ("Let %s begin this lesson again?"), target->name);

  cyt_confirm (
    target->widget, question,
    _ ("They get new cases, and their present marks for it are erased. Their lab book is kept."),
    _ ("_Begin Again"), on_retake_confirmed, target);
}

static void
delete_student (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  Target *target = user_data;
  g_autofree char *question = g_strdup_printf (_ ("Delete %s?"), target->name);

  cyt_confirm (
    target->widget, question,
    _ ("Their lab book, answers and marks are erased from the disk, and cannot be brought back."),
    _ ("_Delete"), on_delete_confirmed, target);
}

static void
refresh (CytStudent *student, GActionMap *actions)
{
  static const char *const switches[] = { "muted", "removed" };

  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (actions, switches[i])),
      g_variant_new_boolean (cyt_student_get_number (student, switches[i]) != 0));
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "hand")),
                               cyt_student_get_number (student, "hand") != 0);
}

void
cyt_student_actions_insert (GtkWidget *widget, CytClassroom *classroom, CytStudent *student)
{
  static const GActionEntry entries[] = {
    { "hand", give },
    { "pin", give },
    { "lighten", give },
    { "extend", give, "i" },
    { "retake", retake },
    { "delete", delete_student },
    { "muted", .state = "false", .change_state = give },
    { "removed", .state = "false", .change_state = give },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  Target *target = g_new (Target, 1);

  *target = (Target){ widget, classroom, student->object,
                      g_strdup (cyt_student_get_text (student, "name")) };
  g_object_set_data_full (G_OBJECT (actions), "target", target, free_target);
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), target);
  g_signal_connect_object (student, "changed", G_CALLBACK (refresh), actions, 0);
  refresh (student, G_ACTION_MAP (actions));
  gtk_widget_insert_action_group (widget, "student", G_ACTION_GROUP (actions));
}
