#include "config.h"

#include "ui/teacher/cyt-class-page.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "ui/teacher/cyt-board-page.h"
#include "ui/teacher/cyt-marks-page.h"
#include "ui/teacher/cyt-projector.h"
#include "ui/teacher/cyt-roster-page.h"
#include "ui/world/cyt-world-page.h"

struct _CytClassPage
{
  GtkBox parent_instance;

  GtkWidget *controls, *start_button, *close_button, *running_controls;
  GtkWidget *notice_bar, *follow_bar, *world_box, *cover;
  GtkLabel *notice_label;
  GtkPopover *announce_popover;
  GtkEntry *announcement;
  GtkStack *cover_stack, *pages;

  GSimpleActionGroup *actions;
  CytClassroom *classroom;
  GtkWidget *teacher_pages[3], *projector;
  gboolean was_teacher;
};

G_DEFINE_FINAL_TYPE (CytClassPage, cyt_class_page, GTK_TYPE_BOX)

enum
{
  PROP_SHOWS_WORLD = 1
};

/* Each is an action, a field of #Class and an order. */
static const char *const switches[] = { "paused", "leading", "chat", "sharing" };

static GSimpleAction *
get_action (CytClassPage *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static gboolean
is_at_stage (CytClassPage *self, const char *stage)
{
  return g_str_equal (cyt_classroom_get_text (self->classroom, "stage"), stage);
}

/* What the server says */

static void
show_notice (CytClassPage *self, GtkMessageType type, const char *text)
{
  gtk_info_bar_set_message_type (GTK_INFO_BAR (self->notice_bar), type);
  gtk_label_set_text (self->notice_label, text);
  gtk_widget_show (self->notice_bar);
}

static void
on_announced (CytClassPage *self, const char *teacher, const char *text)
{
  /* Translators: a teacher's name, and what they announce. */
  g_autofree char *notice = g_strdup_printf (_ ("%s: %s"), teacher, text);

  show_notice (self, GTK_MESSAGE_INFO, notice);
}

static void
on_refused (CytClassPage *self, const char *message)
{
  show_notice (self, GTK_MESSAGE_ERROR, message);
}

static void
on_rules_changed (CytClassPage *self)
{
  CytClassroom *classroom = self->classroom;
  gboolean is_following = classroom != NULL && cyt_classroom_is_following (classroom);
  /* Someone who is paused to be shown something must still see it. */
  gboolean is_covered = classroom != NULL && cyt_classroom_is_paused (classroom) && !is_following;
  gboolean was_held = !gtk_widget_get_sensitive (self->world_box);

  gtk_stack_set_visible_child (self->cover_stack, is_covered ? self->cover : self->world_box);
  gtk_widget_set_sensitive (self->world_box, !is_following && !is_covered);
  gtk_widget_set_visible (self->follow_bar, is_following);
  if (was_held && gtk_widget_get_sensitive (self->world_box))
    gtk_widget_child_focus (self->world_box, GTK_DIR_TAB_FORWARD);

  g_simple_action_set_enabled (get_action (self, "hand"),
                               classroom != NULL && cyt_classroom_has_hand (classroom));
  g_simple_action_set_state (
    get_action (self, "hand"),
    g_variant_new_boolean (classroom != NULL && cyt_classroom_is_hand_up (classroom)));
}

static void
add_teacher_pages (CytClassPage *self)
{
  const struct
  {
    const char *name, *title;
    GtkWidget *page;
    int position;
  } pages[] = {
    { "students", _ ("Students"), cyt_roster_page_new (self->classroom), 0 },
    { "board", _ ("Board"), cyt_board_page_new (self->classroom), 1 },
    { "marks", _ ("Marks"), cyt_marks_page_new (self->classroom), -1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      self->teacher_pages[i] = pages[i].page;
      gtk_container_add_with_properties (GTK_CONTAINER (self->pages), pages[i].page, "name",
                                         pages[i].name, "title", pages[i].title, "position",
                                         pages[i].position, NULL);
    }

  /* A wizard in a world with no class to speak of has come for the world. */
  if (is_at_stage (self, "preparing"))
    gtk_stack_set_visible_child_name (self->pages, "students");
  else if (g_list_model_get_n_items (cyt_classroom_get_students (self->classroom)) > 0)
    gtk_stack_set_visible_child_name (self->pages,
                                      is_at_stage (self, "closed") ? "marks" : "board");
}

static void
enable_teacher_actions (CytClassPage *self, gboolean enabled)
{
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (self->actions));

  for (char **name = names; *name != NULL; name++)
    if (!g_str_equal (*name, "hand"))
      g_simple_action_set_enabled (get_action (self, *name), enabled);
  gtk_widget_set_visible (self->controls, enabled);
}

static void
on_class_changed (CytClassPage *self)
{
  if (self->teacher_pages[0] == NULL)
    {
      enable_teacher_actions (self, TRUE);
      add_teacher_pages (self);
      cyt_widget_keep_awake (self->teacher_pages[0], GTK_APPLICATION_INHIBIT_SUSPEND);
    }

  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_simple_action_set_state (
      get_action (self, switches[i]),
      g_variant_new_boolean (cyt_value_get_int (cyt_classroom_get (self->classroom, switches[i]))
                             != 0));
  gtk_widget_set_visible (self->start_button, !is_at_stage (self, "running"));
  gtk_widget_set_visible (self->close_button, is_at_stage (self, "running"));
  gtk_widget_set_visible (self->running_controls, !is_at_stage (self, "preparing"));
}

/* What the teacher does */

static void
flip (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  CytClassPage *self = user_data;
  const char *name = g_action_get_name (G_ACTION (action));

  cyt_classroom_order (self->classroom, "si", name, g_variant_get_boolean (state));
  if (g_str_equal (name, "leading") && g_variant_get_boolean (state))
    cyt_class_page_show_world (self);
}

static void
flip_hand (GSimpleAction *action, GVariant *state, gpointer self)
{
  cyt_classroom_raise_hand (((CytClassPage *) self)->classroom, g_variant_get_boolean (state));
}

static void
gather (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cyt_classroom_order (((CytClassPage *) self)->classroom, "s", "gather");
}

static void
start (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  CytClassPage *self = user_data;

  gtk_widget_hide (self->notice_bar);
  if (cyt_classroom_get_lesson (self->classroom) == NULL
      && cyt_value_get_length (cyt_classroom_get (self->classroom, "lessons")) > 0)
    {
      gtk_stack_set_visible_child_name (self->pages, "students");
      on_refused (self, _ ("Choose a lesson first."));
      return;
    }
  cyt_classroom_order (self->classroom, "s", "start");
  gtk_stack_set_visible_child_name (self->pages, "board");
}

static void
on_close_confirmed (gpointer user_data)
{
  CytClassPage *self = user_data;

  cyt_classroom_order (self->classroom, "s", "close");
  gtk_stack_set_visible_child_name (self->pages, "marks");
}

static void
close_class (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  CytClassPage *self = user_data;

  cyt_confirm (
    self->teacher_pages[0], _ ("Close the class?"),
    _ (
      "Everything that students have done counts, and they can do no more. You can still give anyone extra time, or start the class again."),
    _ ("C_lose Class"), on_close_confirmed, self);
}

static void
project (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  CytClassPage *self = user_data;

  if (self->projector == NULL)
    {
      self->projector = cyt_projector_new (self->classroom);
      cyt_widget_keep_awake (self->projector, GTK_APPLICATION_INHIBIT_IDLE);
      g_signal_connect (self->projector, "destroy", G_CALLBACK (gtk_widget_destroyed),
                        &self->projector);
    }
  gtk_window_present (GTK_WINDOW (self->projector));
}

static void
go_to_page (GSimpleAction *action, GVariant *name, gpointer user_data)
{
  CytClassPage *self = user_data;

  gtk_stack_set_visible_child_name (self->pages, g_variant_get_string (name, NULL));
  /* A page may have put the focus where work begins. */
  if (gtk_container_get_focus_child (GTK_CONTAINER (self->pages))
      != gtk_stack_get_visible_child (self->pages))
    gtk_widget_child_focus (gtk_stack_get_visible_child (self->pages), GTK_DIR_TAB_FORWARD);
}

static void
on_announce (CytClassPage *self)
{
  if (gtk_entry_get_text_length (self->announcement) > 0)
    cyt_classroom_order (self->classroom, "ss", "announce",
                         gtk_entry_get_text (self->announcement));
  gtk_entry_set_text (self->announcement, "");
  gtk_popover_popdown (self->announce_popover);
}

/* The object */

void
cyt_class_page_show_world (CytClassPage *self)
{
  gtk_stack_set_visible_child_name (self->pages, "world");
}

void
cyt_class_page_set_classroom (CytClassPage *self, CytClassroom *classroom)
{
  if (self->classroom != NULL)
    g_signal_handlers_disconnect_by_data (self->classroom, self);
  cyt_class_page_show_world (self);
  for (guint i = 0; i < G_N_ELEMENTS (self->teacher_pages); i++)
    g_clear_pointer (&self->teacher_pages[i], gtk_widget_destroy);
  g_clear_pointer (&self->projector, gtk_widget_destroy);
  gtk_widget_hide (self->notice_bar);
  enable_teacher_actions (self, FALSE);

  self->classroom = classroom;
  on_rules_changed (self);
  if (classroom == NULL)
    return;

  g_signal_connect_swapped (classroom, "rules-changed", G_CALLBACK (on_rules_changed), self);
  g_signal_connect_swapped (classroom, "announced", G_CALLBACK (on_announced), self);
  g_signal_connect_swapped (classroom, "changed", G_CALLBACK (on_class_changed), self);
  g_signal_connect_swapped (classroom, "refused", G_CALLBACK (on_refused), self);
}

GActionGroup *
cyt_class_page_get_actions (CytClassPage *self)
{
  return G_ACTION_GROUP (self->actions);
}

static void
on_page_changed (CytClassPage *self)
{
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);

  /* Not when it is mapped, because the stack moves the focus after that. */
  if (self->classroom != NULL && CYT_IS_MARKS_PAGE (page))
    cyt_marks_page_begin (CYT_MARKS_PAGE (page));
  g_object_notify (G_OBJECT (self), "shows-world");
}

static void
cyt_class_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (
    value,
    g_strcmp0 (gtk_stack_get_visible_child_name (CYT_CLASS_PAGE (object)->pages), "world") == 0);
}

static void
cyt_class_page_add (GtkContainer *container, GtkWidget *child)
{
  if (CYT_IS_WORLD_PAGE (child))
    gtk_container_add (GTK_CONTAINER (CYT_CLASS_PAGE (container)->world_box), child);
  else
    GTK_CONTAINER_CLASS (cyt_class_page_parent_class)->add (container, child);
}

static void
cyt_class_page_finalize (GObject *object)
{
  g_object_unref (CYT_CLASS_PAGE (object)->actions);
  G_OBJECT_CLASS (cyt_class_page_parent_class)->finalize (object);
}

static void
cyt_class_page_class_init (CytClassPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->get_property = cyt_class_page_get_property;
  G_OBJECT_CLASS (klass)->finalize = cyt_class_page_finalize;
  GTK_CONTAINER_CLASS (klass)->add = cyt_class_page_add;
  g_object_class_install_property (
    G_OBJECT_CLASS (klass), PROP_SHOWS_WORLD,
    g_param_spec_boolean ("shows-world", NULL, NULL, TRUE,
                          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("class-page"));
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, controls);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, start_button);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, close_button);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, running_controls);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, notice_bar);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, follow_bar);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, world_box);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, cover);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, notice_label);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, announce_popover);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, announcement);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, cover_stack);
  gtk_widget_class_bind_template_child (widget_class, CytClassPage, pages);
  gtk_widget_class_bind_template_callback (widget_class, on_announce);
  gtk_widget_class_bind_template_callback (widget_class, on_page_changed);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

static void
cyt_class_page_init (CytClassPage *self)
{
  static const GActionEntry actions[] = {
    { "start", start },
    { "close", close_class },
    { "gather", gather },
    { "project", project },
    { "page", go_to_page, "s" },
    { "paused", .state = "false", .change_state = flip },
    { "leading", .state = "false", .change_state = flip },
    { "chat", .state = "false", .change_state = flip },
    { "sharing", .state = "false", .change_state = flip },
    { "hand", .state = "false", .change_state = flip_hand },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  cyt_class_page_set_classroom (self, NULL);
}
