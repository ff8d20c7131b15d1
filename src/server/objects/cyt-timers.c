#include "server/objects/cyt-timers.h"

#include "server/behaviours/cyt-behaviours.h"
#include "server/players/cyt-player.h"

/* So that a timer that sets itself again cannot keep the server busy. */
#define MIN_SECONDS 0.1
#define MAX_SECONDS 1e9

typedef struct
{
  CytTimers *timers;
  CytObject *object;
  char *verb;
  CytPlayer *player;
  CytValue *arguments;
  gint64 due;
  GSequenceIter *place;      /* NULL once it has fallen due */
  GCancellable *cancellable; /* for a behaviour that it has started */
} Timer;

struct _CytTimers
{
  CytRealm *realm;
  GHashTable *all;
  GSequence *waiting; /* the soonest first */
  guint source;
  gint64 lead; /* the most that the calendar has been ahead of the monotonic clock */
};

/* The calendar's time, which counts a computer's sleep, but never set back. */
static gint64
get_now (CytTimers *self)
{
  gint64 monotonic = g_get_monotonic_time ();

  self->lead = MAX (self->lead, g_get_real_time () - monotonic);
  return monotonic + self->lead;
}

static guint
hash_timer (gconstpointer data)
{
  const Timer *timer = data;

  return g_direct_hash (timer->object) ^ g_str_hash (timer->verb)
         ^ g_direct_hash (timer->player) * 31;
}

static gboolean
is_same_timer (gconstpointer a, gconstpointer b)
{
  const Timer *first = a, *second = b;

  return first->object == second->object && first->player == second->player
         && g_str_equal (first->verb, second->verb);
}

static int
compare_due (gconstpointer a, gconstpointer b, gpointer unused)
{
  return (((const Timer *) a)->due > ((const Timer *) b)->due)
         - (((const Timer *) a)->due < ((const Timer *) b)->due);
}

static void
free_timer (gpointer data)
{
  Timer *timer = data;

  g_clear_pointer (&timer->place, g_sequence_remove);
  g_cancellable_cancel (timer->cancellable);
  g_clear_object (&timer->cancellable);
  cyt_value_unref (timer->arguments);
  g_free (timer->verb);
  g_free (timer);
}

static CytObjectId
id_of (const CytPlayer *player)
{
  return player != NULL ? player->body->id : CYT_NOTHING;
}

static void
unstore (const Timer *timer)
{
  cyt_store_write (timer->timers->realm->store,
                   "DELETE FROM timers WHERE object = ? AND verb = ? AND player = ?", "oso",
                   timer->object->id, timer->verb, id_of (timer->player));
}

/* It is forgotten in the same commit as what it did, so it takes effect exactly once. */
static void
on_fired (CytValue *result, const GError *error, gpointer user_data)
{
  Timer *timer = user_data;

  unstore (timer);
  g_hash_table_remove (timer->timers->all, timer);
}

static void
fire (Timer *timer)
{
  CytRealm *realm = timer->timers->realm;
  const CytVerb *verb = cyt_object_find_verb (timer->object, timer->verb, NULL);
  g_autofree char *name = g_strdup (timer->verb);
  g_autoptr (CytValue) arguments = cyt_value_ref (timer->arguments);
  CytCall call = { realm, timer->object, NULL, timer->player, name, arguments };

  g_clear_pointer (&timer->place, g_sequence_remove);
  if (verb != NULL && verb->file != NULL)
    {
      timer->cancellable = g_cancellable_new ();
      cyt_behaviours_run (&call, timer->cancellable, on_fired, timer, NULL);
      return;
    }
  on_fired (NULL, NULL, timer);
  cyt_realm_notify (realm, call.object, call.verb, call.player, call.arguments);
}

static Timer *
get_soonest (const CytTimers *self)
{
  return g_sequence_is_empty (self->waiting)
           ? NULL
           : g_sequence_get (g_sequence_get_begin_iter (self->waiting));
}

static void reschedule (CytTimers *self);

static gboolean
on_due (gpointer user_data)
{
  CytTimers *self = user_data;
  gint64 now = get_now (self);

  self->source = 0;
  while (get_soonest (self) != NULL && get_soonest (self)->due <= now)
    fire (get_soonest (self));
  reschedule (self);
  return G_SOURCE_REMOVE;
}

/* At least each minute, since the clock may be set or the computer may sleep. */
static void
reschedule (CytTimers *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  if (get_soonest (self) != NULL && cyt_store_can_save (self->realm->store))
    {
      gint64 wait_ms = (get_soonest (self)->due - get_now (self)) / 1000 + 1;

      self->source = g_timeout_add (CLAMP (wait_ms, 0, 60000), on_due, self);
    }
}

void
cyt_timers_restore (CytTimers *self,
                    CytObject *object,
                    const char *verb,
                    CytPlayer *player,
                    gint64 due,
                    CytValue *arguments)
{
  Timer *timer = g_new (Timer, 1);

  *timer = (Timer){ self, object, g_strdup (verb), player, cyt_value_ref (arguments), due };
  g_hash_table_add (self->all, timer);
  timer->place = g_sequence_insert_sorted (self->waiting, timer, compare_due, NULL);
  if (g_sequence_iter_is_begin (timer->place))
    reschedule (self);
}

void
cyt_timers_set (CytTimers *self,
                CytObject *object,
                const char *verb,
                CytPlayer *player,
                double seconds,
                CytValue *arguments)
{
  gint64 wait = (gint64) (CLAMP (seconds, MIN_SECONDS, MAX_SECONDS) * G_USEC_PER_SEC);
  g_autofree char *written = cyt_value_to_text (arguments);

  cyt_timers_restore (self, object, verb, player, get_now (self) + wait, arguments);
  cyt_store_write (self->realm->store, "INSERT OR REPLACE INTO timers VALUES (?, ?, ?, ?, ?)",
                   "osoxs", object->id, verb, id_of (player), g_get_real_time () + wait, written);
}

void
cyt_timers_cancel (CytTimers *self, CytObject *object, const char *verb, CytPlayer *player)
{
  const Timer like = { self, object, (char *) verb, player };

  if (g_hash_table_remove (self->all, &like))
    unstore (&like);
}

static gboolean
unstore_if_about (gpointer data, gpointer unused, gpointer object)
{
  const Timer *timer = data;
  gboolean is_about =
    timer->object == object || (timer->player != NULL && timer->player->body == object);

  if (is_about)
    unstore (timer);
  return is_about;
}

void
cyt_timers_cancel_all (CytTimers *self, const CytObject *object)
{
  g_hash_table_foreach_remove (self->all, unstore_if_about, (gpointer) object);
}

CytTimers *
cyt_timers_new (CytRealm *realm)
{
  CytTimers *self = g_new (CytTimers, 1);

  *self = (CytTimers){ realm, g_hash_table_new_full (hash_timer, is_same_timer, free_timer, NULL),
                       g_sequence_new (NULL), .lead = G_MININT64 };
  return self;
}

void
cyt_timers_free (CytTimers *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  g_hash_table_unref (self->all);
  g_sequence_free (self->waiting);
  g_free (self);
}
