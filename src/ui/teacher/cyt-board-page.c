#include "config.h"

#include "ui/teacher/cyt-board-page.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-student-card.h"

#define CLOCK_SECONDS 10

struct _CytBoardPage
{
  GtkBox parent_instance;

  GtkLabel *attendance, *hands, *mistake;
  GtkFlowBox *cards;

  CytClassroom *classroom;
  guint clock_source;
};

G_DEFINE_FINAL_TYPE (CytBoardPage, cyt_board_page, GTK_TYPE_BOX)

static guint
count_presence (CytClassroom *classroom, const char *presence)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (classroom);
  guint count = 0;

  for (guint i = 0; i < students->len; i++)
    count += g_str_equal (cyt_student_get_text (students->pdata[i], "presence"), presence);
  return count;
}

char *
cyt_classroom_describe_attendance (CytClassroom *classroom)
{
  return g_strdup_printf (_ ("Students in: %u of %u"), count_presence (classroom, "in"),
                          g_list_model_get_n_items (cyt_classroom_get_students (classroom)));
}

char *
cyt_classroom_describe_mistake (CytClassroom *classroom)
{
  guint count;
  const char *mistake = cyt_classroom_find_commonest_mistake (classroom, &count);

  return mistake != NULL ? g_strdup_printf (ngettext ("Commonest mistake (%u student): %s",
                                                      "Commonest mistake (%u students): %s", count),
                                            count, mistake)
                         : NULL;
}

static int
compare_hands (gconstpointer a, gconstpointer b)
{
  gint64 first = cyt_student_get_number (*(CytStudent *const *) a, "hand"),
         second = cyt_student_get_number (*(CytStudent *const *) b, "hand");

  return (first > second) - (first < second);
}

/* Returns: (nullable) */
static char *
describe_hands (CytClassroom *classroom)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (classroom);
  g_autoptr (GString) names = g_string_new (NULL);

  g_ptr_array_sort (students, compare_hands);
  for (guint i = 0; i < students->len; i++)
    if (cyt_student_get_number (students->pdata[i], "hand") != 0)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              cyt_student_get_text (students->pdata[i], "name"));
  return names->len > 0 ? g_strdup_printf (_ ("Hands up, in turn: %s"), names->str) : NULL;
}

static void
refresh (CytBoardPage *self)
{
  const char *stage = cyt_classroom_get_text (self->classroom, "stage");
  g_autofree char *attendance = cyt_classroom_describe_attendance (self->classroom),
                  *hands = describe_hands (self->classroom);
  g_autofree char *mistake = cyt_classroom_describe_mistake (self->classroom);
  g_autofree char *heading =
    g_strjoin (" · ", attendance,
               g_str_equal (stage, "preparing") ? _ ("Nobody can sign in until you start the class")
               : cyt_value_get_int (cyt_classroom_get (self->classroom, "paused")) ? _ ("Paused")
               : g_str_equal (stage, "closed")
                 ? _ ("Closed")
                 : cyt_value_lookup_string (cyt_classroom_get_lesson (self->classroom), "title"),
               NULL);

  gtk_label_set_text (self->attendance, heading);
  gtk_label_set_text (self->hands, hands ?: "");
  gtk_label_set_text (self->mistake, mistake ?: _ ("No mistakes so far"));
}

static void
refresh_card (GtkWidget *child, gpointer unused)
{
  cyt_student_card_refresh (CYT_STUDENT_CARD (gtk_bin_get_child (GTK_BIN (child))));
}

static gboolean
on_clock (gpointer self)
{
  gtk_container_foreach (GTK_CONTAINER (((CytBoardPage *) self)->cards), refresh_card, NULL);
  return G_SOURCE_CONTINUE;
}

static GtkWidget *
create_card (gpointer student, gpointer classroom)
{
  return g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", cyt_student_card_new (classroom, student),
                       "can-focus", FALSE, "visible", TRUE, NULL);
}

static void
cyt_board_page_destroy (GtkWidget *widget)
{
  g_clear_handle_id (&CYT_BOARD_PAGE (widget)->clock_source, g_source_remove);
  GTK_WIDGET_CLASS (cyt_board_page_parent_class)->destroy (widget);
}

static void
cyt_board_page_class_init (CytBoardPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = cyt_board_page_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("board-page"));
  gtk_widget_class_bind_template_child (widget_class, CytBoardPage, attendance);
  gtk_widget_class_bind_template_child (widget_class, CytBoardPage, hands);
  gtk_widget_class_bind_template_child (widget_class, CytBoardPage, mistake);
  gtk_widget_class_bind_template_child (widget_class, CytBoardPage, cards);
}

static void
cyt_board_page_init (CytBoardPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
cyt_board_page_new (CytClassroom *classroom)
{
  CytBoardPage *self = g_object_new (CYT_TYPE_BOARD_PAGE, NULL);

  self->classroom = classroom;
  self->clock_source = g_timeout_add_seconds (CLOCK_SECONDS, on_clock, self);
  gtk_flow_box_bind_model (self->cards, cyt_classroom_get_students (classroom), create_card,
                           classroom, NULL);
  g_signal_connect_object (classroom, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
  return GTK_WIDGET (self);
}
