#include "config.h"

#include "world/session/cyt-calls.h"

#include <glib/gi18n-lib.h>

#include "world/things/cyt-thing.h"

#define DEFAULT_TIMEOUT_MS 15000

struct _CytCalls
{
  GObject parent_instance;

  CytLink *link; /* NULL once closed */
  GThread *thread;
  GQueue pending; /* of Call, oldest first */
  gint64 last_number;
  guint timeout_ms;
};

typedef struct
{
  gint64 number;
  CytValue *command;
  GTask *task;
  GSource *alarm; /* fires on the timeout, or on cancellation */
} Call;

/* A call that another thread is waiting for. */
typedef struct
{
  CytCalls *calls;
  CytObjectId object;
  const char *verb;
  CytValue *arguments;
  GCancellable *cancellable;
  GAsyncQueue *outcome;
} Errand;

G_DEFINE_FINAL_TYPE (CytCalls, cyt_calls, G_TYPE_OBJECT)

static void
cyt_calls_class_init (CytCallsClass *klass)
{
}

static void
cyt_calls_init (CytCalls *self)
{
  self->thread = g_thread_self ();
  self->timeout_ms = DEFAULT_TIMEOUT_MS;
}

CytCalls *
cyt_calls_new (CytLink *link)
{
  CytCalls *self = g_object_new (CYT_TYPE_CALLS, NULL);

  self->link = link;
  return self;
}

void
cyt_calls_set_timeout (CytCalls *self, guint milliseconds)
{
  self->timeout_ms = milliseconds;
}

gboolean
cyt_calls_are_pending (CytCalls *self)
{
  return self->pending.length > 0;
}

/* Takes @reply or @error. */
static void
end_call (Call *call, CytValue *reply, GError *error)
{
  g_autoptr (GTask) task = call->task;

  g_queue_remove (&CYT_CALLS (g_task_get_source_object (task))->pending, call);
  g_source_destroy (call->alarm);
  g_source_unref (call->alarm);
  cyt_value_unref (call->command);
  g_free (call);

  if (reply != NULL)
    g_task_return_pointer (task, reply, (GDestroyNotify) cyt_value_unref);
  else
    g_task_return_error (task, error);
}

static gboolean
on_alarm (gpointer user_data)
{
  Call *call = user_data;
  const CytCalls *self = g_task_get_source_object (call->task);

  if (cyt_link_is_interrupted (self->link)
      && !g_cancellable_is_cancelled (g_task_get_cancellable (call->task)))
    return G_SOURCE_CONTINUE;
  end_call (call, NULL,
            g_error_new_literal (G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                                 _ ("The server did not answer in time.")));
  return G_SOURCE_REMOVE;
}

static GError *
new_closed_error (void)
{
  return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                              _ ("You are not connected to the server."));
}

void
cyt_calls_call_async (CytCalls *self,
                      CytObjectId object,
                      const char *verb,
                      CytValue *arguments,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  Call *call = g_new (Call, 1);
  GError *error = NULL;

  call->number = ++self->last_number;
  call->command =
    cyt_value_pack ("xosV", call->number, object, verb,
                    arguments != NULL ? cyt_value_ref (arguments) : cyt_value_pack (""));
  call->task = g_task_new (self, cancellable, callback, user_data);
  call->alarm = g_timeout_source_new (self->timeout_ms);
  g_queue_push_tail (&self->pending, call);

  if (cancellable != NULL)
    {
      g_autoptr (GSource) cancellation = g_cancellable_source_new (cancellable);

      g_source_set_dummy_callback (cancellation);
      g_source_add_child_source (call->alarm, cancellation);
    }
  g_source_set_callback (call->alarm, on_alarm, call, NULL);
  g_source_attach (call->alarm, NULL);

  if (self->link != NULL && cyt_link_send_values (self->link, "call", call->command, &error))
    return;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED)
      && cyt_link_is_interrupted (self->link) && !cyt_link_is_guest (self->link))
    g_error_free (error);
  else
    end_call (call, NULL, error ?: new_closed_error ());
}

CytValue *
cyt_calls_call_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
on_errand_done (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GAsyncQueue) outcome = user_data;

  g_async_queue_push (outcome, g_object_ref (result));
}

static gboolean
start_errand (gpointer user_data)
{
  const Errand *errand = user_data;

  cyt_calls_call_async (errand->calls, errand->object, errand->verb, errand->arguments,
                        errand->cancellable, on_errand_done, g_async_queue_ref (errand->outcome));
  return G_SOURCE_REMOVE;
}

CytValue *
cyt_calls_call_sync (CytCalls *self,
                     CytObjectId object,
                     const char *verb,
                     CytValue *arguments,
                     GCancellable *cancellable,
                     GError **error)
{
  if (g_thread_self () == self->thread)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK,
                           "A blocking call cannot be made on the main loop's thread");
      return NULL;
    }

  g_autoptr (GAsyncQueue) outcome = g_async_queue_new ();
  Errand errand = { self, object, verb, arguments, cancellable, outcome };

  g_idle_add_full (G_PRIORITY_DEFAULT, start_errand, &errand, NULL);

  g_autoptr (GAsyncResult) result = g_async_queue_pop (outcome);

  return cyt_calls_call_finish (result, error);
}

/* A call that has timed out may still be answered. */
static Call *
find_call (CytCalls *self, gint64 number)
{
  for (const GList *link = self->pending.head; link != NULL; link = link->next)
    if (((Call *) link->data)->number == number)
      return link->data;
  return NULL;
}

gboolean
cyt_calls_read_reply (CytCalls *self, const CytValue *values)
{
  CytValue *reply;
  gint64 number;

  if (!cyt_value_unpack (values, "xv", &number, &reply))
    return FALSE;
  if (find_call (self, number) != NULL)
    end_call (find_call (self, number), cyt_value_ref (reply), NULL);
  return TRUE;
}

gboolean
cyt_calls_read_fail (CytCalls *self, const CytValue *values)
{
  const char *message;
  gint64 number;

  if (!cyt_value_unpack (values, "xs", &number, &message))
    return FALSE;
  if (find_call (self, number) != NULL)
    end_call (find_call (self, number), NULL,
              g_error_new_literal (CYT_THING_ERROR, CYT_THING_ERROR_CALL, message));
  return TRUE;
}

void
cyt_calls_resend (CytCalls *self)
{
  for (const GList *link = self->pending.head; link != NULL; link = link->next)
    {
      const Call *call = link->data;

      cyt_link_send_values (self->link, "call", call->command, NULL);
      g_source_set_ready_time (call->alarm,
                               g_get_monotonic_time () + (gint64) self->timeout_ms * 1000);
    }
}

void
cyt_calls_note_interruption (CytCalls *self)
{
  while (self->pending.length > 0 && cyt_link_is_guest (self->link))
    end_call (
      g_queue_peek_head (&self->pending), NULL,
      g_error_new_literal (
        G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
        _ ("The connection was lost before the server answered, so that may not have been done.")));
}

void
cyt_calls_note_crossing (CytCalls *self)
{
  while (self->pending.length > 0)
    end_call (
      g_queue_peek_head (&self->pending), NULL,
      g_error_new_literal (
        G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
        _ ("You went to another server before that was answered, so it may not have been done.")));
}

void
cyt_calls_close (CytCalls *self)
{
  self->link = NULL;
  while (self->pending.length > 0)
    end_call (g_queue_peek_head (&self->pending), NULL, new_closed_error ());
}
