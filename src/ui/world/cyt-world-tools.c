#include "ui/world/cyt-world-tools.h"

#include "ui/cyt-widgets.h"

struct _CytWorldTools
{
  GtkBox parent_instance;

  GtkWidget *walk, *fly, *examine, *reset, *problems_button;
  GtkListBox *problems;

  CytSpace *space;
  CytLocalWorld *local_world;
  gboolean is_showing_mode;
};

G_DEFINE_FINAL_TYPE (CytWorldTools, cyt_world_tools, GTK_TYPE_BOX)

static void
show_mode (CytWorldTools *self)
{
  GtkWidget *const buttons[] = { [CYT_NAVIGATION_WALK] = self->walk,
                                 [CYT_NAVIGATION_FLY] = self->fly,
                                 [CYT_NAVIGATION_EXAMINE] = self->examine };
  const CytNavigator *navigator = cyt_space_get_navigator (self->space);

  self->is_showing_mode = TRUE;
  for (guint mode = 0; mode < G_N_ELEMENTS (buttons); mode++)
    {
      /* Examining swings the camera through walls, which a shared room does not allow. */
      gboolean is_offered = mode == navigator->mode
                            || (cyt_navigator_allows (navigator, mode)
                                && (mode != CYT_NAVIGATION_EXAMINE || self->local_world != NULL));

      gtk_widget_set_visible (buttons[mode], is_offered);
      if (mode == navigator->mode)
        gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (buttons[mode]), TRUE);
    }
  self->is_showing_mode = FALSE;
}

static void
on_mode_toggled (CytWorldTools *self, GtkWidget *button)
{
  if (!self->is_showing_mode && gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)))
    cyt_space_set_mode (self->space, button == self->walk  ? CYT_NAVIGATION_WALK
                                     : button == self->fly ? CYT_NAVIGATION_FLY
                                                           : CYT_NAVIGATION_EXAMINE);
}

static void
on_reset (CytWorldTools *self)
{
  cyt_local_world_reset_view (self->local_world);
}

static GtkWidget *
create_problem_row (gpointer item, gpointer user_data)
{
  CytWorldTools *self = user_data;
  const CytProblem *problem = item;

  /* Each problem gets a row exactly once, and so a line in the log. */
  g_message ("%s", problem->detail);
  gtk_widget_show (self->problems_button);
  return cyt_row_new (problem->is_serious ? "dialog-warning-symbolic"
                                          : "dialog-information-symbolic",
                      problem->sentence, problem->detail);
}

void
cyt_world_tools_set_space (CytWorldTools *self, CytSpace *space, CytLocalWorld *local_world)
{
  if (self->space != NULL)
    g_signal_handlers_disconnect_by_data (self->space, self);
  self->space = space;
  self->local_world = local_world;

  gtk_widget_hide (self->problems_button);
  gtk_widget_set_visible (self->reset, local_world != NULL);
  gtk_list_box_bind_model (self->problems, space != NULL ? cyt_space_get_problems (space) : NULL,
                           create_problem_row, self, NULL);
  if (space == NULL)
    return;

  g_signal_connect_swapped (space, "mode-changed", G_CALLBACK (show_mode), self);
  show_mode (self);
}

static void
cyt_world_tools_class_init (CytWorldToolsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("world-tools"));
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, walk);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, fly);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, examine);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, reset);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, problems_button);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, problems);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_reset);
}

static void
cyt_world_tools_init (CytWorldTools *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
