#include "config.h"

#include "server/lessons/cyt-moves.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/lessons/cyt-words.h"
#include "server/objects/cyt-object.h"

#define MAX_RUNS 150
#define MAX_SLIPS 20
#define FAILURES_BEFORE_HELP 2
/* Room for the longest explanation in any script, as the wire writes it. */
#define MAX_DRAFT_SIZE (CYT_MAX_EXPLANATION * 13)

static const char *
get_text (const CytValue *list, guint index)
{
  return cyt_value_get_string (cyt_value_get_item (list, index));
}

static const CytHint *
get_hint (const CytItem *self)
{
  const GPtrArray *hints = self->task->hints;

  /* A teacher may have taken a hint out since. */
  return hints != NULL && (guint) self->hint < hints->len ? hints->pdata[self->hint] : NULL;
}

static char *
describe_slip (const CytItem *self)
{
  const CytTask *task = self->task;

  if (task->kind == CYT_TASK_PREDICT)
    return g_strdup_printf (
      _ ("Predicted the experiment “%s” wrongly"),
      T_ (((CytExperiment *) task->experiments->pdata[self->subject])->title));
  if (task->kind == CYT_TASK_ORDER && get_hint (self) != NULL)
    return g_strdup_printf (_ ("Put “%s” before “%s”"), T_ (get_hint (self)->puts->pdata[0]),
                            T_ (get_hint (self)->puts->pdata[1]));
  if (task->kind == CYT_TASK_ORDER)
    return g_strdup_printf (_ ("Put “%s” in the wrong order"), T_ (task->title));
  if (self->verdict == CYT_VERDICT_WRONG)
    return g_strdup_printf (_ ("Claimed “%s” when the evidence ruled it out"),
                            T_ (cyt_task_get_candidate (task, self->claim)->name));
  if (self->verdict == CYT_VERDICT_UNCONTROLLED)
    return g_strdup (_ ("Made a claim without running a control"));
  if (self->cited == 0)
    return g_strdup (_ ("Made a claim without citing a result"));

  g_autofree char *evidence = cyt_words_for_results (task, self->subject, self->cited);

  return g_strdup_printf (_ ("Took too little for a proof: “%s”"), evidence);
}

/* In one language, so that the class's can be counted. */
static void
note_slip (const CytItem *self)
{
  CYT_IN_LANGUAGE (NULL);
  g_autofree char *slip = describe_slip (self);
  GPtrArray *slips = self->attempt->slips;

  if (slips->len < MAX_SLIPS && cyt_find_text (slips, slip) < 0)
    g_ptr_array_add (slips, g_steal_pointer (&slip));
}

static void
pass_verdict (CytItem *self, CytVerdict verdict)
{
  self->verdict = verdict;
  if (verdict != CYT_VERDICT_RIGHT)
    note_slip (self);
  self->failures += verdict != CYT_VERDICT_RIGHT;
  self->mistakes += verdict == CYT_VERDICT_WRONG;
  self->is_done = verdict == CYT_VERDICT_RIGHT && self->task->repair_points == 0;
  if (self->failures >= FAILURES_BEFORE_HELP)
    self->hint_step = MAX (self->hint_step, CYT_HINT_QUESTION);
}

/* Cases */

gboolean
cyt_item_run_test (CytItem *self, const char *name, GError **error)
{
  int test = self->task->kind == CYT_TASK_CASES ? cyt_find_named (self->task->tests, name) : -1;

  if (test < 0 || !cyt_set_has (self->kit, test))
    return cyt_refuse (error, _ ("Your kit has no such test."));

  /* A first run, and one that may show a repair, are never refused. */
  CytRun run = { test, cyt_item_get_behaviour (self) };
  int before = cyt_item_find_run (self, test);
  gboolean is_repeat =
    before >= 0 && g_array_index (self->runs, CytRun, before).behaved_as == run.behaved_as;

  if (self->runs->len >= MAX_RUNS && is_repeat)
    return cyt_refuse (error, _ ("There is too little of this sample left to repeat a test."));

  g_array_append_val (self->runs, run);
  if (before >= 0 && run.behaved_as != self->subject
      && !g_str_equal (cyt_item_get_result (self, before),
                       cyt_item_get_result (self, self->runs->len - 1)))
    self->is_done = TRUE;
  return TRUE;
}

static gboolean
read_citations (const CytItem *self, const CytValue *entries, CytSet *cited, GError **error)
{
  guint found = 0;

  if (cyt_value_get_length (entries) > CYT_MAX_CITED)
    return cyt_refuse (error, _ ("Cite three results at most. Pick those that matter."));

  for (guint run = 0; run < self->runs->len; run++)
    {
      g_autofree char *id = cyt_item_get_entry_id (self, run);

      for (guint i = 0; i < cyt_value_get_length (entries); i++)
        if (g_strcmp0 (get_text (entries, i), id) == 0)
          {
            *cited |= CYT_SET_OF (g_array_index (self->runs, CytRun, run).test);
            found++;
          }
    }
  return found == cyt_value_get_length (entries)
         || cyt_refuse (error, _ ("A claim can cite only your own results on this sample."));
}

CytSet
cyt_item_sift (const CytItem *self)
{
  return cyt_evidence_sift (self->task, self->setting->candidates, self->subject, self->cited);
}

gboolean
cyt_item_lacks_control (const CytItem *self)
{
  return self->control != NULL && (cyt_item_list_tests_run (self->control) & self->cited) == 0;
}

gboolean
cyt_item_is_still_faulty (const CytItem *self)
{
  for (guint run = self->runs_before_part; run < self->runs->len; run++)
    if (!g_str_equal (cyt_item_get_result (self, run),
                      cyt_task_get_result (self->task, self->task->control,
                                           g_array_index (self->runs, CytRun, run).test)))
      return TRUE;
  return FALSE;
}

static gboolean
fits_claim (const CytItem *self, const CytHint *hint)
{
  const CytTask *task = self->task;
  const char *name, *result;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (hint->cited, i), "ss", &name, &result);
       i++)
    {
      int test = cyt_find_named (task->tests, name);

      if (!cyt_set_has (self->cited, test)
          || !g_str_equal (cyt_task_get_result (task, self->subject, test), result))
        return FALSE;
    }
  return (!hint->only || cyt_set_count (self->cited) == cyt_value_get_length (hint->cited))
         && (hint->claim == NULL || cyt_find_named (task->candidates, hint->claim) == self->claim)
         && (hint->place == NULL || g_str_equal (hint->place, self->setting->place));
}

static void
choose_hint (CytItem *self, gboolean (*fits) (const CytItem *self, const CytHint *hint))
{
  self->hint = -1;
  for (guint i = self->task->hints->len; i-- > 0;)
    if (fits (self, self->task->hints->pdata[i]))
      self->hint = i;
}

static gboolean
judge_claim (CytItem *self, const CytValue *answers, GError **error)
{
  int claim =
    cyt_find_named (self->task->candidates, cyt_value_lookup_string (answers, CYT_FIELD_CLAIM));
  CytSet cited = 0;

  if (claim < 0)
    return cyt_refuse (error, _ ("Choose what you claim first."));
  if (!read_citations (self, cyt_value_lookup (answers, CYT_FIELD_EVIDENCE), &cited, error))
    return FALSE;

  /* A second press of the button is not a second mistake. */
  if (self->verdict == CYT_VERDICT_WRONG && claim == self->claim && (int) cited == self->cited)
    return TRUE;
  self->claim = claim;
  self->cited = cited;

  CytSet left = cyt_item_sift (self);
  CytVerdict verdict = !cyt_set_has (left, claim)      ? CYT_VERDICT_WRONG
                       : left != CYT_SET_OF (claim)    ? CYT_VERDICT_OPEN
                       : cyt_item_lacks_control (self) ? CYT_VERDICT_UNCONTROLLED
                                                       : CYT_VERDICT_RIGHT;

  if (verdict != CYT_VERDICT_WRONG)
    self->open_claim = claim;
  choose_hint (self, fits_claim);
  pass_verdict (self, verdict);
  return TRUE;
}

static gboolean
fit_part (CytItem *self, const CytValue *answers, GError **error)
{
  const char *part = cyt_value_lookup_string (answers, CYT_FIELD_PART);

  for (guint row = 0; part != NULL && row < self->task->candidates->len; row++)
    if (g_strcmp0 (cyt_task_get_candidate (self->task, row)->part, part) == 0)
      {
        self->part = row;
        self->runs_before_part = self->runs->len;
        return TRUE;
      }
  return cyt_refuse (error, _ ("Choose a repair first."));
}

/* Orders */

static int
find_step (const CytValue *answers, const char *step)
{
  const CytValue *order = cyt_value_lookup (answers, CYT_FIELD_ORDER);

  for (guint i = 0; i < cyt_value_get_length (order); i++)
    if (g_strcmp0 (get_text (order, i), step) == 0)
      return i;
  return -1;
}

static gboolean
fits_order (const CytItem *self, const CytHint *hint)
{
  return find_step (self->answers, hint->puts->pdata[0])
         < find_step (self->answers, hint->puts->pdata[1]);
}

/* Returns: how many steps follow the one that they should */
static guint
count_right_links (const CytItem *self)
{
  const GPtrArray *steps = self->task->steps;
  guint count = 0;

  for (guint i = 1; i < steps->len; i++)
    count += find_step (self->answers, steps->pdata[i])
             == find_step (self->answers, steps->pdata[i - 1]) + 1;
  return count;
}

static gboolean
check_order (const CytItem *self, const CytValue *answers, GError **error)
{
  const GPtrArray *steps = self->task->steps;
  gboolean is_whole =
    cyt_value_get_length (cyt_value_lookup (answers, CYT_FIELD_ORDER)) == steps->len;

  for (guint i = 0; i < steps->len; i++)
    is_whole &= find_step (answers, steps->pdata[i]) >= 0;
  return is_whole || cyt_refuse (error, _ ("Put all of them in order first."));
}

static void
judge_order (CytItem *self)
{
  g_autofree char *text = cyt_value_to_text (cyt_value_lookup (self->answers, CYT_FIELD_ORDER));
  int claim = g_str_hash (text) & G_MAXINT;

  if (self->verdict == CYT_VERDICT_WRONG && claim == self->claim)
    return;
  self->claim = claim;
  self->cited = count_right_links (self);
  choose_hint (self, fits_order);
  pass_verdict (self, self->cited == (int) self->task->steps->len - 1 ? CYT_VERDICT_RIGHT
                                                                      : CYT_VERDICT_WRONG);
}

/* Predictions and explanations */

static gboolean
judge_prediction (CytItem *self, const CytValue *answers, GError **error)
{
  const CytExperiment *experiment = self->task->experiments->pdata[self->subject];
  const GPtrArray *questions = cyt_task_get_questions (self->task, experiment);
  gboolean is_right = TRUE;

  for (guint i = 0; i < questions->len; i++)
    {
      const CytQuestion *question = questions->pdata[i];
      const char *answer = cyt_value_lookup_string (answers, question->ask);

      if (cyt_find_text (question->options, answer) < 0)
        return cyt_refuse (error, _ ("Answer every question before you run the experiment."));
      is_right &= g_str_equal (answer, experiment->answers->pdata[i]);
    }
  pass_verdict (self, is_right ? CYT_VERDICT_RIGHT : CYT_VERDICT_WRONG);
  self->is_done = TRUE;
  return TRUE;
}

static gboolean
take_explanation (CytItem *self, const CytValue *answers, GError **error)
{
  const char *text = cyt_value_lookup_string (answers, CYT_FIELD_TEXT) ?: "";

  if (text[strspn (text, " \t\r\n")] == '\0')
    return cyt_refuse (error, _ ("Write your explanation first."));
  self->is_done = TRUE;
  return TRUE;
}

/* Any item */

static gboolean
check_draft (const CytItem *self, const CytValue *answers, GError **error)
{

  if (!cyt_value_is (answers, CYT_VALUE_LIST) || self->task->kind == CYT_TASK_STEP
      || cyt_item_is_control (self))
    return cyt_refuse (error, _ ("There is nothing to answer here."));
  if (self->is_done && self->task->kind != CYT_TASK_EXPLAIN)
    return cyt_refuse (error, _ ("You have finished this already."));
  g_autofree char *written = cyt_value_to_text (answers);

  if (strlen (written) > MAX_DRAFT_SIZE
      || g_utf8_strlen (cyt_value_lookup_string (answers, CYT_FIELD_TEXT) ?: "", -1)
           > CYT_MAX_EXPLANATION)
    return cyt_refuse (error, _ ("That is longer than %d characters."), CYT_MAX_EXPLANATION);
  return TRUE;
}

gboolean
cyt_item_keep_draft (CytItem *self, CytValue *answers, GError **error)
{
  if (!check_draft (self, answers, error))
    return FALSE;
  cyt_value_ref (answers);
  g_clear_pointer (&self->answers, cyt_value_unref);
  self->answers = answers;
  return TRUE;
}

gboolean
cyt_item_answer (CytItem *self, CytValue *answers, GError **error)
{
  CytTaskKind kind = self->task->kind;
  g_autoptr (CytValue) before = self->answers != NULL ? cyt_value_ref (self->answers) : NULL;

  if (!cyt_item_keep_draft (self, answers, error))
    return FALSE;
  if (kind == CYT_TASK_ORDER && check_order (self, answers, error))
    {
      judge_order (self);
      return TRUE;
    }
  if ((kind == CYT_TASK_PREDICT && judge_prediction (self, answers, error))
      || (kind == CYT_TASK_EXPLAIN && take_explanation (self, answers, error))
      || (kind == CYT_TASK_CASES
          && (self->verdict == CYT_VERDICT_RIGHT ? fit_part : judge_claim) (self, answers, error)))
    return TRUE;

  cyt_value_unref (self->answers);
  self->answers = g_steal_pointer (&before);
  return FALSE;
}

/* Hints */

const char *
cyt_item_get_hint_page (const CytItem *self)
{
  return (get_hint (self) != NULL ? get_hint (self)->page : NULL) ?: self->task->page;
}

CytHintStep
cyt_item_get_last_hint_step (const CytItem *self)
{
  CytTaskKind kind = self->task->kind;

  if (kind == CYT_TASK_STEP || kind == CYT_TASK_EXPLAIN || cyt_item_is_control (self)
      || self->is_done || self->verdict == CYT_VERDICT_RIGHT)
    return CYT_HINT_NONE;
  return kind == CYT_TASK_CASES                  ? CYT_HINT_TEST
         : cyt_item_get_hint_page (self) != NULL ? CYT_HINT_PAGE
                                                 : CYT_HINT_QUESTION;
}

char *
cyt_item_get_hint_question (const CytItem *self)
{
  const CytTask *task = self->task;

  if (self->verdict == CYT_VERDICT_UNCONTROLLED && cyt_item_lacks_control (self))
    return g_strdup (_ ("How can you be sure that those reagents work at all?"));
  if (get_hint (self) != NULL)
    return g_strdup (T_ (get_hint (self)->ask));

  for (CytSet tests = task->kind == CYT_TASK_CASES ? self->cited : 0; tests != 0;
       tests &= tests - 1)
    if (cyt_evidence_sift (task, CYT_SET_OF (self->claim), self->subject,
                           CYT_SET_OF (cyt_set_first (tests)))
        == 0)
      return g_strdup_printf (
        _ ("Suppose that the answer were “%s”. What would your “%s” test have shown?"),
        T_ (cyt_task_get_candidate (task, self->claim)->name),
        T_ (cyt_task_get_test (task, cyt_set_first (tests))->name));
  return g_strdup (T_ (task->hint) ?: _ ("What would you expect to see if your idea were wrong?"));
}

const CytTest *
cyt_item_get_hint_test (const CytItem *self)
{
  CytSet done = cyt_item_list_tests_run (self);
  CytSet proof =
    cyt_evidence_find_proof (self->task, self->setting->candidates, self->subject, self->kit, done);

  return cyt_task_get_test (self->task, cyt_set_first ((proof & ~done) ?: (proof & ~self->cited) ?: proof));
}
