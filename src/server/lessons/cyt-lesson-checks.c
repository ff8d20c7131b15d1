#include "config.h"

#include "server/lessons/cyt-lesson-checks.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "server/objects/cyt-object.h"

#define MAX_TASKS 20
#define MAX_DRAWS 8
#define MAX_PAGES 30

typedef int (*Find) (const GPtrArray *list, const char *name);

/* Returns: FALSE, having put the member, and the item if there is one, in front of @error */
static gboolean
fail_in (GError **error, const char *member, const char *item)
{
  if (item != NULL)
    g_prefix_error (error, "%s: “%s”: ", member, item);
  else
    g_prefix_error (error, "%s: ", member);
  return FALSE;
}

static const char *
name_at (const GPtrArray *list, Find find, guint index)
{
  return find == cyt_find_text ? list->pdata[index] : *(const char **) list->pdata[index];
}

static gboolean
check_list (
  const GPtrArray *list, Find find, const char *member, guint fewest, guint most, GError **error)
{
  if (list->len < fewest || list->len > most)
    return cyt_refuse (error, _ ("%s: there must be from %u to %u, and not %u"), member, fewest,
                       most, list->len);

  for (guint i = 0; find != NULL && i < list->len; i++)
    if (find (list, name_at (list, find, i)) != (int) i)
      return cyt_refuse (error, _ ("%s: “%s” is there twice"), member, name_at (list, find, i));
  return TRUE;
}

/* No name is a good name. */
static gboolean
check_name (const GPtrArray *list, Find find, const char *member, const char *name, GError **error)
{
  return name == NULL || find (list, name) >= 0
         || cyt_refuse (error, _ ("“%s” is not among the %s"), name, member);
}

static gboolean
read_candidates (const CytTask *task, const GPtrArray *names, CytSet *set, GError **error)
{
  for (guint i = 0; i < names->len; i++)
    if (check_name (task->candidates, cyt_find_named, "candidates", names->pdata[i], error))
      *set |= CYT_SET_OF (cyt_find_named (task->candidates, names->pdata[i]));
    else
      return FALSE;
  return TRUE;
}

/* The table */

static gboolean
check_result (const CytTask *task, guint test, const char *result, GError **error)
{
  for (guint row = 0; row < task->candidates->len; row++)
    if (g_str_equal (cyt_task_get_result (task, row, test), result))
      return TRUE;
  return cyt_refuse (error, _ ("no candidate gives “%s” in the test “%s”"), result,
                     cyt_task_get_test (task, test)->name);
}

static gboolean
check_meter (const CytMeter *meter, GError **error)
{
  const double spread = (1 + CYT_SCALE_SPREAD) * (1 + CYT_NOISE_SPREAD) - 1;
  const char *name, *other_name;
  double level, other;

  for (guint i = 0; i < cyt_value_get_length (meter->levels); i++)
    {
      if (!cyt_value_unpack (cyt_value_get_item (meter->levels, i), "sf", &name, &level))
        return cyt_refuse (error, _ ("each of its levels must be one number"));

      for (guint j = 0; j < i; j++)
        if (cyt_value_unpack (cyt_value_get_item (meter->levels, j), "sf", &other_name, &other)
            && fabs (level - other) <= spread * (fabs (level) + fabs (other)))
          return cyt_refuse (
            error, _ ("“%s” and “%s” are so close that noise could turn one into the other"),
            other_name, name);
    }
  return TRUE;
}

/* Returns: what is left without letter case, spaces, and a full stop or the like at the end */
static char *
fold (const char *text)
{
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_NFKC);
  g_autofree char *small = g_utf8_casefold (plain, -1);
  g_autoptr (GRegex) slight = g_regex_new ("[\\s\\p{Cf}]|[.,;:!]+$", 0, 0, NULL);

  return g_regex_replace_literal (slight, small, -1, 0, "", 0, NULL);
}

static gboolean
link_test (const CytTask *task, guint index, GError **error)
{
  CytTest *test = task->tests->pdata[index];
  g_autoptr (GPtrArray) folded = g_ptr_array_new_with_free_func (g_free);

  if (!check_name (task->meters, cyt_find_named, "meters", test->meter_name, error)
      || !check_name (task->tests, cyt_find_named, "tests", test->like_name, error))
    return FALSE;
  test->like = cyt_find_named (task->tests, test->like_name ?: test->name);
  if (test->meter_name != NULL)
    test->meter = task->meters->pdata[cyt_find_named (task->meters, test->meter_name)];

  /* A result that is misspelt in one row would tell that row from all the others. */
  for (guint row = 0; row < task->candidates->len; row++)
    {
      const CytValue *known = test->meter != NULL ? test->meter->levels : test->seen;
      const char *result = cyt_task_get_result (task, row, index);
      if (known != NULL && cyt_value_lookup (known, result) == NULL)
        return cyt_refuse (error, _ ("“%s” gives “%s”, which is not in its %s"),
                           cyt_task_get_candidate (task, row)->name, result,
                           test->meter != NULL ? "meter" : "seen");

      g_ptr_array_add (folded, fold (result));

      const char *first =
        cyt_task_get_result (task, cyt_find_text (folded, folded->pdata[row]), index);

      if (!g_str_equal (result, first))
        return cyt_refuse (error, _ ("one result is spelt both “%s” and “%s”"), first, result);
    }
  return TRUE;
}

static gboolean
link_table (CytTask *task, GError **error)
{
  if (!check_list (task->tests, cyt_find_named, "tests", 1, CYT_SET_SIZE, error)
      || !check_list (task->candidates, cyt_find_named, "candidates", 2, CYT_SET_SIZE, error)
      || !check_list (task->meters, cyt_find_named, "meters", 0, CYT_SET_SIZE, error))
    return FALSE;

  for (guint i = 0; i < task->candidates->len; i++)
    {
      const CytCandidate *candidate = cyt_task_get_candidate (task, i);

      if (candidate->results->len != task->tests->len)
        return cyt_refuse (
          error, _ ("candidates: “%s” needs one result for each of the %u tests, and has %u"),
          candidate->name, task->tests->len, candidate->results->len);
    }
  for (guint i = 0; i < task->meters->len; i++)
    if (!check_meter (task->meters->pdata[i], error))
      return fail_in (error, "meters", name_at (task->meters, cyt_find_named, i));
  for (guint i = 0; i < task->tests->len; i++)
    if (!link_test (task, i, error))
      return fail_in (error, "tests", cyt_task_get_test (task, i)->name);

  task->control = cyt_find_named (task->candidates, task->control_name);
  if (!check_name (task->candidates, cyt_find_named, "candidates", task->control_name, error))
    return fail_in (error, "control", NULL);
  return task->repair_points == 0 || task->control >= 0
         || cyt_refuse (error,
                        _ ("repairs need a “control”, which says how a sound sample behaves"));
}

/* The deal */

static gboolean
link_draw (const CytTask *task, CytDraw *draw, GError **error)
{
  CytSet sound = task->control >= 0 ? CYT_SET_OF (task->control) : 0;
  const char *candidate, *test;

  if (!read_candidates (task, draw->from, &draw->pool, error))
    return FALSE;
  if (draw->pool & sound)
    return cyt_refuse (error, _ ("the control cannot be dealt as a case"));
  draw->pool = draw->pool ?: CYT_SET_BELOW (task->candidates->len) & ~sound;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (draw->withhold, i), "ss", &candidate, &test); i++)
    if (!check_name (task->candidates, cyt_find_named, "candidates", candidate, error)
        || !check_name (task->tests, cyt_find_named, "tests", test, error))
      return fail_in (error, "withhold", NULL);
  return TRUE;
}

static gboolean
check_case (
  const CytTask *task, const CytSetting *setting, guint row, CytSet withheld, GError **error)
{
  const CytCandidate *candidate = cyt_task_get_candidate (task, row);
  CytSet kit = CYT_SET_BELOW (task->tests->len) & ~withheld;
  CytSet twins = cyt_evidence_sift (task, setting->candidates, row, kit) & ~CYT_SET_OF (row);

  if (task->repair_points > 0 && candidate->part == NULL)
    return cyt_refuse (error, _ ("“%s” needs a “part” that repairs it"), candidate->name);
  if (cyt_evidence_find_proof (task, setting->candidates, row, kit, 0) != 0)
    return TRUE;

  if (twins != 0)
    cyt_refuse (error, _ ("no test tells “%s” from “%s”"), candidate->name,
                cyt_task_get_candidate (task, cyt_set_first (twins))->name);
  else
    cyt_refuse (error, _ ("“%s” cannot be settled with three results or fewer"), candidate->name);
  if (withheld != 0)
    g_prefix_error (error, _ ("in a kit without “%s”: "),
                    cyt_task_get_test (task, cyt_set_first (withheld))->name);
  return FALSE;
}

static gboolean
check_cases (const CytTask *task, const CytSetting *setting, CytSet withheld, GError **error)
{
  for (CytSet rows = cyt_task_list_cases (task, setting); rows != 0; rows &= rows - 1)
    if (!check_case (task, setting, cyt_set_first (rows), withheld, error))
      return FALSE;
  return TRUE;
}

static gboolean
link_setting (const CytTask *task, CytSetting *setting, GError **error)
{
  CytSet lacking = 0;

  if (!read_candidates (task, setting->lacks, &lacking, error))
    return FALSE;
  setting->candidates = CYT_SET_BELOW (task->candidates->len) & ~lacking;
  if (task->control >= 0 && cyt_set_has (lacking, task->control))
    return cyt_refuse (error, _ ("it cannot lack the control"));
  if (task->has_extra && cyt_set_count (cyt_task_list_cases (task, setting)) <= task->count)
    return cyt_refuse (error, _ ("there are too few candidates for an “extra” case"));
  if (!check_cases (task, setting, 0, error))
    return FALSE;

  for (guint i = 0; i < task->draws->len; i++)
    {
      const CytDraw *draw = task->draws->pdata[i];
      CytSet pool = draw->pool & setting->candidates;
      guint rivals = 0;

      for (guint j = 0; j < i; j++)
        rivals += (((const CytDraw *) task->draws->pdata[j])->pool & pool) != 0;
      if (cyt_set_count (pool) <= rivals)
        return cyt_refuse (
          error, _ ("draw %u may find nothing left, since no candidate is dealt twice"), i + 1);

      for (; pool != 0; pool &= pool - 1)
        {
          CytSet withheld = cyt_task_get_withheld (task, draw, cyt_set_first (pool));

          if (withheld != 0 && !check_cases (task, setting, withheld, error))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
link_cases (CytTask *task, GError **error)
{
  guint withholding = 0;

  if (!link_table (task, error) || !check_list (task->draws, NULL, "draws", 1, MAX_DRAWS, error)
      || !check_list (task->settings, cyt_find_named, "settings", 1, CYT_SET_SIZE, error))
    return FALSE;
  task->count = task->draws->len;

  for (guint i = 0; i < task->draws->len; i++)
    {
      CytDraw *draw = task->draws->pdata[i];

      withholding += draw->withhold != NULL;
      if (!link_draw (task, draw, error))
        return fail_in (error, "draws", NULL);
    }
  if (withholding > 1)
    return cyt_refuse (error, _ ("draws: only one may withhold a test"));

  for (guint i = 0; i < task->settings->len; i++)
    if (!link_setting (task, task->settings->pdata[i], error))
      return fail_in (error, "settings", name_at (task->settings, cyt_find_named, i));
  return TRUE;
}

/* The other tasks */

static gboolean
check_experiment (const CytTask *task, const CytExperiment *experiment, GError **error)
{
  const GPtrArray *questions = cyt_task_get_questions (task, experiment);

  if (experiment->answers->len != questions->len)
    return cyt_refuse (error, _ ("it needs one answer for each of the %u questions, and has %u"),
                       questions->len, experiment->answers->len);

  for (guint i = 0; i < questions->len; i++)
    {
      const CytQuestion *question = questions->pdata[i];

      if (!check_list (question->options, cyt_find_text, "options", 2, CYT_SET_SIZE, error)
          || !check_name (question->options, cyt_find_text, "options",
                          experiment->answers->pdata[i], error))
        return fail_in (error, "questions", question->ask);
    }
  return TRUE;
}

static gboolean
check_predictions (const CytTask *task, GError **error)
{
  if (!check_list (task->experiments, cyt_find_named, "experiments", 1, CYT_SET_SIZE, error))
    return FALSE;
  if (task->count < 1 || task->count > task->experiments->len)
    return cyt_refuse (error, _ ("“count” must be from 1 to the number of experiments"));

  for (guint i = 0; i < task->experiments->len; i++)
    if (!check_experiment (task, task->experiments->pdata[i], error))
      return fail_in (error, "experiments", name_at (task->experiments, cyt_find_named, i));
  return TRUE;
}

static gboolean
check_hint (const CytLesson *lesson, const CytTask *task, const CytHint *hint, GError **error)
{
  const char *test, *result;

  if (!check_name (lesson->pages, cyt_find_named, "pages", hint->page, error))
    return FALSE;
  if (task->kind == CYT_TASK_ORDER)
    return check_list (hint->puts, cyt_find_text, "puts", 2, 2, error)
           && check_name (task->steps, cyt_find_text, "steps", hint->puts->pdata[0], error)
           && check_name (task->steps, cyt_find_text, "steps", hint->puts->pdata[1], error);

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (hint->cited, i), "ss", &test, &result);
       i++)
    if (!check_name (task->tests, cyt_find_named, "tests", test, error)
        || !check_result (task, cyt_find_named (task->tests, test), result, error))
      return FALSE;
  return check_name (task->candidates, cyt_find_named, "candidates", hint->claim, error)
         && check_name (task->settings, cyt_find_named, "settings", hint->place, error);
}

static gboolean
link_task (const CytLesson *lesson, CytTask *task, GError **error)
{
  if (task->kind != CYT_TASK_PREDICT)
    task->count = 1;

  if (task->kind == CYT_TASK_STEP && strchr (task->when, '.') == NULL)
    return cyt_refuse (
      error, _ ("“when” must name an object and what is done to it, as in “kit.activate”"));
  if ((task->kind == CYT_TASK_ORDER
       && !check_list (task->steps, cyt_find_text, "steps", 3, CYT_SET_SIZE, error))
      || (task->kind == CYT_TASK_PREDICT && !check_predictions (task, error))
      || (task->kind == CYT_TASK_CASES && !link_cases (task, error))
      || !check_name (lesson->pages, cyt_find_named, "pages", task->page, error))
    return FALSE;

  for (guint i = 0; task->hints != NULL && i < task->hints->len; i++)
    if (!check_hint (lesson, task, task->hints->pdata[i], error))
      return fail_in (error, "hints", name_at (task->hints, cyt_find_named, i));
  return TRUE;
}

gboolean
cyt_lesson_link (CytLesson *self, GError **error)
{
  if (!g_regex_match_simple ("^[a-z0-9-]+$", self->id, 0, 0))
    return cyt_refuse (error, _ ("its “id” may have only small letters, digits and hyphens"));
  if (!check_list (self->pages, cyt_find_named, "pages", 0, MAX_PAGES, error)
      || !check_list (self->tasks, NULL, "tasks", 1, MAX_TASKS, error))
    return FALSE;

  for (guint i = 0; i < self->tasks->len; i++)
    if (!link_task (self, self->tasks->pdata[i], error))
      {
        g_prefix_error (error, _ ("item %u: "), i + 1);
        return fail_in (error, "tasks", NULL);
      }

  guint n_explanations = 0;

  for (guint i = 0; i < self->tasks->len; i++)
    n_explanations += ((const CytTask *) self->tasks->pdata[i])->kind == CYT_TASK_EXPLAIN;
  return n_explanations <= (cyt_lesson_count_points (self) > 0)
         || cyt_refuse (
           error,
           _ ("it may have only one “explain” task, and then needs another task with points"));
}
