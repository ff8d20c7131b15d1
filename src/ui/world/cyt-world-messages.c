/* The messages above the view. */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/world/cyt-world-page-private.h"

void
cyt_world_page_on_gl_failed (CytWorldPage *self, const char *cause)
{
  g_message ("%s", cause);
  gtk_label_set_text (self->gl_cause, cause);
  gtk_stack_set_visible_child_name (self->view_stack, "no-gl");
  gtk_widget_hide (GTK_WIDGET (self->status));
}

void
cyt_world_page_on_problems_changed (CytWorldPage *self, guint position, guint removed, guint added)
{
  if (removed > 0)
    gtk_widget_hide (self->problem_bar);
  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (CytProblem) problem =
        g_list_model_get_item (cyt_space_get_problems (self->space), i);

      if (problem->is_serious)
        {
          gtk_label_set_text (self->problem_label, problem->sentence);
          gtk_widget_show (self->problem_bar);
        }
    }
}

CytOrigins *
cyt_world_page_get_origins (CytWorldPage *self)
{
  return cyt_assets_get_origins (cyt_space_get_assets (self->space));
}

static void
ask_for_consent (CytWorldPage *self)
{
  g_autofree char *question =
    g_strdup_printf (_ ("This world wants to load files from %s."),
                     (const char *) g_queue_peek_head (&self->origins) ?: "");

  gtk_label_set_text (self->consent_label, question);
  gtk_widget_set_visible (self->consent_bar, self->origins.length > 0);
}

void
cyt_world_page_on_consent_needed (CytWorldPage *self, const char *origin)
{
  g_queue_push_tail (&self->origins, g_strdup (origin));
  ask_for_consent (self);
}

void
cyt_world_page_on_consent_response (CytWorldPage *self, int response)
{
  g_autofree char *origin = g_queue_pop_head (&self->origins);

  /* An old world may name a dozen dead sites, and one no is enough. */
  if (response != GTK_RESPONSE_YES)
    {
      g_signal_handlers_disconnect_by_data (cyt_world_page_get_origins (self), self);
      g_queue_clear_full (&self->origins, g_free);
    }

  ask_for_consent (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (response == GTK_RESPONSE_YES)
    cyt_origins_decide (cyt_world_page_get_origins (self), origin, TRUE);
  else
    cyt_origins_abandon (cyt_world_page_get_origins (self));
}

/* Nothing but the user's own click starts another program. */
void
cyt_world_page_on_link_followed (CytWorldPage *self, const char *uri)
{
  g_autofree char *origin = cyt_origin_of (uri);
  g_autofree char *question =
    g_strdup_printf (_ ("This link leads to a page at %s."), origin ?: "");

  if (origin == NULL)
    {
      g_signal_emit_by_name (self, "file-linked", uri);
      return;
    }

  g_free (self->link);
  self->link = g_strdup (uri);
  gtk_label_set_text (self->link_label, question);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->link_label), uri);
  gtk_widget_show (self->link_bar);
}

void
cyt_world_page_on_link_response (CytWorldPage *self, int response)
{
  g_autoptr (GError) error = NULL;

  gtk_widget_hide (self->link_bar);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (response == GTK_RESPONSE_OK
      && !gtk_show_uri_on_window (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))),
                                  self->link, GDK_CURRENT_TIME, &error))
    cyt_space_add_problem (self->space, TRUE, _ ("No web browser could be started."),
                           error->message);
}

void
cyt_world_page_on_lost_response (CytWorldPage *self)
{
  g_signal_emit_by_name (self, "rejoin");
}

void
cyt_world_page_show_disconnection (CytWorldPage *self, const char *message, gboolean is_final)
{
  gtk_label_set_text (self->lost_label, message ?: "");
  gtk_widget_set_visible (gtk_info_bar_get_action_area (GTK_INFO_BAR (self->lost_bar)), is_final);
  gtk_info_bar_set_message_type (GTK_INFO_BAR (self->lost_bar),
                                 is_final ? GTK_MESSAGE_ERROR : GTK_MESSAGE_WARNING);
  gtk_widget_set_visible (self->lost_bar, message != NULL);
}
