#include "server/lessons/cyt-sheet.h"

CytSheet
cyt_sheet_begin (CytStudent *student)
{
  return (CytSheet){ student, g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new () };
}

static CytValue *
take_options (CytSheet *self)
{
  CytValue *options = cyt_value_new_list_take (self->options);

  self->options = g_ptr_array_new ();
  return options;
}

void
cyt_sheet_add_label (
  CytSheet *self, const char *style, const char *heading, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  if (heading != NULL || text[0] != '\0')
    g_ptr_array_add (self->parts,
                     cyt_value_pack ("{ss}{ss}{ss}{ss}", "kind", "label", "style", style, "label",
                                     T_ (heading) ?: "", "text", T_ (g_strstrip (text))));
}

void
cyt_sheet_add_entry (CytSheet *self, const CytItem *item, int run)
{
  g_autofree char *id = cyt_item_get_entry_id (item, run);

  g_ptr_array_add (self->parts, cyt_value_pack ("{ss}{ss}", "kind", "entry", "id", id));
}

void
cyt_sheet_add_page (CytSheet *self, const char *title)
{
  g_autofree char *id = cyt_student_get_page_id (self->student, title);

  if (title != NULL)
    g_ptr_array_add (self->parts, cyt_value_pack ("{ss}{ss}", "kind", "page", "id", id));
}

void
cyt_sheet_add_choice (CytSheet *self, const char *label, const char *value)
{
  g_ptr_array_add (self->options, cyt_value_pack ("ss", T_ (label), value));
}

void
cyt_sheet_add_question (CytSheet *self,
                        const CytItem *item,
                        const char *kind,
                        const char *id,
                        const char *label,
                        const char *advice,
                        guint most)
{
  CytValue *answer = cyt_value_lookup (item->answers, id);

  g_ptr_array_add (
    self->parts,
    cyt_value_pack ("{ss}{ss}{ss}{ss}{si}{sV}{sV}", "kind", kind, "id", id, "label", T_ (label),
                    "text", advice, "most", most, "options", take_options (self), "value",
                    answer != NULL ? cyt_value_ref (answer) : cyt_value_new_string ("")));
}

void
cyt_sheet_add_action (
  CytSheet *self, const char *label, const char *detail, const char *verb, CytValue *arguments)
{
  g_ptr_array_add (self->options,
                   cyt_value_pack ("ssVs", T_ (label), verb, arguments, T_ (detail)));
}

void
cyt_sheet_end_actions (CytSheet *self, const char *style)
{
  g_ptr_array_add (self->parts, cyt_value_pack ("{ss}{ss}{sV}", "kind", "actions", "style", style,
                                                "options", take_options (self)));
}

void
cyt_sheet_add_button (CytSheet *self, const char *label, const char *verb, CytValue *arguments)
{
  g_ptr_array_add (self->bar, cyt_value_pack ("ssV", label, verb, arguments));
}

void
cyt_sheet_send (CytSheet *self, const char *title, const CytItem *drafted)
{
  CytPlayer *player = self->student->player;

  g_ptr_array_extend_and_steal (self->options, self->bar);
  cyt_sheet_end_actions (self, "bar");
  g_ptr_array_unref (self->options);
  cyt_player_tell (player, "Form", "ssoVV", CYT_LESSON_WINDOW, T_ (title), player->body->id,
                   cyt_value_new_list_take (self->parts),
                   drafted != NULL ? cyt_value_pack ("s{i}", "keep", drafted->index)
                                   : cyt_value_pack (""));
}
