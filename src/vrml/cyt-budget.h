/* What a few bytes of VRML can ask for without end. Each has a limit on how much may exist at once
 * in this process, however many files share the asking. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  CYT_BUDGET_MODELS,
  CYT_BUDGET_NODES,
  CYT_BUDGET_POINTS, /* that are worked out, for an ElevationGrid, Extrusion or Text */
  CYT_BUDGET_PIXELS, /* of pictures from files */
  CYT_N_BUDGETS
} CytBudget;

/* Any thread may call these. Returns: FALSE, having taken nothing, if too little is left */
gboolean cyt_budget_take (CytBudget budget, guint64 amount);
void cyt_budget_give_back (CytBudget budget, guint64 amount);
/* Returns: a translated clause that says which limit has been reached */
const char *cyt_budget_describe (CytBudget budget);

G_END_DECLS
