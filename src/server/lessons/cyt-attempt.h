/* One student's go at one lesson: what their seed deals them, what they have done, and its marks.
 * It knows nothing of objects, players or the store. */

#pragma once

#include "server/lessons/cyt-evidence.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_VERDICT_NONE,
  CYT_VERDICT_OPEN,
  CYT_VERDICT_UNCONTROLLED, /* it would be proved, if the reagents were known to work */
  CYT_VERDICT_WRONG,
  CYT_VERDICT_RIGHT,
} CytVerdict;

typedef enum
{
  CYT_HINT_NONE,
  CYT_HINT_QUESTION,
  CYT_HINT_PAGE,
  CYT_HINT_TEST,
} CytHintStep;

#define CYT_MISTAKE_COST 2

typedef struct
{
  guint test;
  guint behaved_as; /* the sample's own candidate or, once it is repaired, the control */
} CytRun;

typedef struct _CytAttempt CytAttempt;

/* One thing to do. A task gives one for each of its cases or predictions, and one for a control. */
typedef struct _CytItem CytItem;

struct _CytItem
{
  CytAttempt *attempt;
  const CytTask *task;
  guint index, number; /* within the attempt, and within the task */

  /* Dealt. */
  guint subject; /* a candidate, or an experiment */
  const CytSetting *setting;
  CytSet kit;
  CytItem *control; /* nullable; a control's is itself */

  gboolean is_extra; /* an unmarked case, for those who finish early */

  /* Stored. A candidate or a hint is -1 while there is none. */
  int is_done, is_dropped;
  int verdict;            /* the latest CytVerdict */
  int failures, mistakes; /* answers that were not right, and those of them that were wrong */
  int hint_step, hint;
  int claim, cited; /* for an order: a hash of it, and how many of its links are right */
  int open_claim;
  int part; /* a candidate that the fitted part repairs */
  int runs_before_part;
  GArray *runs;
  CytValue *answers; /* nullable: its form, as it was last filled in */
};

struct _CytAttempt
{
  const CytLesson *lesson;
  guint64 seed;
  GPtrArray *items;
  guint present; /* the item that was worked on last */
  gboolean has_begun, is_closed;
  gint64 last_result; /* in seconds since 1970, or 0 */
  GPtrArray *slips;   /* sentences, for the teacher */
};

CytAttempt *cyt_attempt_new (const CytLesson *lesson, guint64 seed);
/* @record is what cyt_attempt_save() gave, for a lesson with the same key. */
CytAttempt *cyt_attempt_restore (const CytLesson *lesson, const CytValue *record);
CytValue *cyt_attempt_save (const CytAttempt *self);
void cyt_attempt_free (CytAttempt *self);

/* Returns: a text that is the same for two attempts if they have the same cases */
char *cyt_attempt_describe_deal (const CytAttempt *self);
/* Returns: random numbers that depend on the seed and the three keys alone */
GRand *cyt_attempt_get_random (const CytAttempt *self, guint purpose, guint first, guint second);
/* Returns: the numbers from 0 to @count - 1, shuffled */
GArray *cyt_shuffle (guint count, GRand *random);

enum
{
  CYT_RANDOM_DEAL,
  CYT_RANDOM_STEPS,
  CYT_RANDOM_SCALE,
  CYT_RANDOM_NOISE,
  CYT_RANDOM_LOOKS,
  CYT_RANDOM_SITE,
};

/* Returns: (nullable): the item that the student had better do next */
CytItem *cyt_attempt_get_next (const CytAttempt *self);
/* Whether nothing is left to do, an extra case apart. */
gboolean cyt_attempt_is_finished (const CytAttempt *self);
guint cyt_attempt_count_points (const CytAttempt *self);
guint cyt_attempt_count_most_points (const CytAttempt *self);
/* Returns: what the ids of its lab-book entries begin with, and no other attempt's do */
char *cyt_attempt_get_entry_prefix (const CytAttempt *self);

gboolean cyt_item_is_control (const CytItem *self);
/* Whether the student has been given it. */
gboolean cyt_item_is_set (const CytItem *self);
/* Returns: (nullable): an earlier step that must come first */
CytItem *cyt_item_get_obstacle (const CytItem *self);
/* Returns: (nullable): the key of the room where it is done */
const char *cyt_item_get_place (const CytItem *self);
/* Each leaves out what the teacher marks. */
guint cyt_item_count_points (const CytItem *self);
guint cyt_item_count_most_points (const CytItem *self);
/* Each returns points. The cost of a hint is that of its last step. */
guint cyt_item_get_mistakes_cost (const CytItem *self);
guint cyt_item_get_hint_cost (const CytItem *self);

/* Returns: the number of the latest run of @test, or -1 */
int cyt_item_find_run (const CytItem *self, guint test);
CytSet cyt_item_list_tests_run (const CytItem *self);
const char *cyt_item_get_result (const CytItem *self, guint run);
/* Returns: the candidate that the sample behaves as now */
guint cyt_item_get_behaviour (const CytItem *self);
/* Returns: the id of a lab-book entry. @run is -1 for its outcome. */
char *cyt_item_get_entry_id (const CytItem *self, int run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytAttempt, cyt_attempt_free)

G_END_DECLS
