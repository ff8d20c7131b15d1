/* Something that went wrong in a world. It is immutable, and its text must never be shown as
 * markup. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define CYT_TYPE_PROBLEM (cyt_problem_get_type ())
G_DECLARE_FINAL_TYPE (CytProblem, cyt_problem, CYT, PROBLEM, GObject)

struct _CytProblem
{
  GObject parent_instance;
  gboolean is_serious; /* something is missing, and the student should be told */
  char *sentence;      /* for the student */
  char *detail;        /* for the log: file, line and cause */
};

CytProblem *cyt_problem_new (gboolean is_serious, const char *sentence, const char *detail);

G_END_DECLS
