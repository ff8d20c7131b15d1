#include "server/lessons/cyt-evidence.h"

CytSet
cyt_evidence_sift (const CytTask *task, CytSet candidates, guint truth, CytSet tests)
{
  for (; tests != 0; tests &= tests - 1)
    for (guint row = 0, test = cyt_set_first (tests); row < task->candidates->len; row++)
      if (!g_str_equal (cyt_task_get_result (task, row, test),
                        cyt_task_get_result (task, truth, test)))
        candidates &= ~CYT_SET_OF (row);
  return candidates;
}

static guint
cost_of (CytSet proof, CytSet done)
{
  return proof == 0 ? G_MAXUINT
                    : cyt_set_count (proof & ~done) * (CYT_MAX_CITED + 1) + cyt_set_count (proof);
}

static CytSet
extend (const CytTask *task, CytSet candidates, guint truth, CytSet kit, CytSet done, CytSet chosen)
{
  CytSet best = 0;

  if (candidates == CYT_SET_OF (truth) && chosen != 0)
    return chosen;

  while (kit != 0 && cyt_set_count (chosen) < CYT_MAX_CITED)
    {
      CytSet test = CYT_SET_OF (cyt_set_first (kit));

      kit &= ~test;

      CytSet proof = extend (task, cyt_evidence_sift (task, candidates, truth, test), truth, kit,
                             done, chosen | test);

      if (cost_of (proof, done) < cost_of (best, done))
        best = proof;
    }
  return best;
}

CytSet
cyt_evidence_find_proof (
  const CytTask *task, CytSet candidates, guint truth, CytSet kit, CytSet done)
{
  return extend (task, candidates, truth, kit, done, 0);
}
