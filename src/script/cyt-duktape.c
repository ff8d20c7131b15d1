/* Duktape with its execution timeout, which the packaged library leaves out. */

int cyt_worker_time_is_up (void);

#define DUK_COMPILING_DUKTAPE
#include <duk_config.h>

#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(user_data) cyt_worker_time_is_up ()

#include <duktape.c>
