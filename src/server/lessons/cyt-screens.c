#include "config.h"

#include "server/lessons/cyt-screens.h"

#include <glib/gi18n.h>

#include "server/lessons/cyt-records.h"
#include "server/lessons/cyt-words.h"

/* Parts that several share */

static void
add_show_button (CytSheet *sheet, const char *label, const CytItem *item, CytScreenFlags flags)
{
  cyt_sheet_add_button (sheet, label, "show", cyt_value_pack ("ii", item->index, flags));
}

static void
add_answer_button (CytSheet *sheet, const char *label, const CytItem *item)
{
  cyt_sheet_add_button (sheet, label, "answer", cyt_value_pack ("i", item->index));
}

static void
add_next_button (CytSheet *sheet)
{
  cyt_sheet_add_button (sheet, _ ("Next Goal"), "guide", cyt_value_pack (""));
}

static CytValue *
ask_for_hint (const CytItem *item, CytHintStep step, CytScreenFlags flags)
{
  return cyt_value_pack ("iii", item->index, flags, step);
}

/* It stays once it is used, or the button that hands in an answer would slide under the pointer.
 * It never asks for the hint that costs points. */
static void
add_hint_button (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  CytHintStep step = flags & CYT_SCREEN_HINT ? CYT_HINT_PAGE : CYT_HINT_QUESTION;

  if (cyt_item_get_last_hint_step (item) != CYT_HINT_NONE)
    cyt_sheet_add_button (sheet, _ ("Hint"), "hint", ask_for_hint (item, step, flags));
}

static void
add_hints (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  const char *page = cyt_item_get_hint_page (item);
  CytHintStep last = cyt_item_get_last_hint_step (item);
  guint cost = cyt_item_get_hint_cost (item);

  if (!(flags & CYT_SCREEN_HINT) || last == CYT_HINT_NONE)
    return;

  g_autofree char *question = cyt_item_get_hint_question (item);
  g_autofree char *test = item->hint_step == CYT_HINT_TEST
                            ? g_strdup_printf (_ ("A test that would help: %s."),
                                               T_ (cyt_item_get_hint_test (item)->name))
                            : NULL;
  g_autofree char *offer = cost > 0
                             ? g_strdup_printf (_ ("Name a useful test (points lost: %u)"), cost)
                             : g_strdup (_ ("Name a useful test"));

  cyt_sheet_add_label (sheet, "hint", _ ("The tutor asks"), "%s\n%s", question, test ?: "");
  if (item->hint_step >= CYT_HINT_PAGE)
    cyt_sheet_add_page (sheet, page);

  if (item->hint_step < CYT_HINT_PAGE && page != NULL)
    cyt_sheet_add_action (sheet, _ ("Where can I read about this?"), "", "hint",
                          ask_for_hint (item, CYT_HINT_PAGE, flags));
  else if (item->hint_step < CYT_HINT_TEST && last == CYT_HINT_TEST)
    cyt_sheet_add_action (sheet, offer, "", "hint", ask_for_hint (item, CYT_HINT_TEST, flags));
  if (sheet->options->len > 0)
    cyt_sheet_end_actions (sheet, "list");
}

static void
add_success (CytSheet *sheet, const CytItem *item, const char *heading, const char *why)
{
  guint most = cyt_item_count_most_points (item);
  /* Points for a repair that is yet to come must not look lost. */
  guint out_of = most - (item->is_done ? 0 : MIN (most, item->task->repair_points));
  g_autofree char *marked =
    g_strdup_printf (_ ("%s · %u of %u points"), heading, cyt_item_count_points (item), out_of);

  cyt_sheet_add_label (sheet, "good", out_of > 0 ? marked : heading, "%s", why ?: "");
}

/* Returns: a sentence on what wrong answers have cost, or none */
static char *
describe_cost (const CytItem *item)
{
  guint lost = cyt_item_get_mistakes_cost (item);

  return lost > 0 ? g_strdup_printf (_ ("Points lost here so far: %u."), lost) : g_strdup ("");
}

/* Cases */

static void
add_tests (CytSheet *sheet, const CytItem *item)
{
  for (CytSet kit = item->kit; kit != 0; kit &= kit - 1)
    {
      const char *name = cyt_task_get_test (item->task, cyt_set_first (kit))->name;
      int run = cyt_item_find_run (item, cyt_set_first (kit));
      gboolean is_stale = run >= 0 && run < item->runs_before_part;
      g_autofree char *result = run >= 0 ? g_strdup_printf (is_stale ? _ ("was: %s") : "%s",
                                                            T_ (cyt_item_get_result (item, run)))
                                         : NULL;

      cyt_sheet_add_action (sheet, name, result ?: "", "test",
                            cyt_value_pack ("is", item->index, name));
    }
  cyt_sheet_end_actions (sheet, "tiles");
}

static void
fill_tests (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  const CytTask *task = item->task;
  const CytItem *present = item->attempt->items->pdata[item->attempt->present];
  CytSet withheld = CYT_SET_BELOW (task->tests->len) & ~item->kit;
  gboolean has_fresh_run = (int) item->runs->len > item->runs_before_part;
  g_autofree char *lacking = cyt_words_for_names (task->tests, withheld);
  g_autofree char *present_name = cyt_item_get_name (present);
  g_autofree char *back = g_strdup_printf (_ ("Back to %s"), present_name);

  add_hints (sheet, item, flags);
  if (item->part >= 0 && item->is_done)
    add_success (sheet, item, _ ("Repaired"), NULL);
  else if (item->part >= 0 && cyt_item_is_still_faulty (item))
    cyt_sheet_add_label (sheet, "bad", NULL, _ ("%s: that did not mend it. Try another repair."),
                         T_ (cyt_task_get_candidate (task, item->part)->part));
  else if (item->part >= 0)
    cyt_sheet_add_label (sheet, "unsure", NULL,
                         _ ("%s: did that work? Run a test that failed before."),
                         T_ (cyt_task_get_candidate (task, item->part)->part));
  else if (cyt_item_is_control (item))
    cyt_sheet_add_label (
      sheet, "", NULL,
      _ ("Nothing is wrong with this one. Run a test on it to see what that test ought to show."));
  else if (!(flags & CYT_SCREEN_HINT))
    cyt_sheet_add_label (sheet, "", NULL, "%s", task->text);

  add_tests (sheet, item);
  if (withheld != 0)
    cyt_sheet_add_label (sheet, "caption", NULL, _ ("Your kit has run out of: %s."), lacking);
  if (has_fresh_run)
    cyt_sheet_add_entry (sheet, item, item->runs->len - 1);
  else if (!(flags & CYT_SCREEN_HINT))
    cyt_sheet_add_page (sheet, task->page);

  if (cyt_item_is_control (item) && present->control == item && present != item)
    add_show_button (sheet, back, present, CYT_SCREEN_TESTS);
  else if (cyt_item_is_control (item) || item->is_done)
    add_next_button (sheet);
  else if (item->part < 0 || has_fresh_run)
    {
      add_show_button (sheet,
                       item->verdict != CYT_VERDICT_RIGHT ? _ ("Make a Claim")
                       : item->part < 0                   ? _ ("Choose a Repair")
                                                          : _ ("Try Another Repair"),
                       item, 0);
      if (item->control != NULL && item->verdict != CYT_VERDICT_RIGHT)
        add_show_button (sheet, _ ("Control"), item->control, CYT_SCREEN_TESTS);
      add_hint_button (sheet, item, flags);
    }
}

static void
add_verdict (CytSheet *sheet, const CytItem *item)
{
  if (item->verdict == CYT_VERDICT_NONE)
    return;

  const char *claim = T_ (cyt_task_get_candidate (item->task, item->claim)->name);
  g_autofree char *left = cyt_words_for_names (item->task->candidates, cyt_item_sift (item));
  g_autofree char *cost = describe_cost (item);

  if (item->verdict == CYT_VERDICT_UNCONTROLLED && !cyt_item_lacks_control (item))
    cyt_sheet_add_label (sheet, "good", NULL,
                         _ ("You have your control now. Check your claim again."));
  else if (item->verdict == CYT_VERDICT_UNCONTROLLED)
    cyt_sheet_add_label (
      sheet, "unsure", _ ("Nearly: you need a control"),
      _ (
        "Those results leave one answer, if the tests work. Run one of the same tests on the control, and claim again."));
  else if (item->verdict == CYT_VERDICT_OPEN && item->cited == 0)
    cyt_sheet_add_label (
      sheet, "unsure", _ ("Your last claim was not proved"),
      _ ("You cited no results, so nothing is ruled out. That costs no points."));
  else if (item->verdict == CYT_VERDICT_OPEN)
    cyt_sheet_add_label (
      sheet, "unsure", _ ("Your last claim was not proved"),
      _ ("What you cited fits all of these: %s. Find a result that tells them apart."), left);
  else if (!cyt_set_has (item->setting->candidates, item->claim))
    cyt_sheet_add_label (sheet, "bad", _ ("Your last claim was ruled out"),
                         _ ("“%s” is not found in %s. %s"), claim, T_ (item->setting->name), cost);
  else
    cyt_sheet_add_label (sheet, "bad", _ ("Your last claim was ruled out"),
                         _ ("One of the results that you cited does not fit “%s”. %s"), claim,
                         cost);
}

static void
fill_claim (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  const CytTask *task = item->task;
  CytSet listed = 0;

  add_verdict (sheet, item);
  if (item->verdict != CYT_VERDICT_UNCONTROLLED || cyt_item_lacks_control (item))
    add_hints (sheet, item, flags);

  for (guint i = 0; i < task->candidates->len; i++)
    cyt_sheet_add_choice (sheet, cyt_task_get_candidate (task, i)->name,
                          cyt_task_get_candidate (task, i)->name);
  cyt_sheet_add_question (sheet, item, "one", CYT_FIELD_CLAIM, task->question, "", 0);

  /* The first run of each, so that a tick outlasts a repeat of its test. */
  for (guint run = 0; run < item->runs->len; run++)
    {
      CytSet test = CYT_SET_OF (g_array_index (item->runs, CytRun, run).test);
      g_autofree char *label = cyt_words_for_results (task, item->subject, test);
      g_autofree char *id = cyt_item_get_entry_id (item, run);

      if (!(listed & test))
        cyt_sheet_add_choice (sheet, label, id);
      listed |= test;
    }
  cyt_sheet_add_question (
    sheet, item, "many", CYT_FIELD_EVIDENCE, _ ("Which of your results prove it?"),
    item->runs->len > 0 ? _ ("Tick up to three that rule out all other answers.")
                        : _ ("You have none yet. Run a test first."),
    CYT_MAX_CITED);

  add_answer_button (sheet, _ ("Check My Claim"), item);
  add_show_button (sheet, _ ("More Tests"), item, CYT_SCREEN_TESTS);
  if (item->verdict == CYT_VERDICT_UNCONTROLLED)
    add_show_button (sheet, _ ("Control"), item->control, CYT_SCREEN_TESTS);
  else
    add_hint_button (sheet, item, flags);
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return g_utf8_collate (*(const char *const *) a, *(const char *const *) b);
}

static void
fill_proof (CytSheet *sheet, const CytItem *item)
{
  const CytTask *task = item->task;
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  add_success (sheet, item, _ ("Proved"), cyt_task_get_candidate (task, item->subject)->why);
  cyt_sheet_add_entry (sheet, item, -1);
  if (item->is_done)
    {
      add_next_button (sheet);
      add_show_button (sheet, _ ("More Tests"), item, CYT_SCREEN_TESTS);
      return;
    }

  for (guint i = 0; i < task->candidates->len; i++)
    if (cyt_task_get_candidate (task, i)->part != NULL
        && cyt_find_text (parts, cyt_task_get_candidate (task, i)->part) < 0)
      g_ptr_array_add (parts, (char *) cyt_task_get_candidate (task, i)->part);
  g_ptr_array_sort (parts, compare_parts);
  for (guint i = 0; i < parts->len; i++)
    cyt_sheet_add_choice (sheet, parts->pdata[i], parts->pdata[i]);
  cyt_sheet_add_question (sheet, item, "one", CYT_FIELD_PART, _ ("Now mend it. What does it need?"),
                          "", 0);
  add_answer_button (sheet, _ ("Make the Repair"), item);
}

/* The other tasks */

static void
add_steps (CytSheet *sheet, const CytItem *item)
{
  const GPtrArray *steps = item->task->steps;
  g_autoptr (GRand) random =
    cyt_attempt_get_random (item->attempt, CYT_RANDOM_STEPS, item->index, 0);
  g_autoptr (GArray) order = NULL;

  /* Were it to begin where the answer does, it might be the answer. */
  while (order == NULL
         || (g_array_index (order, guint, 0) == 0 && g_array_index (order, guint, 1) == 1))
    {
      g_clear_pointer (&order, g_array_unref);
      order = cyt_shuffle (steps->len, random);
    }
  for (guint i = 0; i < steps->len; i++)
    cyt_sheet_add_choice (sheet, steps->pdata[g_array_index (order, guint, i)],
                          steps->pdata[g_array_index (order, guint, i)]);
}

static void
fill_order (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  g_autofree char *cost = describe_cost (item);

  if (item->is_done)
    {
      add_success (sheet, item, _ ("That is the order"), item->task->why);
      cyt_sheet_add_entry (sheet, item, -1);
      add_next_button (sheet);
      return;
    }

  if (item->verdict == CYT_VERDICT_WRONG)
    cyt_sheet_add_label (sheet, "bad", _ ("Not quite"), _ ("Arrows that are right: %d of %u. %s"),
                         item->cited, item->task->steps->len - 1, cost);
  else
    cyt_sheet_add_label (sheet, "", NULL, "%s", item->task->text);
  add_hints (sheet, item, flags);
  add_steps (sheet, item);
  cyt_sheet_add_question (sheet, item, "order", CYT_FIELD_ORDER, "", "", 0);
  add_answer_button (sheet, _ ("Check My Order"), item);
  add_hint_button (sheet, item, flags);
}

static void
fill_prediction (CytSheet *sheet, const CytItem *item, CytScreenFlags flags)
{
  const CytExperiment *experiment = item->task->experiments->pdata[item->subject];
  const GPtrArray *questions = cyt_task_get_questions (item->task, experiment);

  if (item->is_done)
    {
      if (item->verdict == CYT_VERDICT_RIGHT)
        add_success (sheet, item, _ ("As you predicted"), experiment->why);
      else
        cyt_sheet_add_label (sheet, "unsure", _ ("Not what you expected"), "%s\n%s",
                             T_ (experiment->hint) ?: "", T_ (experiment->why));
      cyt_sheet_add_entry (sheet, item, -1);
      add_next_button (sheet);
      return;
    }

  cyt_sheet_add_label (sheet, "", NULL, "%s", experiment->text);
  add_hints (sheet, item, flags);
  for (guint i = 0; i < questions->len; i++)
    {
      const CytQuestion *question = questions->pdata[i];

      for (guint j = 0; j < question->options->len; j++)
        cyt_sheet_add_choice (sheet, question->options->pdata[j], question->options->pdata[j]);
      cyt_sheet_add_question (sheet, item, "one", question->ask, question->ask, "", 0);
    }
  cyt_sheet_add_label (sheet, "caption", NULL,
                       _ ("You predict only once, and every part must be right for the points."));
  add_answer_button (sheet, _ ("Run the Experiment"), item);
  add_hint_button (sheet, item, flags);
}

static void
fill_explanation (CytSheet *sheet, const CytItem *item)
{
  guint points = item->task->points;
  g_autofree char *marked =
    g_strdup_printf (_ ("It is saved as you type. Your teacher marks it out of %u."), points);

  cyt_sheet_add_label (sheet, "", NULL, "%s", item->task->text);
  cyt_sheet_add_question (sheet, item, "text", CYT_FIELD_TEXT, _ ("Your explanation"),
                          points > 0 && !sheet->student->course->is_solo
                            ? marked
                            : _ ("It is saved in your lab book as you type."),
                          CYT_MAX_EXPLANATION);
  add_answer_button (sheet, _ ("I Have Finished"), item);
}

void
cyt_screen_show_item (CytStudent *student, const CytItem *item, CytScreenFlags flags)
{
  g_autofree char *title = cyt_item_get_name (item);
  CytSheet sheet = cyt_sheet_begin (student);
  CytTaskKind kind = item->task->kind;
  gboolean shows_tests =
    kind == CYT_TASK_CASES && (flags & CYT_SCREEN_TESTS || cyt_item_is_control (item));

  /* A hint that has been given stays in sight, except where it would push a result out of it. */
  if (!shows_tests && item->hint_step > CYT_HINT_NONE)
    flags |= CYT_SCREEN_HINT;

  if (shows_tests)
    fill_tests (&sheet, item, flags);
  else if (kind == CYT_TASK_CASES && item->verdict == CYT_VERDICT_RIGHT)
    fill_proof (&sheet, item);
  else if (kind == CYT_TASK_CASES)
    fill_claim (&sheet, item, flags);
  else if (kind == CYT_TASK_ORDER)
    fill_order (&sheet, item, flags);
  else if (kind == CYT_TASK_PREDICT)
    fill_prediction (&sheet, item, flags);
  else if (kind == CYT_TASK_EXPLAIN)
    fill_explanation (&sheet, item);
  else
    {
      cyt_sheet_add_label (&sheet, "good", NULL, "%s", item->task->text ?: "");
      add_next_button (&sheet);
    }
  cyt_sheet_send (&sheet, title,
                  !shows_tests && (!item->is_done || kind == CYT_TASK_EXPLAIN) ? item : NULL);
}

/* The mentor */

static void
add_marks (CytSheet *sheet, const CytAttempt *attempt)
{
  guint out_of = cyt_attempt_count_most_points (attempt);

  if (out_of > 0)
    cyt_sheet_add_label (sheet, "good", attempt->lesson->title,
                         _ ("You earned %u of %u points. All your work is in your lab book."),
                         cyt_attempt_count_points (attempt), out_of);
  else
    cyt_sheet_add_label (sheet, "good", NULL,
                         _ ("You know how to test and how to prove. Now for the real thing."));
}

void
cyt_screen_show_briefing (CytStudent *student)
{
  const CytAttempt *attempt = student->attempt;
  const CytLesson *lesson = attempt->lesson;
  const CytItem *next = cyt_attempt_get_next (attempt);
  gboolean may_close = student->course->is_solo && cyt_lesson_count_points (lesson) > 0;

  if (cyt_attempt_is_finished (attempt))
    {
      cyt_screen_show_lessons (student);
      return;
    }

  g_autofree char *goal = cyt_item_get_goal (next);
  CytSheet sheet = cyt_sheet_begin (student);

  cyt_sheet_add_label (&sheet, "", NULL, "%s", lesson->briefing);
  cyt_sheet_add_label (&sheet, "hint", _ ("Your goal"), "%s", goal);
  for (guint i = 0; i < lesson->pages->len; i++)
    cyt_sheet_add_page (&sheet, ((const CytLessonPage *) lesson->pages->pdata[i])->title);

  cyt_sheet_add_button (&sheet, _ ("Let’s Go"), "guide", cyt_value_pack (""));
  cyt_sheet_add_button (&sheet, _ ("All Lessons"), "lessons", cyt_value_pack (""));
  if (may_close)
    cyt_sheet_add_button (&sheet, _ ("Hand In…"), "hand-in", cyt_value_pack ("i", FALSE));
  cyt_sheet_send (&sheet, lesson->title, NULL);
}

static void
add_lessons (CytSheet *sheet, gboolean finished_ones)
{
  const CytStudent *student = sheet->student;
  const CytCourse *course = student->course;

  for (guint i = 0; i < course->lessons->len; i++)
    {
      const CytLesson *lesson = course->lessons->pdata[i];
      g_autoptr (CytAttempt) attempt = cyt_records_load (student->player, lesson);
      gboolean is_finished = attempt != NULL && cyt_attempt_is_finished (attempt);
      g_autofree char *marks =
        attempt != NULL && attempt->has_begun && cyt_lesson_count_points (lesson) > 0
          ? g_strdup_printf (is_finished ? _ ("Finished, with %u of %u points.")
                                         : _ ("Begun, with %u of %u points so far."),
                             cyt_attempt_count_points (attempt),
                             cyt_attempt_count_most_points (attempt))
          : NULL;

      if (is_finished == finished_ones && cyt_course_allows (course, lesson)
          && (!is_finished || (marks != NULL && lesson != student->attempt->lesson)))
        cyt_sheet_add_action (sheet, lesson->title, marks ?: lesson->summary, "begin",
                              cyt_value_pack ("s", lesson->id));
    }
}

void
cyt_screen_show_lessons (CytStudent *student)
{
  const CytCourse *course = student->course;
  CytSheet sheet = cyt_sheet_begin (student);
  gboolean is_over = cyt_attempt_is_finished (student->attempt);

  if (is_over)
    add_marks (&sheet, student->attempt);

  /* The first has the focus, so what is left to do comes first. */
  add_lessons (&sheet, FALSE);
  if (is_over && cyt_attempt_get_next (student->attempt) != NULL)
    cyt_sheet_add_action (&sheet, _ ("Try an extra case"),
                          _ ("One more for this lesson. It is not marked."), "guide",
                          cyt_value_pack (""));
  add_lessons (&sheet, TRUE);
  if (is_over && course->is_solo && cyt_lesson_count_points (student->attempt->lesson) > 0)
    cyt_sheet_add_action (&sheet, _ ("Do this lesson again"),
                          _ ("You get new samples, and your points start from nothing."), "retake",
                          cyt_value_pack (""));
  cyt_sheet_end_actions (&sheet, "list");
  cyt_sheet_send (&sheet, _ ("What next?"), NULL);
}

void
cyt_screen_show_hand_in (CytStudent *student)
{
  CytSheet sheet = cyt_sheet_begin (student);

  cyt_sheet_add_label (
    &sheet, "unsure", _ ("Stop here?"),
    _ (
      "You will not be able to add to this work. Where a claim is right but not proved, you get the points for naming it.\nYou need not hand in to take a break: everything is saved already."));
  cyt_sheet_add_button (&sheet, _ ("Carry On Working"), "guide", cyt_value_pack (""));
  /* Away from the button that led here, which may have been clicked twice. */
  cyt_sheet_add_action (&sheet, _ ("Hand It In"), "", "hand-in", cyt_value_pack ("i", TRUE));
  cyt_sheet_end_actions (&sheet, "list");
  cyt_sheet_send (&sheet, student->attempt->lesson->title, NULL);
}
