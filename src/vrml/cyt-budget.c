#include "config.h"

#include "vrml/cyt-budget.h"

#include <glib/gi18n-lib.h>

static struct
{
  guint64 left;
  const char *description;
} budgets[CYT_N_BUDGETS] = {
  [CYT_BUDGET_MODELS] = { 30000, N_ ("the world has more than 30,000 Inlines and objects") },
  [CYT_BUDGET_NODES] = { 8000000, N_ ("the world has more than 8 million nodes") },
  [CYT_BUDGET_POINTS] = { 6000000,
                          N_ (
                            "the world’s grids, extrusions and text need more than 6 million points") },
  [CYT_BUDGET_PIXELS] = { 256000000,
                          N_ ("the world’s pictures have more than 256 million pixels") },
};

G_LOCK_DEFINE_STATIC (budgets);

gboolean
cyt_budget_take (CytBudget budget, guint64 amount)
{
  G_LOCK (budgets);

  gboolean fits = amount <= budgets[budget].left;

  budgets[budget].left -= fits ? amount : 0;
  G_UNLOCK (budgets);
  return fits;
}

void
cyt_budget_give_back (CytBudget budget, guint64 amount)
{
  G_LOCK (budgets);
  budgets[budget].left += amount;
  G_UNLOCK (budgets);
}

const char *
cyt_budget_describe (CytBudget budget)
{
  return _ (budgets[budget].description);
}
