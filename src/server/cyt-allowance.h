/* Limits on how fast something may happen: a bucket that fills at a steady rate. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  double per_second, burst;
} CytRate;

/* All zeros is a full one. */
typedef struct
{
  double spent;
  gint64 time;
} CytAllowance;

/* Spends only if there is enough. Returns: whether there was */
gboolean cyt_allowance_try (CytAllowance *self, const CytRate *rate, double cost);
/* Spends whether or not there is enough. Returns: the seconds until any debt is paid, or 0 */
double cyt_allowance_spend (CytAllowance *self, const CytRate *rate, double cost);

G_END_DECLS
