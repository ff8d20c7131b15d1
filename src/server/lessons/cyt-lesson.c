#include "server/lessons/cyt-lesson.h"

#include "server/lessons/cyt-lesson-checks.h"
#include "server/lessons/cyt-shape.h"

#define DEFAULT_PATIENCE 180
#define DIGEST_LENGTH 12

static const CytShape page_shape = {
  sizeof (CytLessonPage), MEMBERS (MEMBER ("title", TEXT, CytLessonPage, title, REQUIRED),
                                   MEMBER ("text", TEXT, CytLessonPage, text, REQUIRED),
                                   MEMBER ("terms", WORDS, CytLessonPage, terms, OPTIONAL))
};

static const CytShape meter_shape = {
  sizeof (CytMeter), MEMBERS (MEMBER ("name", TEXT, CytMeter, name, REQUIRED),
                              MEMBER ("quantity", TEXT, CytMeter, quantity, REQUIRED),
                              MEMBER ("unit", TEXT, CytMeter, unit, REQUIRED),
                              MEMBER ("rate_unit", TEXT, CytMeter, rate_unit, OPTIONAL),
                              MEMBER ("start", NUMBER, CytMeter, start, OPTIONAL),
                              MEMBER ("levels", DATA, CytMeter, levels, REQUIRED))
};

static const CytShape test_shape = {
  sizeof (CytTest), MEMBERS (MEMBER ("name", TEXT, CytTest, name, REQUIRED),
                             MEMBER ("conditions", TEXT, CytTest, conditions, REQUIRED),
                             MEMBER ("seen", WORDS, CytTest, seen, OPTIONAL),
                             MEMBER ("meter", TEXT, CytTest, meter_name, OPTIONAL),
                             MEMBER ("like", TEXT, CytTest, like_name, OPTIONAL),
                             MEMBER ("shows", DATA, CytTest, shows, OPTIONAL))
};

static const CytShape candidate_shape = {
  sizeof (CytCandidate), MEMBERS (MEMBER ("name", TEXT, CytCandidate, name, REQUIRED),
                                  MEMBER ("results", TEXTS, CytCandidate, results, REQUIRED),
                                  MEMBER ("why", TEXT, CytCandidate, why, OPTIONAL),
                                  MEMBER ("site", TEXT, CytCandidate, site, OPTIONAL),
                                  MEMBER ("part", TEXT, CytCandidate, part, OPTIONAL),
                                  MEMBER ("shows", DATA, CytCandidate, shows, OPTIONAL),
                                  MEMBER ("reveals", DATA, CytCandidate, reveals, OPTIONAL))
};

static const CytShape setting_shape = {
  sizeof (CytSetting), MEMBERS (MEMBER ("place", TEXT, CytSetting, place, REQUIRED),
                                MEMBER ("name", TEXT, CytSetting, name, REQUIRED),
                                MEMBER ("lacks", TEXTS, CytSetting, lacks, OPTIONAL))
};

static const CytShape draw_shape = {
  sizeof (CytDraw), MEMBERS (MEMBER ("from", TEXTS, CytDraw, from, OPTIONAL),
                             MEMBER ("withhold", WORDS, CytDraw, withhold, OPTIONAL))
};

static const CytShape case_hint_shape = {
  sizeof (CytHint), MEMBERS (MEMBER ("ask", TEXT, CytHint, ask, REQUIRED),
                             MEMBER ("page", TEXT, CytHint, page, OPTIONAL),
                             MEMBER ("claim", TEXT, CytHint, claim, OPTIONAL),
                             MEMBER ("place", TEXT, CytHint, place, OPTIONAL),
                             MEMBER ("cited", WORDS, CytHint, cited, OPTIONAL),
                             MEMBER ("only", FLAG, CytHint, only, OPTIONAL))
};

static const CytShape order_hint_shape = {
  sizeof (CytHint), MEMBERS (MEMBER ("ask", TEXT, CytHint, ask, REQUIRED),
                             MEMBER ("page", TEXT, CytHint, page, OPTIONAL),
                             MEMBER ("puts", TEXTS, CytHint, puts, REQUIRED))
};

static const CytShape question_shape = {
  sizeof (CytQuestion), MEMBERS (MEMBER ("ask", TEXT, CytQuestion, ask, REQUIRED),
                                 MEMBER ("options", TEXTS, CytQuestion, options, REQUIRED))
};

static const CytShape experiment_shape = {
  sizeof (CytExperiment),
  MEMBERS (MEMBER ("title", TEXT, CytExperiment, title, REQUIRED),
           MEMBER ("text", TEXT, CytExperiment, text, REQUIRED),
           MEMBER ("questions", RECORDS, CytExperiment, questions, OPTIONAL, &question_shape),
           MEMBER ("answers", TEXTS, CytExperiment, answers, REQUIRED),
           MEMBER ("why", TEXT, CytExperiment, why, REQUIRED),
           MEMBER ("hint", TEXT, CytExperiment, hint, OPTIONAL),
           MEMBER ("shows", DATA, CytExperiment, shows, OPTIONAL))
};

#define MARKED_TASK_MEMBERS                                                                        \
  MEMBER ("points", COUNT, CytTask, points, OPTIONAL),                                             \
    MEMBER ("hint", TEXT, CytTask, hint, OPTIONAL), MEMBER ("page", TEXT, CytTask, page, OPTIONAL)

static const struct CytShapeKind task_kinds[] = {
  [CYT_TASK_STEP] = { "step", MEMBERS (MEMBER ("when", TEXT, CytTask, when, REQUIRED),
                                       MEMBER ("required", FLAG, CytTask, is_required, OPTIONAL),
                                       MEMBER ("title", TEXT, CytTask, title, OPTIONAL),
                                       MEMBER ("text", TEXT, CytTask, text, OPTIONAL)) },
  [CYT_TASK_ORDER] = { "order",
                       MEMBERS (
                         MEMBER ("title", TEXT, CytTask, title, REQUIRED),
                         MEMBER ("text", TEXT, CytTask, text, REQUIRED),
                         MEMBER ("place", TEXT, CytTask, place, OPTIONAL),
                         MEMBER ("steps", TEXTS, CytTask, steps, REQUIRED),
                         MEMBER ("why", TEXT, CytTask, why, OPTIONAL),
                         MARKED_TASK_MEMBERS,
                         MEMBER ("hints", RECORDS, CytTask, hints, OPTIONAL, &order_hint_shape)) },
  [CYT_TASK_PREDICT] = { "predict",
                         MEMBERS (
                           MEMBER ("place", TEXT, CytTask, place, OPTIONAL),
                           MEMBER ("count", COUNT, CytTask, count, REQUIRED),
                           MEMBER (
                             "questions", RECORDS, CytTask, questions, OPTIONAL, &question_shape),
                           MEMBER ("experiments",
                                   RECORDS,
                                   CytTask,
                                   experiments,
                                   REQUIRED,
                                   &experiment_shape),
                           MARKED_TASK_MEMBERS) },
  [CYT_TASK_CASES] = { "cases",
                       MEMBERS (
                         MEMBER ("noun", TEXT, CytTask, noun, REQUIRED),
                         MEMBER ("text", TEXT, CytTask, text, REQUIRED),
                         MEMBER ("question", TEXT, CytTask, question, REQUIRED),
                         MEMBER ("settings", RECORDS, CytTask, settings, REQUIRED, &setting_shape),
                         MEMBER ("meters", RECORDS, CytTask, meters, OPTIONAL, &meter_shape),
                         MEMBER ("tests", RECORDS, CytTask, tests, REQUIRED, &test_shape),
                         MEMBER (
                           "candidates", RECORDS, CytTask, candidates, REQUIRED, &candidate_shape),
                         MEMBER ("control", TEXT, CytTask, control_name, OPTIONAL),
                         MEMBER ("draws", RECORDS, CytTask, draws, REQUIRED, &draw_shape),
                         MEMBER ("shuffle", FLAG, CytTask, shuffle, OPTIONAL),
                         MEMBER ("extra", FLAG, CytTask, has_extra, OPTIONAL),
                         MEMBER ("shows", DATA, CytTask, shows, OPTIONAL),
                         MARKED_TASK_MEMBERS,
                         MEMBER ("evidence_points", COUNT, CytTask, evidence_points, OPTIONAL),
                         MEMBER ("repair_points", COUNT, CytTask, repair_points, OPTIONAL),
                         MEMBER ("hints", RECORDS, CytTask, hints, OPTIONAL, &case_hint_shape)) },
  [CYT_TASK_EXPLAIN] = { "explain", MEMBERS (MEMBER ("title", TEXT, CytTask, title, REQUIRED),
                                             MEMBER ("text", TEXT, CytTask, text, REQUIRED),
                                             MEMBER ("points", COUNT, CytTask, points, OPTIONAL)) },
  { NULL },
};

static const CytShape task_shape = { sizeof (CytTask),
                                     MEMBERS (MEMBER ("goal", TEXT, CytTask, goal, REQUIRED)),
                                     task_kinds };

static const CytShape lesson_shape = {
  sizeof (CytLesson), MEMBERS (MEMBER ("id", TEXT, CytLesson, id, REQUIRED),
                               MEMBER ("title", TEXT, CytLesson, title, REQUIRED),
                               MEMBER ("summary", TEXT, CytLesson, summary, REQUIRED),
                               MEMBER ("briefing", TEXT, CytLesson, briefing, REQUIRED),
                               MEMBER ("patience", COUNT, CytLesson, patience, OPTIONAL),
                               MEMBER ("pages", RECORDS, CytLesson, pages, OPTIONAL, &page_shape),
                               MEMBER ("tasks", RECORDS, CytLesson, tasks, REQUIRED, &task_shape))
};

static char *make_key (const CytLesson *self);

CytLesson *
cyt_lesson_read (const char *path, GError **error)
{
  g_autoptr (CytLesson) self = cyt_shape_read (&lesson_shape, path, error);

  if (self == NULL)
    return NULL;
  if (!cyt_lesson_link (self, error))
    {
      g_prefix_error (error, "%s: ", path);
      return NULL;
    }
  self->patience = self->patience ?: DEFAULT_PATIENCE;
  self->key = make_key (self);
  return g_steal_pointer (&self);
}

void
cyt_lesson_free (CytLesson *self)
{
  g_free (self->key);
  cyt_shape_free (self);
}

guint
cyt_lesson_count_points (const CytLesson *self)
{
  guint sum = 0;

  for (guint i = 0; i < self->tasks->len; i++)
    {
      const CytTask *task = self->tasks->pdata[i];

      if (task->kind != CYT_TASK_EXPLAIN)
        sum += task->count * (task->points + task->evidence_points + task->repair_points);
    }
  return sum;
}

static void
outline_cases (const CytTask *task, GString *outline)
{
  g_string_append_printf (outline, "%d %d %d", task->control, task->shuffle, task->has_extra);
  for (guint i = 0; i < task->settings->len; i++)
    g_string_append_printf (outline, " s%x", ((CytSetting *) task->settings->pdata[i])->candidates);

  /* Which results are alike, rather than how they are worded. */
  for (guint row = 0; row < task->candidates->len; row++)
    {
      for (guint test = 0; test < task->tests->len; test++)
        g_string_append_printf (
          outline, " %x", cyt_evidence_sift (task, CYT_SET_BELOW (row), row, CYT_SET_OF (test)));
      for (guint i = 0; i < task->draws->len; i++)
        g_string_append_printf (outline, " d%d/%x",
                                cyt_set_has (((CytDraw *) task->draws->pdata[i])->pool, row),
                                cyt_task_get_withheld (task, task->draws->pdata[i], row));
    }
}

static char *
make_key (const CytLesson *self)
{
  g_autoptr (GString) outline = g_string_new (NULL);

  for (guint i = 0; i < self->tasks->len; i++)
    {
      const CytTask *task = self->tasks->pdata[i];
      const GPtrArray *parts = task->steps ?: task->experiments;

      g_string_append_printf (outline, "\n%d %u %u ", task->kind, task->count,
                              parts != NULL ? parts->len : 0);
      if (task->kind == CYT_TASK_CASES)
        outline_cases (task, outline);
    }

  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, outline->str, -1);

  return g_strdup_printf ("%s/%.*s", self->id, DIGEST_LENGTH, digest);
}

static gboolean
has_name (gconstpointer record, gconstpointer name)
{
  return g_str_equal (*(const char *const *) record, name);
}

static int
find (const GPtrArray *list, const char *name, GEqualFunc matches)
{
  guint index;

  return name != NULL
             && g_ptr_array_find_with_equal_func ((GPtrArray *) list, name, matches, &index)
           ? (int) index
           : -1;
}

CytSet
cyt_task_list_cases (const CytTask *self, const CytSetting *setting)
{
  CytSet cases = 0;

  for (guint i = 0; i < self->draws->len; i++)
    cases |= ((const CytDraw *) self->draws->pdata[i])->pool;
  return cases & setting->candidates;
}

int
cyt_find_named (const GPtrArray *records, const char *name)
{
  return find (records, name, has_name);
}

int
cyt_find_text (const GPtrArray *texts, const char *text)
{
  return find (texts, text, g_str_equal);
}

const CytTest *
cyt_task_get_test (const CytTask *self, guint test)
{
  return self->tests->pdata[test];
}

const CytCandidate *
cyt_task_get_candidate (const CytTask *self, guint candidate)
{
  return self->candidates->pdata[candidate];
}

const char *
cyt_task_get_result (const CytTask *self, guint candidate, guint test)
{
  return cyt_task_get_candidate (self, candidate)->results->pdata[test];
}

const GPtrArray *
cyt_task_get_questions (const CytTask *self, const CytExperiment *experiment)
{
  return experiment->questions->len > 0 ? experiment->questions : self->questions;
}

CytSet
cyt_task_get_withheld (const CytTask *self, const CytDraw *draw, guint candidate)
{
  int test = cyt_find_named (
    self->tests,
    cyt_value_lookup_string (draw->withhold, cyt_task_get_candidate (self, candidate)->name));

  return test >= 0 ? CYT_SET_OF (test) : 0;
}
