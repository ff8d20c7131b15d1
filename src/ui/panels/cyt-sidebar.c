#include "ui/panels/cyt-sidebar.h"

#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-chat-panel.h"
#include "ui/panels/cyt-rows.h"
#include "ui/panels/cyt-shelf.h"
#include "ui/travel/cyt-bag-panel.h"

struct _CytSidebar
{
  GtkBox parent_instance;

  CytShelf *shelf;
  CytBagPanel *bag;
  GtkStack *panels;
  GtkListBox *nearby, *goals;
  CytLabBook *lab_book;
  CytChatPanel *chat;

  CytSession *session;
};

G_DEFINE_FINAL_TYPE (CytSidebar, cyt_sidebar, GTK_TYPE_BOX)

/* A mark on the tab, for an entry that the student did not see arrive. */
static void
mark_lab_book (CytSidebar *self, gboolean has_news)
{
  gtk_container_child_set (
    GTK_CONTAINER (self->panels), GTK_WIDGET (self->lab_book), "needs-attention",
    has_news && gtk_stack_get_visible_child (self->panels) != GTK_WIDGET (self->lab_book), NULL);
}

static void
on_entries_changed (CytSidebar *self)
{
  mark_lab_book (self, cyt_graph_get_shown (cyt_session_get_graph (self->session))->len > 0);
}

static void
on_panel_changed (CytSidebar *self)
{
  if (self->session != NULL
      && gtk_stack_get_visible_child (self->panels) == GTK_WIDGET (self->lab_book))
    mark_lab_book (self, FALSE);
}

void
cyt_sidebar_set_session (CytSidebar *self, CytSession *session)
{
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (cyt_session_get_panel (self->session, CYT_PANEL_LAB_BOOK),
                                          self);
  self->session = session;

  gtk_list_box_bind_model (
    self->nearby, session != NULL ? cyt_session_get_panel (session, CYT_PANEL_NEARBY) : NULL,
    cyt_nearby_row_new, session, NULL);
  gtk_list_box_bind_model (
    self->goals, session != NULL ? cyt_session_get_panel (session, CYT_PANEL_GOALS) : NULL,
    cyt_goal_row_new, session, NULL);
  cyt_shelf_set_pages (self->shelf,
                       session != NULL ? cyt_session_get_panel (session, CYT_PANEL_SHELF) : NULL);
  cyt_bag_panel_set_session (self->bag, session);
  cyt_lab_book_set_session (self->lab_book, session);
  cyt_chat_panel_set_session (self->chat, session);
  mark_lab_book (self, FALSE);
  if (session == NULL)
    return;

  g_signal_connect_swapped (cyt_session_get_panel (session, CYT_PANEL_LAB_BOOK), "items-changed",
                            G_CALLBACK (on_entries_changed), self);
}

void
cyt_sidebar_open_page (CytSidebar *self, const char *id)
{
  gtk_stack_set_visible_child (self->panels, GTK_WIDGET (self->shelf));
  cyt_shelf_open (self->shelf, id);
}

void
cyt_sidebar_show_panel (CytSidebar *self, const char *name)
{
  if (g_str_equal (name, "chat"))
    {
      gtk_widget_grab_focus (GTK_WIDGET (cyt_chat_panel_get_entry (self->chat)));
      return;
    }

  gtk_stack_set_visible_child_name (self->panels, name);
  if (g_str_equal (name, "lab-book"))
    gtk_widget_grab_focus (GTK_WIDGET (cyt_lab_book_get_editor (self->lab_book)));
  else if (g_str_equal (name, "shelf") || g_str_equal (name, "bag"))
    gtk_widget_child_focus (gtk_stack_get_visible_child (self->panels), GTK_DIR_TAB_FORWARD);
  else
    gtk_widget_child_focus (GTK_WIDGET (g_str_equal (name, "nearby") ? self->nearby : self->goals),
                            GTK_DIR_TAB_FORWARD);
}

gboolean
cyt_sidebar_is_typing (CytSidebar *self)
{
  return gtk_widget_is_focus (GTK_WIDGET (cyt_chat_panel_get_entry (self->chat)))
         || gtk_widget_is_focus (GTK_WIDGET (cyt_lab_book_get_editor (self->lab_book)));
}

void
cyt_sidebar_forget_drafts (CytSidebar *self)
{
  gtk_entry_set_text (cyt_chat_panel_get_entry (self->chat), "");
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (cyt_lab_book_get_editor (self->lab_book)), "",
                            0);
}

GtkEntry *
cyt_sidebar_get_chat_entry (CytSidebar *self)
{
  return cyt_chat_panel_get_entry (self->chat);
}

CytLabBook *
cyt_sidebar_get_lab_book (CytSidebar *self)
{
  return self->lab_book;
}

static void
cyt_sidebar_class_init (CytSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (CYT_TYPE_BAG_PANEL);
  g_type_ensure (CYT_TYPE_CHAT_PANEL);
  g_type_ensure (CYT_TYPE_LAB_BOOK);
  g_type_ensure (CYT_TYPE_SHELF);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("sidebar"));
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, shelf);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, bag);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, panels);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, nearby);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, goals);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, lab_book);
  gtk_widget_class_bind_template_child (widget_class, CytSidebar, chat);
  gtk_widget_class_bind_template_callback (widget_class, on_panel_changed);
}

static void
cyt_sidebar_init (CytSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_widget_steady_scrollbars (GTK_WIDGET (self));
  cyt_goal_list_prepare (self->goals);
}
