#include "server/lessons/cyt-words.h"

char *
cyt_words_join (const GPtrArray *texts, const char *separator)
{
  GString *words = g_string_new (NULL);

  for (guint i = 0; i < texts->len; i++)
    g_string_append_printf (words, "%s%s", i > 0 ? separator : "", T_ (texts->pdata[i]));
  return g_string_free (words, FALSE);
}

char *
cyt_words_for_names (const GPtrArray *records, CytSet set)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (; set != 0; set &= set - 1)
    g_ptr_array_add (names, *(char **) records->pdata[cyt_set_first (set)]);
  return cyt_words_join (names, ", ");
}

char *
cyt_words_for_results (const CytTask *task, guint candidate, CytSet tests)
{
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_free);

  for (; tests != 0; tests &= tests - 1)
    g_ptr_array_add (
      results,
      g_strdup_printf ("%s: %s", T_ (cyt_task_get_test (task, cyt_set_first (tests))->name),
                       T_ (cyt_task_get_result (task, candidate, cyt_set_first (tests)))));
  return cyt_words_join (results, "; ");
}
