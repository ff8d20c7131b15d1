/* Forms in the text client. Questions have letters, and choices and actions have numbers. */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tool/cyt-play.h"

static gboolean
is_question (const CytPart *part)
{
  return part->kind >= CYT_PART_ONE;
}

static void
print_question (const CytPart *part, char letter)
{
  const char *const usages[] = { [CYT_PART_ONE] = _ ("NUMBER"),
                                 [CYT_PART_MANY] = _ ("NUMBERS"),
                                 [CYT_PART_ORDER] = _ ("NUMBERS IN ORDER"),
                                 [CYT_PART_TEXT] = _ ("TEXT") };

  cyt_play_print ("    %s (fill %c %s)", part->label, letter, usages[part->kind]);
  cyt_play_print_indented (part->text);
  cyt_play_print_indented (part->kind == CYT_PART_TEXT ? part->written : "");

  for (guint i = 0; i < part->options->len; i++)
    {
      const CytOption *option = cyt_part_get_option (part, i);
      int place = cyt_part_find_chosen (part, i);
      g_autofree char *mark = place < 0                      ? g_strdup (" ")
                              : part->kind == CYT_PART_ORDER ? g_strdup_printf ("%d", place + 1)
                                                             : g_strdup ("x");

      cyt_play_print ("      [%s] %c%u %s%s%s", mark, letter, i + 1, option->label,
                      option->detail[0] != '\0' ? " — " : "", option->detail);
    }
}

void
cyt_play_print_form (CytPlay *self, const CytCard *window)
{
  CytPanels *panels = cyt_session_get_panels (self->session);
  guint n_actions = 0, n_questions = 0;

  cyt_play_print (_ ("Form: %s"), window->title);
  for (guint i = 0; i < window->form->parts->len; i++)
    {
      const CytPart *part = cyt_form_get_part (window->form, i);
      const CytCard *card = cyt_panels_lookup (
        panels, part->kind == CYT_PART_PAGE ? CYT_PANEL_SHELF : CYT_PANEL_LAB_BOOK, part->id);

      if (is_question (part))
        print_question (part, 'a' + n_questions++ % 26);
      else if (part->kind == CYT_PART_LABEL)
        {
          cyt_play_print_indented (part->label);
          cyt_play_print_indented (part->text);
        }
      else if (card != NULL && part->kind == CYT_PART_PAGE)
        cyt_play_print (_ ("    See “%s” on the shelf."), card->title);
      else if (card != NULL && part->kind == CYT_PART_ENTRY)
        cyt_play_print (_ ("    See “%s” in the lab book."), card->title);

      for (guint j = 0; part->kind == CYT_PART_ACTIONS && j < part->options->len; j++)
        {
          const CytOption *action = cyt_part_get_option (part, j);

          cyt_play_print ("    %u. %s%s%s", ++n_actions, action->label,
                          action->detail[0] != '\0' ? " — " : "", action->detail);
        }
    }
}

gboolean
cyt_play_submit (CytPlay *self, CytForm *form, const char *arguments, GError **error)
{
  g_autoptr (GPtrArray) actions = g_ptr_array_new ();
  guint64 number;

  for (guint i = 0; i < form->parts->len; i++)
    for (guint j = 0; cyt_form_get_part (form, i)->kind == CYT_PART_ACTIONS
                      && j < cyt_form_get_part (form, i)->options->len;
         j++)
      g_ptr_array_add (actions, cyt_part_get_option (cyt_form_get_part (form, i), j));

  if (actions->len == 0)
    return cyt_play_refuse (error, _ ("no window offers a choice"));
  if (!g_ascii_string_to_unsigned (arguments, 10, 1, actions->len, &number, error))
    return FALSE;
  cyt_session_submit (self->session, form, actions->pdata[number - 1]);
  return TRUE;
}

static gboolean
fill_choices (CytForm *form, CytPart *part, const char *arguments, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (arguments, " ,", -1);
  g_autoptr (GArray) options = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 number;

  for (char **word = words; *word != NULL; word++)
    if (**word == '\0')
      continue;
    else if (g_ascii_string_to_unsigned (*word + g_ascii_isalpha (**word), 10, 1,
                                         MAX (part->options->len, 1), &number, error))
      g_array_append_val (options, number);
    else
      return FALSE;
  if (options->len > (part->kind == CYT_PART_ONE ? 1 : MIN (part->most, part->options->len))
      || (options->len > 0 && part->options->len == 0))
    return cyt_play_refuse (error, _ ("that is more than may be chosen"));

  for (guint i = 0; i < part->options->len; i++)
    cyt_form_choose (form, part, i, FALSE);
  for (guint i = 0; i < options->len; i++)
    cyt_form_choose (form, part, g_array_index (options, guint64, i) - 1, TRUE);
  return TRUE;
}

gboolean
cyt_play_fill (CytPlay *self, const char *arguments, GError **error)
{
  const CytCard *window = cyt_panels_get_form (cyt_session_get_panels (self->session));
  int skipped = g_ascii_tolower (arguments[0]) - 'a';

  if (window == NULL)
    return cyt_play_refuse (error, _ ("no form is open"));
  if (!g_ascii_isalpha (arguments[0]) || (arguments[1] != ' ' && arguments[1] != '\0'))
    return FALSE;
  arguments += 1 + strspn (arguments + 1, " ");

  for (guint i = 0; i < window->form->parts->len; i++)
    {
      CytPart *part = cyt_form_get_part (window->form, i);

      if (!is_question (part) || skipped-- != 0)
        continue;
      if (part->kind != CYT_PART_TEXT)
        return fill_choices (window->form, part, arguments, error);
      if (g_utf8_strlen (arguments, -1) > part->most)
        return cyt_play_refuse (error, _ ("that text is too long"));
      cyt_form_write (window->form, part, arguments);
      return TRUE;
    }
  return cyt_play_refuse (error, _ ("the form has no such question; “form” shows it"));
}
