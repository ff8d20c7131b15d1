#include "config.h"

#include "server/lessons/cyt-pool.h"

#include <glib/gi18n.h>

#include "server/lessons/cyt-records.h"
#include "server/objects/cyt-verbs.h"
#include "wire/cyt-value-text.h"

#define DELAY_SECONDS 5
/* A result that fewer have had could be traced to one of them. */
#define FEWEST_STUDENTS 3

/* A control's results, and those after a repair, would tell what a sound sample gives. */
static void
count_results (const CytAttempt *attempt, GHashTable *counts)
{
  g_autoptr (GHashTable) own = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < attempt->items->len; i++)
    {
      const CytItem *item = attempt->items->pdata[i];

      if (item->task->kind != CYT_TASK_CASES || cyt_item_is_control (item))
        continue;
      for (guint run = 0;
           run < item->runs->len && (item->part < 0 || (int) run < item->runs_before_part); run++)
        {
          g_autoptr (CytValue) pair = cyt_value_pack (
            "ss",
            cyt_task_get_test (item->task, g_array_index (item->runs, CytRun, run).test)->name,
            cyt_item_get_result (item, run));
          g_autofree char *text = cyt_value_to_text (pair);
          const char *key = g_intern_string (text);

          if (g_hash_table_add (own, (char *) key))
            g_hash_table_insert (
              counts, (char *) key,
              GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1));
        }
    }
}

/* The rows are in alphabetical order, since a lesson's own order follows its candidates. */
static CytValue *
pool (const CytCourse *course, const CytLesson *lesson)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) players = g_hash_table_get_values (course->realm->accounts);
  GPtrArray *rows = g_ptr_array_new ();

  for (const GList *link = players; link != NULL; link = link->next)
    {
      g_autoptr (CytAttempt) attempt =
        ((CytPlayer *) link->data)->is_wizard ? NULL : cyt_records_load (link->data, lesson);

      if (attempt != NULL)
        count_results (attempt, counts);
    }

  g_autoptr (GList) keys = g_list_sort (g_hash_table_get_keys (counts), (GCompareFunc) g_strcmp0);

  g_ptr_array_add (rows, cyt_value_pack ("sss", N_ ("Test"), N_ ("Result"), N_ ("Students")));
  for (const GList *link = keys; link != NULL; link = link->next)
    {
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, link->data));
      g_autoptr (CytValue) pair = cyt_value_parse (link->data, NULL);

      if (count >= FEWEST_STUDENTS)
        g_ptr_array_add (rows, cyt_value_pack ("vvi", cyt_value_get_item (pair, 0),
                                               cyt_value_get_item (pair, 1), count));
    }
  return cyt_value_new_list_take (rows);
}

/* The lesson is the one that the teacher has set, or else the one with the most to show. */
static gboolean
update (gpointer user_data)
{
  CytCourse *course = user_data;
  CytObject *chart = cyt_course_get_object (course, course->plan->results);
  g_autoptr (CytValue) best = cyt_value_pack ("");

  course->pool_source = 0;
  for (guint i = 0; i < course->lessons->len; i++)
    {
      g_autoptr (CytValue) rows = cyt_course_allows (course, course->lessons->pdata[i])
                                    ? pool (course, course->lessons->pdata[i])
                                    : NULL;

      if (cyt_value_get_length (rows) > MAX (cyt_value_get_length (best), 1))
        {
          cyt_value_unref (best);
          best = g_steal_pointer (&rows);
        }
    }
  if (cyt_store_can_save (course->realm->store)
      && !cyt_value_equal (best, cyt_object_get (chart, "worded_rows", NULL)))
    cyt_realm_put (course->realm, chart, "worded_rows", g_steal_pointer (&best));
  return G_SOURCE_REMOVE;
}

void
cyt_pool_queue_update (CytCourse *course)
{
  if (course->plan->results != NULL && course->pool_source == 0)
    course->pool_source = g_timeout_add_seconds (DELAY_SECONDS, update, course);
}
