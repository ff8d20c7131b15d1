#include "config.h"

#include "ui/teacher/cyt-student-card.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-student-actions.h"

/* Longer than the tutor waits before it offers a hint. */
#define STUCK_MINUTES 5

struct _CytStudentCard
{
  GtkMenuButton parent_instance;

  GtkLabel *name, *whereabouts, *count, *activity;
  GtkImage *sign;
  GtkLevelBar *progress;

  CytClassroom *classroom;
  CytStudent *student;
};

G_DEFINE_FINAL_TYPE (CytStudentCard, cyt_student_card, GTK_TYPE_MENU_BUTTON)

static int
count_minutes (CytStudentCard *self, gint64 since)
{
  CytSpace *space = cyt_session_get_space (cyt_classroom_get_session (self->classroom));

  /* By the server's clock, which the space keeps. */
  return (int) ((cyt_scene_get_time (cyt_space_get_scene_now (space)) - (double) since) / 60);
}

/* Returns: whether they may need help */
static gboolean
show_activity (CytStudentCard *self, gboolean is_in, gboolean is_finished)
{
  gint64 last = cyt_value_get_int (cyt_student_get_work (self->student, "last_result")),
         extra = cyt_student_get_number (self->student, "extra_until");
  int minutes = last > 0 ? MAX (count_minutes (self, last), 0) : 0;
  g_autofree char *text =
    extra > 0 ? g_strdup_printf (_ ("Extra time: %d min left"), 1 - count_minutes (self, extra - 1))
    : is_finished  ? g_strdup (_ ("Finished"))
    : !is_in       ? NULL
    : last == 0    ? g_strdup (_ ("No result yet"))
    : minutes == 0 ? g_strdup (_ ("Result just now"))
                   : g_strdup_printf (_ ("%d min since a result"), minutes);

  gtk_label_set_text (self->activity, text ?: "");
  return is_in && !is_finished && minutes >= STUCK_MINUTES;
}

void
cyt_student_card_refresh (CytStudentCard *self)
{
  const CytStudent *student = self->student;
  const char *presence = cyt_student_get_text (student, "presence");
  gboolean is_in = g_str_equal (presence, "in"),
           is_removed = cyt_student_get_number (student, "removed") != 0;
  gboolean is_lost = g_str_equal (presence, "lost") && !is_removed,
           has_hand_up = cyt_student_get_number (student, "hand") != 0;
  guint set, done = cyt_student_count_done (student, &set);
  gboolean is_stuck = show_activity (self, is_in, set > 0 && done == set);
  g_autofree char *count = set > 0 ? g_strdup_printf ("%u/%u", done, set) : NULL;
  g_autofree char *whereabouts =
    g_strjoin (" · ",
               is_in        ? cyt_student_get_text (student, "place")
               : is_removed ? _ ("Removed")
               : is_lost    ? _ ("Connection lost")
                            : _ ("Not here"),
               cyt_student_get_number (student, "muted") ? _ ("Muted") : NULL, NULL);

  gtk_label_set_text (self->whereabouts, whereabouts);
  gtk_label_set_text (self->count, count ?: "");
  gtk_level_bar_set_max_value (self->progress, MAX (set, 1));
  gtk_level_bar_set_value (self->progress, done);
  gtk_widget_set_opacity (GTK_WIDGET (self->progress), set > 0);
  gtk_image_set_from_icon_name (self->sign,
                                has_hand_up ? "cytosol-hand-symbolic"
                                : is_lost   ? "network-offline-symbolic"
                                : is_stuck  ? "alarm-symbolic"
                                            : NULL,
                                GTK_ICON_SIZE_MENU);

  cyt_widget_set_class (GTK_WIDGET (self), "hand-up", has_hand_up);
  cyt_widget_set_class (GTK_WIDGET (self), "needs-help", !has_hand_up && (is_lost || is_stuck));
  cyt_widget_set_class (GTK_WIDGET (self), "away", !is_in && !is_lost);

  g_autofree char *spoken =
    g_strjoin (", ", whereabouts, count ?: "", gtk_label_get_text (self->activity),
               has_hand_up ? _ ("Hand up") : NULL, NULL);

  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), spoken);
}

static void
cyt_student_card_finalize (GObject *object)
{
  g_object_unref (CYT_STUDENT_CARD (object)->student);
  G_OBJECT_CLASS (cyt_student_card_parent_class)->finalize (object);
}

static void
cyt_student_card_class_init (CytStudentCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cyt_student_card_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("student-card"));
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, name);
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, whereabouts);
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, count);
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, activity);
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, sign);
  gtk_widget_class_bind_template_child (widget_class, CytStudentCard, progress);
}

static void
cyt_student_card_init (CytStudentCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_level_bar_use_one_color (self->progress);
}

GtkWidget *
cyt_student_card_new (CytClassroom *classroom, CytStudent *student)
{
  CytStudentCard *self = g_object_new (CYT_TYPE_STUDENT_CARD, NULL);

  self->classroom = classroom;
  self->student = g_object_ref (student);
  gtk_label_set_text (self->name, cyt_student_get_text (student, "name"));
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)),
                       cyt_student_get_text (student, "name"));
  cyt_student_actions_insert (GTK_WIDGET (self), classroom, student);
  g_signal_connect_object (student, "changed", G_CALLBACK (cyt_student_card_refresh), self,
                           G_CONNECT_SWAPPED);
  cyt_student_card_refresh (self);
  return GTK_WIDGET (self);
}
