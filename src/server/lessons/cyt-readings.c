#include "config.h"

#include "server/lessons/cyt-readings.h"

#include <glib/gi18n.h>
#include <math.h>

#include "server/lessons/cyt-words.h"

#define TRACE_SECONDS 100
#define TRACE_STEP 4
#define START_SECONDS 16
#define SETTLING_SECONDS 10.0
/* A share of the plot's height. */
#define JITTER 0.006

static const CytExperiment *
get_experiment (const CytItem *self)
{
  return self->task->experiments->pdata[self->subject];
}

char *
cyt_item_get_name (const CytItem *self)
{
  if (cyt_item_is_control (self))
    return g_strdup_printf (_ ("%s control"), T_ (self->task->control_name));
  if (self->task->kind == CYT_TASK_CASES)
    return g_strdup_printf ("%s %c", T_ (self->task->noun), 'A' + self->number);
  return g_strdup (T_ (self->task->kind == CYT_TASK_PREDICT ? get_experiment (self)->title : self->task->title ?: self->task->goal));
}

char *
cyt_item_get_goal (const CytItem *self)
{
  GString *goal = g_string_new (self->is_extra ? _ ("If you have time, try $name. It is not marked")
                                               : T_ (self->task->goal));
  g_autofree char *name = cyt_item_get_name (self);

  g_string_replace (goal, "$name", name, 0);
  g_string_replace (goal, "$place", self->setting != NULL ? T_ (self->setting->name) : "", 0);
  return g_string_free (goal, FALSE);
}

/* Meters */

static double
round_to_tenths (double number)
{
  return round (number * 10) / 10;
}

static double
follow_meter (const CytMeter *meter, double reading, double seconds)
{
  seconds = MAX (seconds - START_SECONDS, 0);
  return meter->rate_unit != NULL
           ? meter->start + reading * seconds / 60
           : reading + (meter->start - reading) * exp (-seconds / SETTLING_SECONDS);
}

/* It is the same for every result, so that plots can be compared by eye. */
static void
find_range (const CytMeter *meter, double range[2])
{
  range[0] = range[1] = meter->start;
  for (guint i = 0; i < cyt_value_get_length (meter->levels); i++)
    {
      double level =
        cyt_value_get_float (cyt_value_get_item (cyt_value_get_item (meter->levels, i), 1));
      double end = follow_meter (meter, level * (1 + CYT_SCALE_SPREAD) * (1 + CYT_NOISE_SPREAD),
                                 TRACE_SECONDS);

      range[0] = MIN (range[0], end);
      range[1] = MAX (range[1], end);
    }
}

static const CytTest *
get_test (const CytItem *self, guint run)
{
  return cyt_task_get_test (self->task, g_array_index (self->runs, CytRun, run).test);
}

/* Returns: the run's line on a plot */
static CytValue *
trace (const CytItem *self, guint run, double *reading)
{
  const CytMeter *meter = get_test (self, run)->meter;
  g_autoptr (GRand) scale = cyt_attempt_get_random (self->attempt, CYT_RANDOM_SCALE, 0, 0);
  g_autoptr (GRand) noise =
    cyt_attempt_get_random (self->attempt, CYT_RANDOM_NOISE, self->index, run);
  g_autofree char *name = cyt_item_get_name (self);
  GPtrArray *points = g_ptr_array_new ();
  double range[2];

  find_range (meter, range);
  *reading = cyt_value_get_float (cyt_value_lookup (meter->levels, cyt_item_get_result (self, run)))
             * g_rand_double_range (scale, 1 - CYT_SCALE_SPREAD, 1 + CYT_SCALE_SPREAD)
             * g_rand_double_range (noise, 1 - CYT_NOISE_SPREAD, 1 + CYT_NOISE_SPREAD);

  for (int seconds = 0; seconds <= TRACE_SECONDS; seconds += TRACE_STEP)
    {
      double value = follow_meter (meter, *reading, seconds)
                     + g_rand_double_range (noise, -JITTER, JITTER) * (range[1] - range[0]);

      g_ptr_array_add (
        points,
        cyt_value_pack ("if", seconds, round_to_tenths (CLAMP (value, range[0], range[1]))));
    }
  return cyt_value_pack ("sV", name, cyt_value_new_list_take (points));
}

static CytValue *
plot (const CytItem *self, guint run, double *reading)
{
  const CytMeter *meter = get_test (self, run)->meter;
  int control_run =
    self->control != NULL && !cyt_item_is_control (self)
      ? cyt_item_find_run (self->control, g_array_index (self->runs, CytRun, run).test)
      : -1;
  GPtrArray *series = g_ptr_array_new ();
  double range[2], control_reading;

  find_range (meter, range);
  g_ptr_array_add (series, trace (self, run, reading));
  if (control_run >= 0)
    g_ptr_array_add (series, trace (self->control, control_run, &control_reading));

  return cyt_value_pack ("{s{ss}}{s{ssff}}{sV}", "x", _ ("Time"), _ ("s"), "y",
                         T_ (meter->quantity), T_ (meter->unit), floor (range[0]), ceil (range[1]),
                         "series", cyt_value_new_list_take (series));
}

/* Entries */

static char *
capitalize (const char *text)
{
  GString *result =
    g_string_append_unichar (g_string_new (NULL), g_unichar_totitle (g_utf8_get_char (text)));

  return g_string_free (g_string_append (result, g_utf8_next_char (text)), FALSE);
}

static char *
describe_reading (const CytMeter *meter, double reading)
{
  const char *quantity = T_ (meter->quantity), *unit = T_ (meter->rate_unit ?: meter->unit);

  if (meter->rate_unit == NULL)
    return g_strdup_printf (_ ("%s: %.0f %s."), quantity, reading, unit);
  if (fabs (reading) < 0.5)
    return g_strdup_printf (_ ("%s stays level: 0 %s."), quantity, unit);
  return g_strdup_printf (reading < 0 ? _ ("%s falls by %.0f %s.") : _ ("%s rises by %.0f %s."),
                          quantity, fabs (reading), unit);
}

static void
add_text (GPtrArray *fields, const char *name, const char *text)
{
  g_ptr_array_add (fields, cyt_value_pack ("ss", name, text));
}

CytValue *
cyt_item_record_run (const CytItem *self, guint run)
{
  const CytTest *test = get_test (self, run);
  const char *result = cyt_item_get_result (self, run);
  GPtrArray *fields = g_ptr_array_new ();
  g_autofree char *sample = cyt_item_get_name (self);
  g_autofree char *title = g_strdup_printf ("%s: %s", sample, T_ (test->name));
  g_autofree char *word = capitalize (T_ (result));
  g_autofree char *conditions =
    self->part >= 0 ? g_strdup_printf (_ ("%s Repair: %s."), T_ (test->conditions),
                                       T_ (cyt_task_get_candidate (self->task, self->part)->part))
                    : g_strdup (T_ (test->conditions));
  double reading = 0;

  if (test->meter != NULL)
    g_ptr_array_add (fields, cyt_value_pack ("sV", "plot", plot (self, run, &reading)));

  g_autofree char *detail = test->meter != NULL
                              ? describe_reading (test->meter, reading)
                              : g_strdup (T_ (cyt_value_lookup_string (test->seen, result)) ?: "");
  g_autofree char *text = g_strchomp (g_strdup_printf ("%s. %s", word, detail));

  add_text (fields, "title", title);
  add_text (fields, "text", text);
  add_text (fields, "sample", sample);
  add_text (fields, "conditions", conditions);
  add_text (fields, "result", T_ (result));
  return cyt_value_new_list_take (fields);
}

static char *
describe_prediction (const CytItem *self)
{
  const CytExperiment *experiment = get_experiment (self);
  const GPtrArray *questions = cyt_task_get_questions (self->task, experiment);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < questions->len; i++)
    {
      const char *ask = ((const CytQuestion *) questions->pdata[i])->ask,
                 *result = experiment->answers->pdata[i],
                 *guess = cyt_value_lookup_string (self->answers, ask) ?: result;

      g_string_append_printf (text,
                              g_str_equal (guess, result) ? _ ("%s: %s, as you predicted.")
                                                          : _ ("%s: %s. You predicted “%s”."),
                              T_ (ask), T_ (result), T_ (guess));
      g_string_append (text, i + 1 < questions->len ? "\n" : "");
    }
  return g_string_free (text, FALSE);
}

static char *
describe_proof (const CytItem *self)
{
  g_autofree char *evidence = cyt_words_for_results (self->task, self->subject, self->cited);

  return g_strdup_printf (_ ("Proved: %s.\nEvidence — %s."),
                          T_ (cyt_task_get_candidate (self->task, self->claim)->name), evidence);
}

CytValue *
cyt_item_record_outcome (const CytItem *self)
{
  const CytTask *task = self->task;
  gboolean is_right = self->verdict == CYT_VERDICT_RIGHT;
  g_autofree char *title = cyt_item_get_name (self);
  g_autofree char *text =
    task->kind == CYT_TASK_CASES && is_right          ? describe_proof (self)
    : task->kind == CYT_TASK_ORDER && is_right        ? cyt_words_join (task->steps, " → ")
    : task->kind == CYT_TASK_PREDICT && self->is_done ? describe_prediction (self)
    : task->kind == CYT_TASK_EXPLAIN
      ? g_strdup (cyt_value_lookup_string (self->answers, CYT_FIELD_TEXT))
      : NULL;
  const char *conditions = task->kind == CYT_TASK_PREDICT   ? get_experiment (self)->text
                           : task->kind == CYT_TASK_EXPLAIN ? task->text
                                                            : "";

  return text != NULL ? cyt_value_pack ("{ss}{ss}{ss}", "title", title, "text", text, "conditions",
                                        T_ (conditions))
                      : NULL;
}

/* The display. It follows the result of the latest test, so it gives away no more than a test. */

CytValue *
cyt_item_get_display (const CytItem *self, const char *input, CytValue *usual)
{
  const CytValue *layers[4] = { NULL };
  gboolean is_list = cyt_value_is (usual, CYT_VALUE_LIST), is_named = FALSE;
  guint length = is_list ? cyt_value_get_length (usual) : 1;
  g_autofree double *numbers = g_new (double, length);

  if (self->task->kind == CYT_TASK_PREDICT && self->is_done)
    layers[0] = get_experiment (self)->shows;
  else if (self->task->kind == CYT_TASK_CASES)
    {
      guint row = cyt_item_get_behaviour (self);
      guint test = self->runs->len > 0 ? get_test (self, self->runs->len - 1)->like : 0;
      const CytCandidate *candidate = cyt_task_get_candidate (self->task, row);

      layers[0] = cyt_value_lookup (self->task->shows, cyt_task_get_result (self->task, row, test));
      layers[1] = cyt_task_get_test (self->task, test)->shows;
      layers[2] = candidate->shows;
      layers[3] = self->verdict == CYT_VERDICT_RIGHT ? candidate->reveals : NULL;
    }

  for (guint i = 0; i < length; i++)
    {
      numbers[i] = 1;
      for (guint layer = 0; layer < G_N_ELEMENTS (layers); layer++)
        {
          const CytValue *factor = cyt_value_lookup (layers[layer], input);

          is_named |= factor != NULL;
          if (factor != NULL)
            numbers[i] *= cyt_value_get_float (cyt_value_get_item (factor, i) ?: factor);
        }
      numbers[i] = CLAMP (numbers[i], 0, 1);
    }
  return !is_named ? cyt_value_ref (usual)
         : is_list ? cyt_value_new_floats (numbers, length)
                   : cyt_value_new_float (numbers[0]);
}
