#include "config.h"

#include "ui/cyt-announcer.h"

#include <glib/gi18n.h>

#include "world/panels/cyt-guide.h"

/* A screen reader asks for the text some time after it hears of it. */
#define NOTICE_SECONDS 30
/* What one command sets off is said together, and after any move of the focus, which would cut it
 * short. */
#define GATHERING_MS 300
/* In a flood of chat, the rest is there to be read. */
#define MAX_GATHERED 4000

#define CYT_TYPE_NOTICE (cyt_notice_get_type ())
G_DECLARE_FINAL_TYPE (CytNotice, cyt_notice, CYT, NOTICE, AtkObject)

struct _CytNotice
{
  AtkObject parent_instance;
};

G_DEFINE_FINAL_TYPE (CytNotice, cyt_notice, ATK_TYPE_OBJECT)

/* Orca takes an object with no state for one that has gone. */
static AtkStateSet *
cyt_notice_ref_state_set (AtkObject *object)
{
  AtkStateType states[] = { ATK_STATE_ENABLED, ATK_STATE_SENSITIVE, ATK_STATE_SHOWING,
                            ATK_STATE_VISIBLE };
  AtkStateSet *set = atk_state_set_new ();

  atk_state_set_add_states (set, states, G_N_ELEMENTS (states));
  return set;
}

static void
cyt_notice_class_init (CytNoticeClass *klass)
{
  ATK_OBJECT_CLASS (klass)->ref_state_set = cyt_notice_ref_state_set;
}

static void
cyt_notice_init (CytNotice *self)
{
}

static gboolean
keep_no_longer (gpointer notice)
{
  return G_SOURCE_REMOVE;
}

/* As a notification, since Orca 43 does not hear ATK's "announcement" signal. */
void
cyt_announce (GtkWidget *widget, const char *text)
{
  AtkObject *notice = g_object_new (CYT_TYPE_NOTICE, NULL);

  atk_object_set_role (notice, ATK_ROLE_NOTIFICATION);
  atk_object_set_name (notice, text);
  atk_object_set_parent (notice, gtk_widget_get_accessible (gtk_widget_get_toplevel (widget)));
  atk_object_notify_state_change (notice, ATK_STATE_SHOWING, TRUE);
  g_timeout_add_seconds_full (G_PRIORITY_LOW, NOTICE_SECONDS, keep_no_longer, notice,
                              g_object_unref);
}

/* A session */

#define CYT_TYPE_NARRATOR (cyt_narrator_get_type ())
G_DECLARE_FINAL_TYPE (CytNarrator, cyt_narrator, CYT, NARRATOR, GObject)

struct _CytNarrator
{
  GObject parent_instance;

  GtkWidget *widget;
  CytSession *session; /* owns it */
  GHashTable *said; /* the last words on each topic, since servers send again what is unchanged */
  gboolean has_arrived;   /* What comes before the first place is the record of earlier visits. */
  GHashTable *paragraphs; /* those of the open form */
  GString *gathered;
  guint source;
};

G_DEFINE_FINAL_TYPE (CytNarrator, cyt_narrator, G_TYPE_OBJECT)

static gboolean say_gathered (gpointer user_data);

static void
gather (CytNarrator *self)
{
  if (self->source == 0)
    self->source = g_timeout_add (GATHERING_MS, say_gathered, self);
}

static void
say (CytNarrator *self, const char *text)
{
  if (text[0] == '\0' || self->gathered->len > MAX_GATHERED)
    return;
  g_string_append_printf (self->gathered, "%s%s", self->gathered->len > 0 ? "\n" : "", text);
  gather (self);
}

/* Takes @text. */
static void
say_if_news (CytNarrator *self, const char *kind, const char *id, char *text)
{
  char *topic = g_strconcat (kind, " ", id, NULL);

  if (self->has_arrived && g_strcmp0 (g_hash_table_lookup (self->said, topic), text) != 0)
    say (self, text);
  g_hash_table_insert (self->said, topic, text);
}

static void
tell_chat (CytNarrator *self, gpointer item)
{
  const CytChatLine *line = item;
  g_autofree char *text = g_strconcat (line->speaker,
                                       line->kind == CYT_CHAT_SAY     ? ": "
                                       : line->kind == CYT_CHAT_EMOTE ? " "
                                                                      : "",
                                       line->text, NULL);

  if (!line->is_own)
    say (self, text);
}

static void
tell_goal (CytNarrator *self, gpointer item)
{
  const CytCard *goal = item;

  say_if_news (self, "goal", goal->id,
               goal->is_done ? g_strdup_printf (_ ("Goal reached: %s"), goal->text)
                             : g_strdup (""));
}

/* Where the goal has got to is said last, and not each step of a server's getting there. */
static gboolean
say_gathered (gpointer user_data)
{
  CytNarrator *self = user_data;
  CytGuide *guide = cyt_session_get_guide (self->session);
  const CytCard *goal = cyt_guide_get_goal (guide);
  const char *destination = cyt_guide_get_destination (guide);

  if (self->has_arrived)
    {
      say_if_news (self, "next", "",
                   goal != NULL ? g_strdup_printf (_ ("Next goal: %s"), goal->text)
                                : g_strdup (""));
      say_if_news (self, "destination", "",
                   destination != NULL ? g_strdup_printf (_ ("In front of you: %s"), destination)
                                       : g_strdup (""));
    }
  if (self->widget != NULL && self->gathered->len > 0)
    cyt_announce (self->widget, self->gathered->str);
  g_string_truncate (self->gathered, 0);
  self->source = 0;
  return G_SOURCE_REMOVE;
}

static void
tell_entry (CytNarrator *self, gpointer item)
{
  const CytCard *entry = item;

  /* Translators: the title and the text of an entry. */
  say_if_news (self, "entry", entry->id,
               g_strdup_printf (_ ("In the lab book: %s. %s"), entry->title, entry->text));
}

/* A form comes whole after each action, and only its new paragraphs are news. */
static void
tell_paragraph (CytNarrator *self, GHashTable *shown, const char *text)
{
  if (g_hash_table_add (shown, g_strdup (text)) && !g_hash_table_contains (self->paragraphs, text))
    say (self, text);
}

/* The focus reads out a form's controls, but never reaches its paragraphs. */
static void
tell_window (CytNarrator *self, gpointer item)
{
  const CytCard *window = item;

  if (window->form == NULL)
    {
      say (self, window->title);
      say (self, window->text);
      return;
    }

  GHashTable *shown = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  tell_paragraph (self, shown, window->title);
  for (guint i = 0; i < window->form->parts->len; i++)
    {
      const CytPart *part = cyt_form_get_part (window->form, i);
      g_autofree char *text = g_strstrip (g_strconcat (part->label, "\n", part->text, NULL));

      tell_paragraph (self, shown, text);
    }
  g_hash_table_unref (self->paragraphs);
  self->paragraphs = shown;
}

static void
tell_place (CytNarrator *self, gpointer item)
{
  const CytNearbyItem *place = item;

  if (place->kind != CYT_NEARBY_PLACE)
    return;
  self->has_arrived = TRUE;
  say_if_news (self, "place", "",
               g_strstrip (g_strconcat (place->name, "\n", place->description, NULL)));
}

static const struct
{
  CytPanel panel;
  void (*tell) (CytNarrator *self, gpointer item);
} tellers[] = {
  { CYT_PANEL_CHAT, tell_chat },      { CYT_PANEL_GOALS, tell_goal },
  { CYT_PANEL_LAB_BOOK, tell_entry }, { CYT_PANEL_WINDOWS, tell_window },
  { CYT_PANEL_NEARBY, tell_place },
};

static void
on_items_changed (CytNarrator *self, guint position, guint removed, guint added, GListModel *model)
{
  for (guint i = 0; i < G_N_ELEMENTS (tellers); i++)
    for (guint j = 0; j < added && model == cyt_session_get_panel (self->session, tellers[i].panel);
         j++)
      {
        g_autoptr (GObject) item = g_list_model_get_item (model, position + j);

        tellers[i].tell (self, item);
      }

  /* A form that is opened again is read again. */
  if (cyt_panels_get_form (cyt_session_get_panels (self->session)) == NULL)
    g_hash_table_remove_all (self->paragraphs);
}

static void
cyt_narrator_finalize (GObject *object)
{
  CytNarrator *self = CYT_NARRATOR (object);

  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_weak_pointer (&self->widget);
  g_hash_table_unref (self->said);
  g_hash_table_unref (self->paragraphs);
  g_string_free (self->gathered, TRUE);

  G_OBJECT_CLASS (cyt_narrator_parent_class)->finalize (object);
}

static void
cyt_narrator_class_init (CytNarratorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_narrator_finalize;
}

static void
cyt_narrator_init (CytNarrator *self)
{
  self->said = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->paragraphs = g_hash_table_new (g_str_hash, g_str_equal);
  self->gathered = g_string_new (NULL);
}

static void
on_session_ended (gpointer self, GObject *session)
{
  g_object_unref (self);
}

void
cyt_announce_session (GtkWidget *widget, CytSession *session)
{
  CytNarrator *self = g_object_new (CYT_TYPE_NARRATOR, NULL);

  self->session = session;
  g_set_weak_pointer (&self->widget, widget);
  g_object_weak_ref (G_OBJECT (session), on_session_ended, self);
  for (guint i = 0; i < G_N_ELEMENTS (tellers); i++)
    g_signal_connect_object (cyt_session_get_panel (session, tellers[i].panel), "items-changed",
                             G_CALLBACK (on_items_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (cyt_session_get_guide (session), "changed", G_CALLBACK (gather), self,
                           G_CONNECT_SWAPPED);
}
