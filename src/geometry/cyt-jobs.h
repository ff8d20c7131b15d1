/* Numbered jobs, shared between the calling thread and the other cores. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _CytJobs CytJobs;
typedef void (*CytJobFunc) (guint job, gpointer user_data);

/* Starts jobs 0 to @count - 1, in that order. */
CytJobs *cyt_jobs_start (guint count, CytJobFunc run, gpointer user_data);
/* Runs jobs itself until one is done. Call it until it returns FALSE, which frees @self. */
gboolean cyt_jobs_take_done (CytJobs *self, guint *job);

/* Returns once all are done. */
void cyt_jobs_run (guint count, CytJobFunc run, gpointer user_data);

G_END_DECLS
