#include "ui/world/cyt-world-tools.h"

#include "ui/cyt-widgets.h"

/* A popover's height is worked out at its rows' least width, so the width is theirs to ask for. */
#define VIEWPOINT_WIDTH 240
#define PROBLEM_WIDTH 460

struct _CytWorldTools
{
  GtkBox parent_instance;

  GtkWidget *walk, *fly, *examine, *reset, *problems_button, *viewpoints_button;
  GtkListBox *problems, *viewpoints;

  CytSpace *space;
  CytLocalWorld *local_world;
  GStrv viewpoint_names; /* as listed */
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

/* Viewpoints. They come and go with their models, so a row knows only its place in the list. */

static void
show_viewpoints (CytWorldTools *self)
{
  g_autoptr (GPtrArray) viewpoints = cyt_local_world_list_viewpoints (self->local_world);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < viewpoints->len; i++)
    g_strv_builder_add (builder, ((CytViewpointNode *) viewpoints->pdata[i])->description);

  g_auto (GStrv) names = g_strv_builder_end (builder);

  gtk_widget_set_visible (self->viewpoints_button, viewpoints->len > 0);
  if (self->viewpoint_names != NULL
      && g_strv_equal ((const char *const *) names, (const char *const *) self->viewpoint_names))
    return;

  cyt_container_empty (GTK_CONTAINER (self->viewpoints));
  for (guint i = 0; names[i] != NULL; i++)
    {
      GtkWidget *row = cyt_row_new (NULL, names[i], NULL);

      g_object_set (row, "margin", 8, "width-request", VIEWPOINT_WIDTH, NULL);
      gtk_container_add (GTK_CONTAINER (self->viewpoints), row);
    }
  g_strfreev (self->viewpoint_names);
  self->viewpoint_names = g_steal_pointer (&names);
}

/* Returns: the bound one's place among @viewpoints, or -1 */
static int
find_bound (CytWorldTools *self, GPtrArray *viewpoints)
{
  guint index;

  return g_ptr_array_find (
           viewpoints,
           cyt_scene_get_bound (cyt_space_get_scene_now (self->space), CYT_NODE_Viewpoint), &index)
           ? (int) index
           : -1;
}

static void
on_viewpoints_shown (CytWorldTools *self)
{
  g_autoptr (GPtrArray) viewpoints = cyt_local_world_list_viewpoints (self->local_world);
  GtkListBoxRow *row =
    gtk_list_box_get_row_at_index (self->viewpoints, find_bound (self, viewpoints));

  gtk_list_box_select_row (self->viewpoints, row);
  if (row != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
on_viewpoint_chosen (CytWorldTools *self, GtkListBoxRow *row)
{
  g_autoptr (GPtrArray) viewpoints = cyt_local_world_list_viewpoints (self->local_world);
  guint index = gtk_list_box_row_get_index (row);

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->viewpoints_button), FALSE);
  cyt_space_get_scene_now (self->space);
  if (index < viewpoints->len)
    cyt_space_go_to (self->space, viewpoints->pdata[index]);
}

void
cyt_world_tools_go_to_next_viewpoint (CytWorldTools *self)
{
  g_autoptr (GPtrArray) viewpoints = cyt_local_world_list_viewpoints (self->local_world);
  if (viewpoints->len > 0)
    cyt_space_go_to (self->space,
                     viewpoints->pdata[(find_bound (self, viewpoints) + 1) % viewpoints->len]);
}

/* Problems */

static GtkWidget *
create_problem_row (gpointer item, gpointer user_data)
{
  CytWorldTools *self = user_data;
  const CytProblem *problem = item;

  /* Each problem gets a row exactly once, and so a line in the log. */
  g_message ("%s", problem->detail);
  gtk_widget_show (self->problems_button);

  GtkWidget *row =
    cyt_row_new (problem->is_serious ? "dialog-warning-symbolic" : "dialog-information-symbolic",
                 problem->sentence, problem->detail);

  gtk_widget_set_size_request (row, PROBLEM_WIDTH, -1);
  return row;
}

/* They only ever go all at once. */
static void
on_problem_removed (CytWorldTools *self)
{
  gtk_widget_hide (self->problems_button);
}

void
cyt_world_tools_set_space (CytWorldTools *self, CytSpace *space, CytLocalWorld *local_world)
{
  if (self->space != NULL)
    g_signal_handlers_disconnect_by_data (self->space, self);
  self->space = space;
  self->local_world = local_world;

  g_clear_pointer (&self->viewpoint_names, g_strfreev);
  gtk_widget_hide (self->viewpoints_button);
  gtk_widget_set_visible (self->reset, local_world != NULL);
  gtk_list_box_bind_model (self->problems, space != NULL ? cyt_space_get_problems (space) : NULL,
                           create_problem_row, self, NULL);
  if (space == NULL)
    return;

  g_signal_connect_swapped (space, "mode-changed", G_CALLBACK (show_mode), self);
  show_mode (self);
  if (local_world != NULL)
    g_signal_connect_swapped (space, "arranged", G_CALLBACK (show_viewpoints), self);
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
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, viewpoints_button);
  gtk_widget_class_bind_template_child (widget_class, CytWorldTools, viewpoints);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_reset);
  gtk_widget_class_bind_template_callback (widget_class, on_viewpoint_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_viewpoints_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_problem_removed);
}

static void
cyt_world_tools_init (CytWorldTools *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
