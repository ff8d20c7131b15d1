#include "config.h"

#include "server/players/cyt-progress.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_ENTRIES 10000
#define MAX_BOOK_MEGABYTES 8

typedef struct
{
  char *id;
  CytValue *fields;
  gsize size; /* as it is written */
} Entry;

struct _CytProgress
{
  CytPlayer *player;
  GPtrArray *goals; /* each as the values of a #Goal */
  GPtrArray *entries;
  GHashTable *entries_by_id;
  gsize book_size;
};

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->id);
  cyt_value_unref (entry->fields);
  g_free (entry);
}

CytProgress *
cyt_progress_new (CytPlayer *player)
{
  CytProgress *self = g_new (CytProgress, 1);

  *self = (CytProgress){ player, g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref),
                         g_ptr_array_new_with_free_func (free_entry),
                         g_hash_table_new (g_str_hash, g_str_equal) };
  return self;
}

void
cyt_progress_free (CytProgress *self)
{
  g_ptr_array_unref (self->goals);
  g_hash_table_unref (self->entries_by_id);
  g_ptr_array_unref (self->entries);
  g_free (self);
}

/* Goals */

static const char *
get_id (const CytValue *goal)
{
  return cyt_value_get_string (cyt_value_get_item (goal, 0));
}

static gboolean
has_id (gconstpointer goal, gconstpointer id)
{
  return g_strcmp0 (get_id (goal), id) == 0;
}

static const CytValue *
find_goal (const CytProgress *self, const char *id)
{
  guint index;

  return g_ptr_array_find_with_equal_func (self->goals, id, has_id, &index)
           ? self->goals->pdata[index]
           : NULL;
}

void
cyt_progress_restore_goal (CytProgress *self, CytValue *goal)
{
  guint index = self->goals->len;

  if (g_ptr_array_find_with_equal_func (self->goals, get_id (goal), has_id, &index))
    g_ptr_array_remove_index (self->goals, index);
  g_ptr_array_insert (self->goals, index, cyt_value_ref (goal));
}

static void
tell_goal (CytProgress *self, const CytValue *goal)
{
  const char *id, *text, *status;
  gint64 points, out_of;

  if (cyt_value_unpack (goal, "sssxx", &id, &text, &status, &points, &out_of))
    cyt_player_tell (self->player, "Goal", "sssxx", id, text, status, points, out_of);
}

void
cyt_progress_set_goal (CytProgress *self,
                       const char *id,
                       const char *text,
                       gboolean is_done,
                       gint64 points,
                       gint64 out_of)
{
  const CytPlayer *player = self->player;
  g_autoptr (CytValue) goal =
    cyt_value_pack ("sssxx", id, text, is_done ? "done" : "open", points, out_of);

  if (cyt_value_equal (goal, find_goal (self, id)))
    return;

  g_autofree char *written = cyt_value_to_text (goal);

  cyt_progress_restore_goal (self, goal);
  if (!player->is_guest)
    cyt_store_write (
      player->realm->store,
      "INSERT INTO goals VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET fields = ?4", "osss",
      player->body->id, player->realm->name, id, written);
  tell_goal (self, goal);
}

void
cyt_progress_achieve (CytProgress *self, const char *key, const char *what)
{
  CytRealm *realm = self->player->realm;
  const char *id, *text, *event;
  gint64 points;

  if (!cyt_store_can_save (realm->store))
    return;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (realm->goals, i), "ssxs", &id, &text, &points, &event);
       i++)
    if (g_str_has_prefix (event, key) && event[strlen (key)] == '.'
        && g_str_equal (event + strlen (key) + 1, what) && find_goal (self, id) == NULL)
      cyt_progress_set_goal (self, id, text, TRUE, points, points);

  g_autoptr (CytValue) arguments = cyt_value_pack ("ss", key, what);

  cyt_realm_notify (realm, self->player->body, "achieved", self->player, arguments);
}

/* The lab book */

static void
tell_entry (CytProgress *self, const Entry *entry)
{
  cyt_player_tell (self->player, "Entry", "sv", entry->id, entry->fields);
}

static const Entry *
keep_entry (CytProgress *self, const char *id, CytValue *fields, gsize size)
{
  Entry *entry = g_hash_table_lookup (self->entries_by_id, id);

  if (entry == NULL)
    {
      entry = g_new0 (Entry, 1);
      entry->id = g_strdup (id);
      g_ptr_array_add (self->entries, entry);
      g_hash_table_insert (self->entries_by_id, entry->id, entry);
    }
  g_clear_pointer (&entry->fields, cyt_value_unref);
  self->book_size += size - entry->size;
  entry->fields = cyt_value_ref (fields);
  entry->size = size;
  return entry;
}

void
cyt_progress_restore_entry (CytProgress *self, const char *id, CytValue *fields)
{
  g_autofree char *written = cyt_value_to_text (fields);

  keep_entry (self, id, fields, strlen (written));
}

gboolean
cyt_progress_has_room (const CytProgress *self, guint count, gsize size, GError **error)
{
  return (self->entries->len + count <= MAX_ENTRIES
          && self->book_size + size <= (gsize) MAX_BOOK_MEGABYTES * 1000 * 1000)
         || cyt_refuse (error, _ ("Your lab book is full: it holds %d entries, or %d MB."),
                        MAX_ENTRIES, MAX_BOOK_MEGABYTES);
}

guint
cyt_progress_count_images (const CytProgress *self)
{
  guint count = 0;

  for (guint i = 0; i < self->entries->len; i++)
    count += cyt_value_lookup (((const Entry *) self->entries->pdata[i])->fields, "image") != NULL;
  return count;
}

gboolean
cyt_progress_put_entry (CytProgress *self, const char *id, CytValue *fields, GError **error)
{
  const Entry *old = g_hash_table_lookup (self->entries_by_id, id);
  g_autofree char *written = cyt_value_to_text (fields);
  gsize size = strlen (written);

  if (!cyt_progress_has_room (self, old == NULL, old != NULL ? size - MIN (size, old->size) : size,
                              error))
    return FALSE;

  if (!self->player->is_guest)
    cyt_store_write (
      self->player->realm->store,
      "INSERT INTO entries VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET fields = ?3", "oss",
      self->player->body->id, id, written);
  tell_entry (self, keep_entry (self, id, fields, size));
  return TRUE;
}

CytValue *
cyt_progress_add_text (CytProgress *self, const char *title, const char *text, GError **error)
{
  g_autofree char *id = g_strdup_printf ("%u", self->entries->len + 1);
  g_autoptr (CytValue) fields = cyt_value_pack ("{ss}{ss}{sx}", "title", title, "text", text,
                                                "time", g_get_real_time () / G_USEC_PER_SEC);

  return cyt_progress_put_entry (self, id, fields, error) ? cyt_value_new_string (id) : NULL;
}

void
cyt_progress_tell_teacher (CytProgress *self, CytPlayer *teacher)
{
  for (guint i = 0; i < self->entries->len; i++)
    cyt_player_tell (teacher, "Book", "o{sv}", self->player->body->id,
                     ((Entry *) self->entries->pdata[i])->id,
                     ((Entry *) self->entries->pdata[i])->fields);
  cyt_player_tell (teacher, "Book", "o{}", self->player->body->id);
}

/* The world's own goals come first, in its order and its present words. */
void
cyt_progress_tell (CytProgress *self)
{
  g_autoptr (GHashTable) told = g_hash_table_new (NULL, NULL);
  const char *id, *text;
  gint64 points;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (self->player->realm->goals, i), "ssx",
                                      &id, &text, &points);
       i++)
    {
      const CytValue *own = find_goal (self, id);
      gboolean is_done =
        g_strcmp0 (cyt_value_get_string (cyt_value_get_item (own, 2)), "done") == 0;

      g_hash_table_add (told, (gpointer) own);
      cyt_player_tell (self->player, "Goal", "sssxx", id, text, is_done ? "done" : "open",
                       cyt_value_get_int (cyt_value_get_item (own, 3)), points);
    }
  for (guint i = 0; i < self->goals->len; i++)
    if (!g_hash_table_contains (told, self->goals->pdata[i]))
      tell_goal (self, self->goals->pdata[i]);
  for (guint i = 0; i < self->entries->len; i++)
    tell_entry (self, self->entries->pdata[i]);
}
