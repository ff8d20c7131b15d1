#include "config.h"

#include "server/behaviours/cyt-behaviours.h"

#include <glib/gi18n.h>

#include "server/behaviours/cyt-behaviour-files.h"
#include "server/behaviours/cyt-deed.h"
#include "server/behaviours/cyt-script-values.h"
#include "server/building/cyt-blueprint.h"
#include "server/cyt-log.h"

#define MAX_WORKERS 8
#define SLOW_MS 25
#define MAX_ATTEMPTS 5
#define MAX_QUEUED 100000
/* How many runs one run may lead to, by the changes that it and they make. */
#define MAX_CONSEQUENCES 1000
#define THINK_SECONDS 2
#define THINKS_A_MINUTE (60 / THINK_SECONDS)

typedef struct
{
  /* By id, since either may be destroyed while the run waits. */
  CytObjectId object, player;
  char *verb;
  CytValue *arguments;
  char *function; /* the file and the verb */
  char *once;     /* nullable: what it has in common with runs that would add nothing to it */

  int *consequences_left; /* shared with the runs that have the same cause */
  guint n_attempts;

  GCancellable *cancellable; /* these are NULL if nobody is waiting for it */
  CytRunDoneFunc done;
  gpointer user_data;
  GDestroyNotify destroy;
} Run;

typedef struct
{
  CytBehaviours *behaviours;
  CytScriptWorker *process;
  CytScript *script;
  Run *run; /* NULL while it is idle */
  CytDeed *deed;
} Worker;

struct _CytBehaviours
{
  CytRealm *realm;
  CytBehaviourFiles *files;
  Worker workers[MAX_WORKERS];
  Worker *leader; /* nullable: the one that the queue is waiting for */

  GQueue queue;
  GHashTable *queued_once;
  const Run *cause; /* nullable: the run whose changes are being made */

  /* Both are emptied each minute. */
  GHashTable *resting; /* the functions that have been stopped at a limit */
  GHashTable *logged;
  guint n_thinks;

  guint start_source, slow_source, think_source;
};

static void
free_run (Run *run)
{
  if (run->destroy != NULL)
    run->destroy (run->user_data);
  g_clear_object (&run->cancellable);
  g_rc_box_release (run->consequences_left);
  cyt_value_unref (run->arguments);
  g_free (run->verb);
  g_free (run->function);
  g_free (run->once);
  g_free (run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, free_run)

/* A fault in "think" would otherwise fill the log. */
static void
log_fault (CytBehaviours *self, const Run *run, const char *cause)
{
  char *message = g_strdup_printf ("%s (%s)", cause, run->function);

  if (g_hash_table_add (self->logged, message))
    cyt_log ("%s", message);
}

/* The end of a run */

static void start_soon (CytBehaviours *self);

static void
fail (const Run *run, const char *message)
{
  g_autoptr (GError) error =
    g_error_new_literal (CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED, message);

  if (run->done != NULL)
    run->done (NULL, error, run->user_data);
}

static void
commit (CytBehaviours *self, const Run *run, CytDeed *deed, GVariant *returned)
{
  g_autoptr (CytValue) result = cyt_value_from_script (returned, NULL) ?: cyt_value_new_int (0);

  self->cause = run;
  cyt_deed_commit (deed);
  self->cause = NULL;
  if (run->done != NULL && !g_cancellable_is_cancelled (run->cancellable))
    run->done (result, NULL, run->user_data);
}

static void
on_run_ended (GVariant *returned, const GError *error, gpointer user_data)
{
  Worker *worker = user_data;
  CytBehaviours *self = worker->behaviours;
  g_autoptr (Run) run = g_steal_pointer (&worker->run);
  g_autoptr (CytDeed) deed = g_steal_pointer (&worker->deed);

  if (self->leader == worker)
    {
      self->leader = NULL;
      g_clear_handle_id (&self->slow_source, g_source_remove);
    }
  start_soon (self);

  gboolean was_stopped = g_error_matches (error, CYT_SCRIPT_ERROR, CYT_SCRIPT_ERROR_STOPPED);
  gboolean is_stale = !was_stopped && !cyt_deed_is_current (deed);

  if (was_stopped && run->done == NULL)
    g_hash_table_add (self->resting, g_strdup (run->function));
  if (error != NULL && !is_stale && cyt_deed_get_refusal (deed) == NULL)
    log_fault (self, run, error->message);

  if (g_cancellable_is_cancelled (run->cancellable))
    return;
  if (is_stale && run->n_attempts < MAX_ATTEMPTS)
    g_queue_push_head (&self->queue, g_steal_pointer (&run));
  else if (is_stale)
    {
      log_fault (self, run, _ ("what it read kept changing before it ended"));
      fail (run, _ ("Too much is happening at once. Try again."));
    }
  else if (cyt_deed_get_refusal (deed) != NULL)
    fail (run, cyt_deed_get_refusal (deed));
  else if (error != NULL)
    fail (run,
          _ ("That did not work, because of a fault in this world. The server’s log says where."));
  else
    commit (self, run, deed, returned);
}

/* The start of a run */

static GVariant *
answer (const char *request, GVariant *arguments, gpointer user_data, GError **error)
{
  const Worker *worker = user_data;

  if (g_str_equal (request, "source"))
    return cyt_behaviour_files_answer (request, arguments, worker->behaviours->files, error);

  g_autoptr (CytValue) values = cyt_value_from_script (arguments, error);
  g_autoptr (CytValue) result =
    values != NULL ? cyt_deed_answer (worker->deed, request, values, error) : NULL;

  return result != NULL ? cyt_value_to_script (result) : NULL;
}

static gboolean
on_slow (gpointer user_data)
{
  CytBehaviours *self = user_data;

  self->slow_source = 0;
  self->leader = NULL;
  start_soon (self);
  return G_SOURCE_REMOVE;
}

static void
start (CytBehaviours *self, Worker *worker, Run *run)
{
  g_autoptr (CytValue) arguments =
    cyt_value_pack ("osov", run->object, run->verb, run->player, run->arguments);

  if (worker->process == NULL)
    {
      worker->behaviours = self;
      worker->process = cyt_script_worker_new (cyt_behaviour_files_get_prelude (self->files));
      worker->script = cyt_script_new (worker->process, answer, worker);
    }
  worker->run = run;
  worker->deed = cyt_deed_new (self->realm, run->player);
  self->leader = worker;

  /* The last attempt is waited for, so that no other run can spoil it. */
  if (++run->n_attempts < MAX_ATTEMPTS)
    self->slow_source = g_timeout_add (SLOW_MS, on_slow, self);
  cyt_script_call_async (worker->script, "__run", cyt_value_to_script (arguments), on_run_ended,
                         worker);
}

/* A function that hangs whenever it is told of something must not take every worker. */
static gboolean
must_wait (const CytBehaviours *self, const Run *run)
{
  for (int i = 0; i < MAX_WORKERS && run->done == NULL; i++)
    if (self->workers[i].run != NULL && g_str_equal (self->workers[i].run->function, run->function))
      return TRUE;
  return FALSE;
}

static gboolean
is_pointless (const CytBehaviours *self, const Run *run)
{
  return g_cancellable_is_cancelled (run->cancellable)
         || (run->done == NULL && g_hash_table_contains (self->resting, run->function));
}

static gboolean
start_next (gpointer user_data)
{
  CytBehaviours *self = user_data;
  Worker *idle = NULL;

  self->start_source = 0;
  for (int i = MAX_WORKERS; i-- > 0;)
    if (self->workers[i].run == NULL)
      idle = &self->workers[i];

  for (GList *link = self->queue.head, *next; link != NULL && self->leader == NULL && idle != NULL;
       link = next)
    {
      next = link->next;
      if (must_wait (self, link->data))
        continue;

      g_autoptr (Run) run = link->data;

      g_queue_delete_link (&self->queue, link);
      if (run->once != NULL && run->n_attempts == 0)
        g_hash_table_remove (self->queued_once, run->once);
      if (is_pointless (self, run))
        continue;

      if (cyt_realm_lookup (self->realm, run->object) == NULL)
        fail (run, _ ("That is not here."));
      else
        start (self, idle, g_steal_pointer (&run));
    }
  return G_SOURCE_REMOVE;
}

static void
start_soon (CytBehaviours *self)
{
  if (self->start_source == 0)
    self->start_source = g_idle_add_full (G_PRIORITY_DEFAULT, start_next, self, NULL);
}

void
cyt_behaviours_run (const CytCall *call,
                    GCancellable *cancellable,
                    CytRunDoneFunc done,
                    gpointer user_data,
                    GDestroyNotify destroy)
{
  CytBehaviours *self = call->realm->behaviours;
  const CytVerb *verb = cyt_object_find_verb (call->object, call->verb, NULL);
  g_autoptr (Run) run = g_new (Run, 1);

  *run = (Run){
    call->object->id,
    call->player != NULL ? call->player->body->id : CYT_NOTHING,
    g_strdup (call->verb),
    call->arguments != NULL ? cyt_value_ref ((CytValue *) call->arguments) : cyt_value_pack (""),
    .function = g_strconcat (verb->file, ", ", call->verb, NULL),
    .consequences_left = self->cause != NULL
                           ? g_rc_box_acquire (self->cause->consequences_left)
                           : g_rc_box_dup (sizeof (int), &(int){ MAX_CONSEQUENCES }),
    .cancellable = cancellable != NULL ? g_object_ref (cancellable) : NULL,
    .done = done,
    .user_data = user_data,
    .destroy = destroy,
  };
  if (done == NULL && call->arguments == NULL)
    run->once = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", run->object,
                                 run->player, run->verb);

  if (!cyt_store_can_save (self->realm->store)
      || (run->once != NULL && g_hash_table_contains (self->queued_once, run->once)))
    return;

  if (--*run->consequences_left < 0)
    log_fault (self, run, _ ("changes and notices go round in a circle, which has been cut here"));
  else if (done == NULL && self->queue.length >= MAX_QUEUED)
    log_fault (self, run, _ ("the behaviours cannot keep up, so some notices are being dropped"));
  else
    {
      if (run->once != NULL)
        g_hash_table_add (self->queued_once, run->once);
      g_queue_push_tail (&self->queue, g_steal_pointer (&run));
      start_soon (self);
    }
}

/* The objects' side */

static CytValue *
run_later (const CytCall *call, GError **error)
{
  cyt_behaviours_run (call, NULL, NULL, NULL, NULL);
  return cyt_value_new_int (0);
}

static gboolean
think (gpointer user_data)
{
  CytBehaviours *self = user_data;
  GHashTableIter iter;
  CytObject *object;

  if (++self->n_thinks % THINKS_A_MINUTE == 0)
    {
      g_hash_table_remove_all (self->resting);
      g_hash_table_remove_all (self->logged);
    }
  for (g_hash_table_iter_init (&iter, self->realm->objects);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &object);)
    if (object->location != NULL && object->player == NULL)
      cyt_realm_notify (self->realm, object, "think", object->owner, NULL);
  return G_SOURCE_CONTINUE;
}

gboolean
cyt_behaviours_attach (CytBehaviours *self, CytObject *object, const char *file, GError **error)
{
  const CytValue *functions = cyt_behaviour_files_load (self->files, file, error);
  const char *name;
  gint64 is_published;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (functions, i), "sx", &name, &is_published); i++)
    if (g_hash_table_contains (object->verbs, name))
      return cyt_refuse (error, _ ("“%s” is both in its “verbs” and in %s"), name, file);
    else
      cyt_object_define_verb (
        object, name, (CytVerb){ run_later, is_published != 0, .file = g_intern_string (file) });

  if (self->think_source == 0)
    self->think_source = g_timeout_add (THINK_SECONDS * 1000, think, self);
  return functions != NULL;
}

static gboolean
is_from_file (gpointer name, gpointer verb, gpointer unused)
{
  return ((CytVerb *) verb)->file != NULL;
}

void
cyt_behaviours_detach (CytObject *object)
{
  g_hash_table_foreach_remove (object->verbs, is_from_file, NULL);
}

/* Their runs have changed nothing yet, and go back in the queue. */
static void
stop_workers (CytBehaviours *self)
{
  for (Worker *worker = self->workers; worker < self->workers + MAX_WORKERS; worker++)
    {
      g_clear_pointer (&worker->script, cyt_script_free);
      g_clear_pointer (&worker->process, cyt_script_worker_free);
      g_clear_pointer (&worker->deed, cyt_deed_free);
      if (worker->run != NULL)
        g_queue_push_head (&self->queue, g_steal_pointer (&worker->run));
    }
  self->leader = NULL;
  g_clear_handle_id (&self->slow_source, g_source_remove);
}

void
cyt_behaviours_forget_files (CytBehaviours *self)
{
  stop_workers (self);
  cyt_behaviour_files_free (self->files);
  self->files = cyt_behaviour_files_new (self->realm->folder, self->realm->blueprint->dropped);
  g_hash_table_remove_all (self->resting);
  g_hash_table_remove_all (self->logged);
  start_soon (self);
}

CytBehaviours *
cyt_behaviours_new (CytRealm *realm)
{
  CytBehaviours *self = g_new (CytBehaviours, 1);

  *self = (CytBehaviours){
    .realm = realm,
    .files = cyt_behaviour_files_new (realm->folder, realm->blueprint->dropped),
    .queued_once = g_hash_table_new (g_str_hash, g_str_equal),
    .resting = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .logged = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  return self;
}

void
cyt_behaviours_free (CytBehaviours *self)
{
  stop_workers (self);
  g_clear_handle_id (&self->start_source, g_source_remove);
  g_clear_handle_id (&self->think_source, g_source_remove);
  g_queue_clear_full (&self->queue, (GDestroyNotify) free_run);
  g_hash_table_unref (self->queued_once);
  g_hash_table_unref (self->resting);
  g_hash_table_unref (self->logged);
  cyt_behaviour_files_free (self->files);
  g_free (self);
}
