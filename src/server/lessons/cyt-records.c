#include "server/lessons/cyt-records.h"

#include <string.h>

#include "server/lessons/cyt-pool.h"
#include "wire/cyt-message.h"

/* Enough to find the last free one of fifty deals, but for once in 100,000 times. */
#define DEALS_TO_TRY 600

/* The property "attempts" is {{key, {deal, attempt}}, ...}. An edit that would make
 * nonsense of an attempt changes its key, so the attempt is kept in case the edit is undone. */

void
cyt_records_define (CytObject *player_class)
{
  cyt_object_define_sealed (player_class, "lesson", "SFString", cyt_value_new_string (""));
  cyt_object_define_sealed (player_class, "attempts", NULL, cyt_value_pack (""));
}

static const CytValue *
find_record (const CytPlayer *player, const CytLesson *lesson)
{
  return cyt_value_lookup (cyt_object_get (player->body, "attempts", NULL), lesson->key);
}

CytAttempt *
cyt_records_load (const CytPlayer *player, const CytLesson *lesson)
{
  const CytValue *record = cyt_value_get_item (find_record (player, lesson), 1);

  return record != NULL ? cyt_attempt_restore (lesson, record) : NULL;
}

/* Takes @value. */
static void
store (CytPlayer *player, const char *name, CytValue *value)
{
  if (!cyt_value_equal (value, cyt_object_get (player->body, name, NULL)))
    cyt_realm_set (player->realm, player->body, name, value, player, NULL);
  cyt_value_unref (value);
}

void
cyt_records_save (CytPlayer *player, const CytAttempt *attempt)
{
  g_autofree char *deal = cyt_attempt_describe_deal (attempt);
  g_autoptr (CytValue) record = cyt_value_pack ("sV", deal, cyt_attempt_save (attempt));

  store (
    player, "attempts",
    cyt_value_with (cyt_object_get (player->body, "attempts", NULL), attempt->lesson->key, record));
  cyt_pool_queue_update (player->realm->course);
}

static void
add_lessons (gpointer ids, CytValue *const *row)
{
  const char *key;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (row[0], i), "s", &key); i++)
    g_hash_table_add (ids, g_strndup (key, strcspn (key, "/")));
}

GHashTable *
cyt_records_list_lessons (CytStore *store, GError **error)
{
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return cyt_store_read (store, "SELECT value FROM properties WHERE name = 'attempts'", "v",
                         add_lessons, ids, error)
           ? g_steal_pointer (&ids)
           : NULL;
}

const char *
cyt_records_get_present (const CytPlayer *player)
{
  return cyt_value_get_string (cyt_object_get (player->body, "lesson", NULL));
}

void
cyt_records_set_present (CytPlayer *player, const char *id)
{
  store (player, "lesson", cyt_value_new_string (id));
}

/* Returns: how many of the class have each deal */
static GHashTable *
count_deals (const CytRealm *realm, const CytLesson *lesson)
{
  GHashTable *counts = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  const CytPlayer *player;

  for (g_hash_table_iter_init (&iter, realm->accounts);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &player);)
    {
      const char *deal =
        cyt_value_get_string (cyt_value_get_item (find_record (player, lesson), 0));

      if (deal != NULL)
        g_hash_table_insert (
          counts, (char *) deal,
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, deal)) + 1));
    }
  return counts;
}

CytAttempt *
cyt_records_deal (const CytRealm *realm, const CytLesson *lesson)
{
  guint tries = cyt_lesson_count_points (lesson) > 0 ? DEALS_TO_TRY : 0, fewest = G_MAXUINT;
  g_autoptr (GHashTable) counts = tries > 0 ? count_deals (realm, lesson) : NULL;
  g_autofree char *digits = cyt_random_hex (16);
  guint64 first = g_ascii_strtoull (digits, NULL, 16), best = first;

  for (guint i = 0; i < tries && fewest > 0; i++)
    {
      g_autoptr (CytAttempt) attempt = cyt_attempt_new (lesson, first + i);
      g_autofree char *cases = cyt_attempt_describe_deal (attempt);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, cases));

      best = count < fewest ? first + i : best;
      fewest = MIN (fewest, count);
    }
  return cyt_attempt_new (lesson, best);
}
