#include "config.h"

#include "ui/panels/cyt-goal-bar.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-hotkeys.h"
#include "world/panels/cyt-guide.h"

struct _CytGoalBar
{
  GtkBox parent_instance;

  GtkLabel *progress, *goal, *proceed_label, *proceed_key, *home_label, *home_key;
  GtkWidget *proceed, *home;

  CytSession *session;
};

G_DEFINE_FINAL_TYPE (CytGoalBar, cyt_goal_bar, GTK_TYPE_BOX)

static char *
describe_progress (GListModel *goals)
{
  guint count = g_list_model_get_n_items (goals), done = 0;
  double points = 0, out_of = 0;

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (CytCard) goal = g_list_model_get_item (goals, i);

      done += goal->is_done;
      points += goal->points;
      out_of += goal->out_of;
    }
  return out_of > 0 ? g_strdup_printf (_ ("Goals: %u of %u done · Points: %g of %g"), done, count,
                                       points, out_of)
                    : g_strdup_printf (_ ("Goals: %u of %u done"), done, count);
}

static gboolean
is_in (CytGoalBar *self, const char *place)
{
  CytGraph *graph = cyt_session_get_graph (self->session);
  const CytStub *player = cyt_graph_lookup (graph, cyt_graph_get_player (graph));
  const CytStub *room = player != NULL ? cyt_graph_lookup (graph, player->hangs_from) : NULL;

  return room == NULL || g_str_equal (cyt_socket_get_name (room->socket), place);
}

static void
refresh (CytGoalBar *self)
{
  CytGuide *guide = cyt_session_get_guide (self->session);
  GListModel *goals = cyt_session_get_panel (self->session, CYT_PANEL_GOALS);
  const CytCard *goal = cyt_guide_get_goal (guide);
  const char *destination = cyt_guide_get_destination (guide),
             *home = cyt_session_get_offer (self->session, "home");
  g_autofree char *progress = describe_progress (goals);
  g_autofree char *use = g_strdup_printf (_ ("Use “%s”"), destination ?: "");

  gtk_label_set_text (self->progress, progress);
  gtk_label_set_text (self->goal,
                      goal != NULL ? goal->text : _ ("You have reached every goal. Well done!"));
  gtk_label_set_text (self->proceed_label, destination != NULL ? use : _ ("Show Me"));
  gtk_label_set_text (self->home_label, home ?: "");
  gtk_widget_set_visible (self->proceed,
                          destination != NULL
                            || (goal != NULL && cyt_value_lookup (goal->fields, "guide") != NULL));
  gtk_widget_set_visible (self->home, home != NULL && !is_in (self, home));
  gtk_widget_set_visible (GTK_WIDGET (self), g_list_model_get_n_items (goals) > 0);
}

static void
on_proceed (CytGoalBar *self)
{
  cyt_guide_proceed (cyt_session_get_guide (self->session));
}

static void
on_home (CytGoalBar *self)
{
  cyt_guide_go_home (cyt_session_get_guide (self->session));
}

static void
show_keys (CytGoalBar *self)
{
  g_autofree char *proceed = cyt_hotkey_get_label (CYT_HOTKEY_GOAL),
                  *home = cyt_hotkey_get_label (CYT_HOTKEY_HOME);

  gtk_label_set_text (self->proceed_key, proceed);
  gtk_label_set_text (self->home_key, home);
}

void
cyt_goal_bar_set_session (CytGoalBar *self, CytSession *session)
{
  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (cyt_session_get_guide (self->session), self);
      g_signal_handlers_disconnect_by_data (cyt_session_get_panel (self->session, CYT_PANEL_OFFERS),
                                            self);
    }
  self->session = session;
  gtk_widget_hide (GTK_WIDGET (self));
  if (session == NULL)
    return;

  g_signal_connect_swapped (cyt_session_get_guide (session), "changed", G_CALLBACK (refresh), self);
  g_signal_connect_swapped (cyt_session_get_panel (session, CYT_PANEL_OFFERS), "items-changed",
                            G_CALLBACK (refresh), self);
  refresh (self);
}

static void
cyt_goal_bar_class_init (CytGoalBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("goal-bar"));
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, progress);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, goal);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, proceed);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, proceed_label);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, home);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, home_label);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, home_key);
  gtk_widget_class_bind_template_child (widget_class, CytGoalBar, proceed_key);
  gtk_widget_class_bind_template_callback (widget_class, on_proceed);
  gtk_widget_class_bind_template_callback (widget_class, on_home);
}

static void
cyt_goal_bar_init (CytGoalBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_hotkeys_follow (self, G_CALLBACK (show_keys));
}
