#include "geometry/cyt-jobs.h"

/* Each helper holds a reference, since one may get its turn only after all is done. */
struct _CytJobs
{
  CytJobFunc run;
  gpointer user_data;
  guint count, taken;
  int started;
  GAsyncQueue *done; /* of job numbers, plus one */
};

static void
clear_jobs (gpointer self)
{
  g_async_queue_unref (((CytJobs *) self)->done);
}

static gboolean
run_next (CytJobs *self)
{
  guint job = g_atomic_int_add (&self->started, 1);

  if (job >= self->count)
    return FALSE;
  self->run (job, self->user_data);
  g_async_queue_push (self->done, GUINT_TO_POINTER (job + 1));
  return TRUE;
}

static void
help (gpointer self, gpointer unused)
{
  while (run_next (self))
    continue;
  g_atomic_rc_box_release_full (self, clear_jobs);
}

static gpointer
make_helpers (gpointer unused)
{
  return g_thread_pool_new (help, NULL, (int) g_get_num_processors () - 1, FALSE, NULL);
}

CytJobs *
cyt_jobs_start (guint count, CytJobFunc run, gpointer user_data)
{
  static GOnce once = G_ONCE_INIT;
  CytJobs *self = g_atomic_rc_box_new (CytJobs);

  *self = (CytJobs){ run, user_data, count, .done = g_async_queue_new () };
  for (guint i = 1;
       i < count && (int) i <= g_thread_pool_get_max_threads (g_once (&once, make_helpers, NULL));
       i++)
    g_thread_pool_push (once.retval, g_atomic_rc_box_acquire (self), NULL);
  return self;
}

gboolean
cyt_jobs_take_done (CytJobs *self, guint *job)
{
  if (self->taken++ == self->count)
    {
      g_atomic_rc_box_release_full (self, clear_jobs);
      return FALSE;
    }

  if (g_async_queue_length (self->done) == 0)
    run_next (self);
  *job = GPOINTER_TO_UINT (g_async_queue_pop (self->done)) - 1;
  return TRUE;
}

void
cyt_jobs_run (guint count, CytJobFunc run, gpointer user_data)
{
  CytJobs *self = cyt_jobs_start (count, run, user_data);
  guint job;

  while (cyt_jobs_take_done (self, &job))
    continue;
}
