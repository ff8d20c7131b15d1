/* The text client's commands for goals, the lab book, the shelf and windows. */

#include "config.h"

#include <glib/gi18n.h>

#include "tool/cyt-play.h"
#include "world/panels/cyt-guide.h"

/* Returns: the cards whose title, or a goal's text, has words that begin with these */
static GPtrArray *
find_cards (CytPlay *self, CytPanel panel, const char *words)
{
  GListModel *cards = cyt_session_get_panel (self->session, panel);
  GPtrArray *found = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (cards); i++)
    {
      g_autoptr (CytCard) card = g_list_model_get_item (cards, i);

      if (g_str_match_string (words, panel == CYT_PANEL_GOALS ? card->text : card->title, TRUE))
        g_ptr_array_add (found, g_steal_pointer (&card));
    }
  return found;
}

static gboolean
print_cards (CytPlay *self, CytPanel panel, const char *words, GError **error)
{
  g_autoptr (GPtrArray) cards = find_cards (self, panel, words);

  for (guint i = 0; i < cards->len; i++)
    if (CYT_CARD (cards->pdata[i])->form != NULL)
      cyt_play_print_form (self, cards->pdata[i]);
    else
      cyt_play_print_card (panel, cards->pdata[i]);
  return cards->len > 0 || words[0] == '\0'
         || cyt_play_refuse (error, _ ("no title has those words"));
}

gboolean
cyt_play_goals (CytPlay *self, const char *arguments, GError **error)
{
  return print_cards (self, CYT_PANEL_GOALS, "", error);
}

gboolean
cyt_play_book (CytPlay *self, const char *arguments, GError **error)
{
  return print_cards (self, CYT_PANEL_LAB_BOOK, arguments, error);
}

gboolean
cyt_play_shelf (CytPlay *self, const char *arguments, GError **error)
{
  return print_cards (self, CYT_PANEL_SHELF, arguments, error);
}

gboolean
cyt_play_windows (CytPlay *self, const char *arguments, GError **error)
{
  return print_cards (self, CYT_PANEL_WINDOWS, "", error);
}

gboolean
cyt_play_close (CytPlay *self, const char *arguments, GError **error)
{
  g_autoptr (GPtrArray) windows = find_cards (self, CYT_PANEL_WINDOWS, "");

  if (windows->len == 0)
    return cyt_play_refuse (error, _ ("no window is open"));
  cyt_session_close_window (self->session, CYT_CARD (windows->pdata[windows->len - 1])->id);
  return TRUE;
}

/* A single letter, as in "Specimen A", begins too many words, so whole words come first. */
static const CytCard *
choose_goal (const GPtrArray *goals, const char *words)
{
  g_autofree char *escaped = g_regex_escape_string (words, -1);
  g_autofree char *whole = g_strconcat ("\\b", escaped, "\\b", NULL);

  for (guint i = 0; i < goals->len; i++)
    if (g_regex_match_simple (whole, CYT_CARD (goals->pdata[i])->text, G_REGEX_CASELESS, 0))
      return goals->pdata[i];
  return goals->pdata[0];
}

gboolean
cyt_play_next (CytPlay *self, const char *arguments, GError **error)
{
  CytGuide *guide = cyt_session_get_guide (self->session);
  g_autoptr (GPtrArray) goals = find_cards (self, CYT_PANEL_GOALS, arguments);

  if (arguments[0] != '\0' && goals->len == 0)
    return cyt_play_refuse (error, _ ("no goal has those words; “goals” lists them"));
  if (arguments[0] != '\0'
        ? !cyt_session_follow_goal (self->session, choose_goal (goals, arguments))
        : !cyt_guide_proceed (guide))
    return cyt_play_refuse (error, _ ("no goal leads anywhere"));
  cyt_play_settle (self);
  if (cyt_guide_get_destination (guide) != NULL)
    cyt_play_print (_ ("You are at “%s”. Type “next” to use it."),
                    cyt_guide_get_destination (guide));
  return TRUE;
}
