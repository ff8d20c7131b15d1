#include "world/panels/cyt-panels.h"

/* Past these, the oldest goes. */
#define MAX_CHAT_LINES 2000
#define MAX_WINDOWS 8

#define N_CARD_PANELS (CYT_PANEL_LAB_BOOK + 1)

struct _CytPanels
{
  GListStore *lists[CYT_N_PANELS];
  GHashTable *cards[N_CARD_PANELS]; /* by id */
};

CytPanels *
cyt_panels_new (void)
{
  CytPanels *self = g_new (CytPanels, 1);

  for (guint i = 0; i < N_CARD_PANELS; i++)
    {
      self->lists[i] = g_list_store_new (CYT_TYPE_CARD);
      self->cards[i] = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
    }
  self->lists[CYT_PANEL_CHAT] = g_list_store_new (CYT_TYPE_CHAT_LINE);
  self->lists[CYT_PANEL_NEARBY] = g_list_store_new (CYT_TYPE_NEARBY_ITEM);
  return self;
}

void
cyt_panels_free (CytPanels *self)
{
  for (guint i = 0; i < N_CARD_PANELS; i++)
    g_hash_table_unref (self->cards[i]);
  for (guint i = 0; i < CYT_N_PANELS; i++)
    g_object_unref (self->lists[i]);
  g_free (self);
}

GListStore *
cyt_panels_get (CytPanels *self, CytPanel panel)
{
  return self->lists[panel];
}

void
cyt_panels_add_chat (
  CytPanels *self, CytChatKind kind, gboolean is_own, const char *speaker, const char *text)
{
  g_autoptr (CytChatLine) line = cyt_chat_line_new (kind, is_own, speaker, text);
  GListStore *chat = self->lists[CYT_PANEL_CHAT];

  if (g_list_model_get_n_items (G_LIST_MODEL (chat)) == MAX_CHAT_LINES)
    g_list_store_remove (chat, 0);
  g_list_store_append (chat, line);
}

static gboolean
equal_cards (const CytCard *a, const CytCard *b)
{
  return g_str_equal (a->title, b->title) && g_str_equal (a->text, b->text)
         && a->object == b->object && cyt_value_equal (a->commands, b->commands)
         && a->is_done == b->is_done && a->points == b->points && a->out_of == b->out_of
         && a->time == b->time;
}

/* Takes @card. A resynchronisation sends everything again, and that must not look like news. */
static gboolean
put_card (CytPanels *self, CytPanel panel, CytCard *card)
{
  CytCard *previous = g_hash_table_lookup (self->cards[panel], card->id);
  guint position = g_list_model_get_n_items (G_LIST_MODEL (self->lists[panel]));

  if (previous != NULL && equal_cards (previous, card))
    {
      g_object_unref (card);
      return TRUE;
    }

  gboolean replaces =
    previous != NULL && g_list_store_find (self->lists[panel], previous, &position);

  g_hash_table_replace (self->cards[panel], card->id, card);
  g_list_store_splice (self->lists[panel], position, replaces, (gpointer *) &card, 1);
  return TRUE;
}

void
cyt_panels_close_window (CytPanels *self, const char *id)
{
  CytCard *card = g_hash_table_lookup (self->cards[CYT_PANEL_WINDOWS], id);
  guint position;

  if (card == NULL || !g_list_store_find (self->lists[CYT_PANEL_WINDOWS], card, &position))
    return;
  g_hash_table_remove (self->cards[CYT_PANEL_WINDOWS], id);
  g_list_store_remove (self->lists[CYT_PANEL_WINDOWS], position);
}

static gboolean
put_window (CytPanels *self, CytCard *card)
{
  put_card (self, CYT_PANEL_WINDOWS, card);
  if (g_hash_table_size (self->cards[CYT_PANEL_WINDOWS]) > MAX_WINDOWS)
    {
      g_autoptr (CytCard) oldest =
        g_list_model_get_item (G_LIST_MODEL (self->lists[CYT_PANEL_WINDOWS]), 0);

      cyt_panels_close_window (self, oldest->id);
    }
  return TRUE;
}

gboolean
cyt_panels_read_text (CytPanels *self, const CytValue *values)
{
  const char *id, *title, *body;

  return cyt_value_unpack (values, "sss", &id, &title, &body)
         && put_window (self, cyt_card_new (id, title, body));
}

gboolean
cyt_panels_read_commands (CytPanels *self, const CytValue *values)
{
  const char *id, *title, *label, *verb;
  CytValue *commands, *arguments;
  CytObjectId object;

  if (!cyt_value_unpack (values, "ssol", &id, &title, &object, &commands))
    return FALSE;
  for (guint i = 0; i < cyt_value_get_length (commands); i++)
    if (!cyt_value_unpack (cyt_value_get_item (commands, i), "ssl", &label, &verb, &arguments))
      return FALSE;

  CytCard *card = cyt_card_new (id, title, "");

  card->object = object;
  card->commands = cyt_value_ref (commands);
  return put_window (self, card);
}

gboolean
cyt_panels_read_close (CytPanels *self, const CytValue *values)
{
  const char *id;

  if (!cyt_value_unpack (values, "s", &id))
    return FALSE;
  cyt_panels_close_window (self, id);
  return TRUE;
}

gboolean
cyt_panels_read_goal (CytPanels *self, const CytValue *values)
{
  const char *id, *text, *state;
  double points, out_of;

  if (!cyt_value_unpack (values, "sssff", &id, &text, &state, &points, &out_of))
    return FALSE;

  CytCard *card = cyt_card_new (id, "", text);

  card->is_done = g_str_equal (state, "done");
  card->points = points;
  card->out_of = out_of;
  return put_card (self, CYT_PANEL_GOALS, card);
}

gboolean
cyt_panels_read_entry (CytPanels *self, const CytValue *values)
{
  const char *id;
  CytValue *fields;

  if (!cyt_value_unpack (values, "sl", &id, &fields))
    return FALSE;

  CytCard *card = cyt_card_new (id, cyt_value_lookup_string (fields, "title") ?: "",
                                cyt_value_lookup_string (fields, "text") ?: "");

  card->time = cyt_value_get_float (cyt_value_lookup (fields, "time"));
  return put_card (self, CYT_PANEL_LAB_BOOK, card);
}
