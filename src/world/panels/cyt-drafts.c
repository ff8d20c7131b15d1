#include "world/panels/cyt-drafts.h"

#define DELAY_MS 700

struct _CytDrafts
{
  GObject parent_instance;

  CytCalls *calls;
  CytValue *waiting; /* nullable: {object, verb, arguments} */
  guint source;
  guint n_unanswered;
  char *failure;
};

G_DEFINE_FINAL_TYPE (CytDrafts, cyt_drafts, G_TYPE_OBJECT)

static guint changed_signal;

static void
on_answered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytDrafts) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, &error);

  self->n_unanswered--;
  g_free (self->failure);
  self->failure = error != NULL ? g_strdup (error->message) : NULL;
  g_signal_emit (self, changed_signal, 0);
}

void
cyt_drafts_flush (CytDrafts *self)
{
  g_autoptr (CytValue) call = g_steal_pointer (&self->waiting);
  CytObjectId object;
  const char *verb;
  CytValue *arguments;

  g_clear_handle_id (&self->source, g_source_remove);
  if (!cyt_value_unpack (call, "osl", &object, &verb, &arguments))
    return;
  self->n_unanswered++;
  cyt_calls_call_async (self->calls, object, verb, arguments, NULL, on_answered,
                        g_object_ref (self));
}

static gboolean
on_due (gpointer self)
{
  cyt_drafts_flush (self);
  return G_SOURCE_REMOVE;
}

void
cyt_drafts_put (CytDrafts *self, CytObjectId object, const char *verb, CytValue *arguments)
{
  if (g_strcmp0 (cyt_value_get_string (cyt_value_get_item (self->waiting, 1)), verb) != 0)
    cyt_drafts_flush (self);

  g_clear_pointer (&self->waiting, cyt_value_unref);
  self->waiting = cyt_value_pack ("osV", object, verb, arguments);
  if (self->source == 0)
    self->source = g_timeout_add (DELAY_MS, on_due, self);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_edited (CytDrafts *self, CytForm *form)
{
  cyt_drafts_put (self, form->object, form->draft.value,
                  cyt_form_get_arguments (form, &form->draft));
}

void
cyt_drafts_follow (CytDrafts *self, CytForm *form)
{
  /* The last form's may have the same verb. */
  cyt_drafts_flush (self);
  g_clear_pointer (&self->failure, g_free);
  if (form->draft.value != NULL)
    g_signal_connect_object (form, "edited", G_CALLBACK (on_edited), self, G_CONNECT_SWAPPED);
}

gboolean
cyt_drafts_are_pending (CytDrafts *self)
{
  return self->waiting != NULL || self->n_unanswered > 0;
}

const char *
cyt_drafts_get_failure (CytDrafts *self)
{
  return self->failure;
}

static void
cyt_drafts_finalize (GObject *object)
{
  CytDrafts *self = CYT_DRAFTS (object);

  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_pointer (&self->waiting, cyt_value_unref);
  g_object_unref (self->calls);
  g_free (self->failure);

  G_OBJECT_CLASS (cyt_drafts_parent_class)->finalize (object);
}

static void
cyt_drafts_class_init (CytDraftsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_drafts_finalize;

  changed_signal = g_signal_new ("changed", CYT_TYPE_DRAFTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
cyt_drafts_init (CytDrafts *self)
{
}

CytDrafts *
cyt_drafts_new (CytCalls *calls)
{
  CytDrafts *self = g_object_new (CYT_TYPE_DRAFTS, NULL);

  self->calls = g_object_ref (calls);
  return self;
}
