#include "world/space/cyt-problem.h"

G_DEFINE_FINAL_TYPE (CytProblem, cyt_problem, G_TYPE_OBJECT)

static void
cyt_problem_finalize (GObject *object)
{
  CytProblem *self = CYT_PROBLEM (object);

  g_free (self->sentence);
  g_free (self->detail);
  G_OBJECT_CLASS (cyt_problem_parent_class)->finalize (object);
}

static void
cyt_problem_class_init (CytProblemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_problem_finalize;
}

static void
cyt_problem_init (CytProblem *self)
{
}

CytProblem *
cyt_problem_new (gboolean is_serious, const char *sentence, const char *detail)
{
  CytProblem *self = g_object_new (CYT_TYPE_PROBLEM, NULL);

  self->is_serious = is_serious;
  self->sentence = g_utf8_make_valid (sentence, -1);
  self->detail = g_utf8_make_valid (detail, -1);
  return self;
}
