/* The parts of the worker process. */

#pragma once

#include <duktape.h>
#include <glib.h>

G_BEGIN_DECLS

/* Caps memory, and forbids every system call that computing and the channel do not need. */
gboolean cyt_worker_enter_sandbox (void);

void cyt_worker_start_clock (void);
void cyt_worker_stop_clock (void);
/* Duktape polls this between instructions. */
int cyt_worker_time_is_up (void);

typedef struct
{
  gsize used;
  gsize refused; /* the size of a block that could not be had, even after collecting garbage */
} CytWorkerBudget;

/* Returns: (nullable): a heap that allocates against @budget */
duk_context *cyt_worker_create_heap (CytWorkerBudget *budget);

void cyt_worker_push_value (duk_context *context, GVariant *value);
/* Returns: (transfer floating) */
GVariant *cyt_worker_get_value (duk_context *context, duk_idx_t index);

G_END_DECLS
