#include "server/cyt-tally.h"

struct _CytTally
{
  GMutex lock;
  GHashTable *counts;
};

typedef struct
{
  CytTally *tally;
  char *name;
} Share;

CytTally *
cyt_tally_new (void)
{
  CytTally *self = g_new (CytTally, 1);

  g_mutex_init (&self->lock);
  self->counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

static guint
add (CytTally *self, const char *name, int amount)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->counts, name)) + amount;

  if (count > 0)
    g_hash_table_insert (self->counts, g_strdup (name), GUINT_TO_POINTER (count));
  else
    g_hash_table_remove (self->counts, name);
  return count;
}

static void
release (gpointer data, GObject *gone)
{
  Share *share = data;

  add (share->tally, share->name, -1);
  g_free (share->name);
  g_free (share);
}

guint
cyt_tally_hold (CytTally *self, const char *name, gpointer object)
{
  g_object_weak_ref (object, release,
                     g_memdup2 (&(Share){ self, g_strdup (name) }, sizeof (Share)));
  return add (self, name, 1);
}
