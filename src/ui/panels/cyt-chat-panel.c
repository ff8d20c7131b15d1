#include "config.h"

#include "ui/panels/cyt-chat-panel.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "world/class/cyt-classroom.h"

/* A text view slows to a crawl on one endless paragraph. */
#define MAX_LINE_CHARACTERS 4000

struct _CytChatPanel
{
  GtkBox parent_instance;

  GtkScrolledWindow *scroller;
  GtkTextBuffer *buffer;
  GtkEntry *entry;
  GtkLabel *failure;

  CytSession *session;
};

G_DEFINE_FINAL_TYPE (CytChatPanel, cyt_chat_panel, GTK_TYPE_BOX)

/* Each chat line stays one line of the buffer, so that nobody can seem to start another's. */
static void
append (CytChatPanel *self, const char *text, const char *tag)
{
  g_autoptr (GString) line = g_string_new_len (
    text,
    g_utf8_offset_to_pointer (text, MIN (g_utf8_strlen (text, -1), MAX_LINE_CHARACTERS)) - text);
  GtkTextIter end;

  g_strdelimit (line->str, "\r\n", ' ');
  g_string_replace (line, "\u2028", " ", 0);
  g_string_replace (line, "\u2029", " ", 0);
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, line->str, line->len, tag, NULL);
}

static void
append_line (CytChatPanel *self, const CytChatLine *line)
{
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  if (!gtk_text_iter_is_start (&end))
    gtk_text_buffer_insert (self->buffer, &end, "\n", 1);

  if (line->kind != CYT_CHAT_TEXT)
    {
      append (self, line->speaker, line->is_own ? "own-name" : "name");
      append (self, line->kind == CYT_CHAT_SAY ? "  " : " ", NULL);
    }
  append (self, line->text, line->kind == CYT_CHAT_SAY ? NULL : "aside");
}

/* The model only ever loses its oldest lines, and gains at the end. */
static void
on_lines_changed (CytChatPanel *self, guint position, guint removed, guint added, GListModel *lines)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, removed);
  gtk_text_buffer_delete (self->buffer, &start, &end);

  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (CytChatLine) line = g_list_model_get_item (lines, i);

      append_line (self, line);
    }
}

static void
on_activate (CytChatPanel *self)
{
  g_autoptr (GError) error = NULL;

  if (gtk_entry_get_text_length (self->entry) > 0
      && cyt_session_say (self->session, gtk_entry_get_text (self->entry), &error))
    gtk_entry_set_text (self->entry, "");
  cyt_label_show_text (self->failure, error != NULL ? error->message : NULL);
}

static void
on_rules_changed (CytChatPanel *self, CytClassroom *classroom)
{
  gtk_entry_set_placeholder_text (self->entry, cyt_classroom_get_silence (classroom)
                                                 ?: _ ("Press Enter to chat"));
}

void
cyt_chat_panel_set_session (CytChatPanel *self, CytSession *session)
{
  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (cyt_session_get_panel (self->session, CYT_PANEL_CHAT),
                                            self);
      g_signal_handlers_disconnect_by_data (cyt_session_get_classroom (self->session), self);
    }
  gtk_text_buffer_set_text (self->buffer, "", 0);
  cyt_label_show_text (self->failure, NULL);
  self->session = session;
  if (session == NULL)
    return;

  GListModel *lines = cyt_session_get_panel (session, CYT_PANEL_CHAT);

  g_signal_connect_swapped (lines, "items-changed", G_CALLBACK (on_lines_changed), self);
  on_lines_changed (self, 0, 0, g_list_model_get_n_items (lines), lines);
  g_signal_connect_swapped (cyt_session_get_classroom (session), "rules-changed",
                            G_CALLBACK (on_rules_changed), self);
  on_rules_changed (self, cyt_session_get_classroom (session));
}

GtkEntry *
cyt_chat_panel_get_entry (CytChatPanel *self)
{
  return self->entry;
}

/* A text tag cannot name a theme's colour, so it is looked up whenever the theme changes. */
static void
cyt_chat_panel_style_updated (GtkWidget *widget)
{
  CytChatPanel *self = CYT_CHAT_PANEL (widget);
  GdkRGBA color;

  GTK_WIDGET_CLASS (cyt_chat_panel_parent_class)->style_updated (widget);

  if (self->buffer != NULL
      && gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), "cyt_accent_color",
                                         &color))
    g_object_set (gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer), "name"),
                  "foreground-rgba", &color, NULL);
}

static void
cyt_chat_panel_class_init (CytChatPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->style_updated = cyt_chat_panel_style_updated;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("chat-panel"));
  gtk_widget_class_bind_template_child (widget_class, CytChatPanel, scroller);
  gtk_widget_class_bind_template_child (widget_class, CytChatPanel, buffer);
  gtk_widget_class_bind_template_child (widget_class, CytChatPanel, entry);
  gtk_widget_class_bind_template_child (widget_class, CytChatPanel, failure);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
cyt_chat_panel_init (CytChatPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_scrolled_window_follow_end (self->scroller);
}
