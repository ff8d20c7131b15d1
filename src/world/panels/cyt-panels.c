#include "world/panels/cyt-panels.h"

/* Past these, the oldest goes. */
#define MAX_CHAT_LINES 2000
#define MAX_WINDOWS 8
#define MAX_CARDS 20000

#define N_CARD_PANELS (CYT_PANEL_OFFERS + 1)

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
  return g_str_equal (a->title, b->title) && g_str_equal (a->text, b->text) && a->form == b->form
         && a->object == b->object && cyt_value_equal (a->commands, b->commands)
         && a->is_done == b->is_done && a->points == b->points && a->out_of == b->out_of
         && cyt_value_equal (a->fields, b->fields) && b->picture == NULL
         && a->attachment == b->attachment;
}

/* Takes @card. A resynchronisation sends everything again, and that must not look like news. */
static gboolean
put_card (CytPanels *self, CytPanel panel, CytCard *card)
{
  CytCard *previous = g_hash_table_lookup (self->cards[panel], card->id);
  guint position = g_list_model_get_n_items (G_LIST_MODEL (self->lists[panel]));

  if (previous != NULL ? equal_cards (previous, card) : position >= MAX_CARDS)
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

CytCard *
cyt_panels_lookup (CytPanels *self, CytPanel panel, const char *id)
{
  return g_hash_table_lookup (self->cards[panel], id);
}

CytCard *
cyt_panels_get_form (CytPanels *self)
{
  GHashTableIter iter;
  CytCard *card;

  for (g_hash_table_iter_init (&iter, self->cards[CYT_PANEL_WINDOWS]);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &card);)
    if (card->form != NULL)
      return card;
  return NULL;
}

void
cyt_panels_remove (CytPanels *self, CytPanel panel, const char *id)
{
  CytCard *card = cyt_panels_lookup (self, panel, id);
  guint position;

  if (card == NULL || !g_list_store_find (self->lists[panel], card, &position))
    return;
  g_hash_table_remove (self->cards[panel], id);
  g_list_store_remove (self->lists[panel], position);
}

void
cyt_panels_illustrate (CytPanels *self, const CytCard *entry, cairo_surface_t *picture)
{
  CytCard *card = cyt_card_new (entry->id, entry->title, entry->text);

  card->fields = cyt_value_ref (entry->fields);
  card->picture = picture;
  if (cyt_panels_lookup (self, CYT_PANEL_LAB_BOOK, entry->id) == entry)
    put_card (self, CYT_PANEL_LAB_BOOK, card);
  else
    g_object_unref (card);
}

static gboolean
put_window (CytPanels *self, CytCard *card)
{
  put_card (self, CYT_PANEL_WINDOWS, card);
  if (g_hash_table_size (self->cards[CYT_PANEL_WINDOWS]) > MAX_WINDOWS)
    {
      g_autoptr (CytCard) oldest =
        g_list_model_get_item (G_LIST_MODEL (self->lists[CYT_PANEL_WINDOWS]), 0);

      cyt_panels_remove (self, CYT_PANEL_WINDOWS, oldest->id);
    }
  return TRUE;
}

void
cyt_panels_put_window (CytPanels *self, CytCard *card)
{
  put_window (self, card);
}

void
cyt_panels_clear (CytPanels *self)
{
  for (guint i = 0; i < N_CARD_PANELS; i++)
    {
      g_hash_table_remove_all (self->cards[i]);
      g_list_store_remove_all (self->lists[i]);
    }
}

static gboolean
read_notice (CytPanels *self, const CytValue *values)
{
  const char *text;

  if (!cyt_value_unpack (values, "s", &text))
    return FALSE;
  cyt_panels_add_chat (self, CYT_CHAT_TEXT, FALSE, "", text);
  return TRUE;
}

static gboolean
read_text (CytPanels *self, const CytValue *values)
{
  const char *id, *title, *body;

  return cyt_value_unpack (values, "sss", &id, &title, &body)
         && put_window (self, cyt_card_new (id, title, body));
}

static gboolean
read_commands (CytPanels *self, const CytValue *values)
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

static gboolean
read_form (CytPanels *self, const CytValue *values)
{
  CytForm *form = cyt_form_new (values);
  const CytCard *previous = cyt_panels_get_form (self);
  const char *id, *title;

  if (form == NULL)
    return FALSE;
  cyt_value_unpack (values, "ss", &id, &title);
  if (previous != NULL && !g_str_equal (previous->id, id))
    cyt_panels_remove (self, CYT_PANEL_WINDOWS, previous->id);

  CytCard *card = cyt_card_new (id, title, "");

  card->form = form;
  return put_window (self, card);
}

static gboolean
read_close (CytPanels *self, const CytValue *values)
{
  const char *id;

  if (!cyt_value_unpack (values, "s", &id))
    return FALSE;
  cyt_panels_remove (self, CYT_PANEL_WINDOWS, id);
  return TRUE;
}

static gboolean
read_forget (CytPanels *self, const CytValue *values)
{
  const char *kind, *id;

  if (!cyt_value_unpack (values, "ss", &kind, &id))
    return FALSE;
  if (g_str_equal (kind, "Goal") || g_str_equal (kind, "Page"))
    cyt_panels_remove (self, g_str_equal (kind, "Goal") ? CYT_PANEL_GOALS : CYT_PANEL_SHELF, id);
  return TRUE;
}

static gboolean
read_offer (CytPanels *self, const CytValue *values)
{
  const char *verb, *text;

  return cyt_value_unpack (values, "ss", &verb, &text)
         && put_card (self, CYT_PANEL_OFFERS, cyt_card_new (verb, "", text));
}

static gboolean
read_goal (CytPanels *self, const CytValue *values)
{
  const char *id, *text, *state;
  double points, out_of;

  if (!cyt_value_unpack (values, "sssff", &id, &text, &state, &points, &out_of))
    return FALSE;

  CytCard *card = cyt_card_new (id, "", text);

  card->is_done = g_str_equal (state, "done");
  card->points = points;
  card->out_of = out_of;
  if (cyt_value_get_item (values, 5) != NULL)
    card->fields = cyt_value_ref (cyt_value_get_item (values, 5));
  return put_card (self, CYT_PANEL_GOALS, card);
}

static gboolean
read_article (CytPanels *self, CytPanel panel, const CytValue *values)
{
  const char *id;
  CytValue *fields;

  if (!cyt_value_unpack (values, "sl", &id, &fields))
    return FALSE;

  CytCard *card = cyt_card_new (id, cyt_value_lookup_string (fields, "title") ?: "",
                                cyt_value_lookup_string (fields, "text") ?: "");

  card->fields = cyt_value_ref (fields);
  return put_card (self, panel, card);
}

gboolean
cyt_panels_read (CytPanels *self, const char *directive, const CytValue *values)
{
  static const struct
  {
    const char *name;
    gboolean (*read) (CytPanels *self, const CytValue *values);
  } readers[] = { { "Text", read_text },     { "Commands", read_commands },
                  { "Form", read_form },     { "Close", read_close },
                  { "Goal", read_goal },     { "Forget", read_forget },
                  { "Notice", read_notice }, { "Offer", read_offer } };

  for (guint i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_str_equal (directive, readers[i].name))
      return readers[i].read (self, values);
  if (g_str_equal (directive, "Entry"))
    return read_article (self, CYT_PANEL_LAB_BOOK, values);
  return !g_str_equal (directive, "Page") || read_article (self, CYT_PANEL_SHELF, values);
}
