/* Untrusted JavaScript, run in a child process with no way to files or sockets.
 *
 * Values cross as GVariants: null "()", boolean "b", number "d", string "s", an array of
 * numbers "ad", and any other array "av". A call waits for its answer, within the limits below.
 */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_SCRIPT_CPU_LIMIT_MS 1000
#define CYT_SCRIPT_MEMORY_LIMIT_MB 128

#define CYT_SCRIPT_ERROR (cyt_script_error_quark ())

typedef enum
{
  CYT_SCRIPT_ERROR_THROWN,  /* the script may be called again */
  CYT_SCRIPT_ERROR_STOPPED, /* it passed a limit, and its state is gone */
} CytScriptError;

GQuark cyt_script_error_quark (void);

typedef struct _CytScriptWorker CytScriptWorker;
typedef struct _CytScript CytScript;

/* Answers the script's __ask(request, ...). An error is thrown in the script.
 * Returns: (transfer floating) (nullable) */
typedef GVariant *(*CytScriptAskFunc) (const char *request,
                                       GVariant *arguments,
                                       gpointer user_data,
                                       GError **error);

/* The process starts when a script first needs it. @prelude must outlive the worker. */
CytScriptWorker *cyt_script_worker_new (const char *prelude);
/* Free its scripts first. */
void cyt_script_worker_free (CytScriptWorker *self);

/* Each script has its own globals, and starts by running the worker's prelude. */
CytScript *cyt_script_new (CytScriptWorker *worker, CytScriptAskFunc ask, gpointer user_data);
void cyt_script_free (CytScript *self);

/* Whether its state went down with a worker that another script had hung. */
gboolean cyt_script_was_lost (const CytScript *self);

gboolean
cyt_script_eval (CytScript *self, const char *file_name, const char *source, GError **error);
/* Calls a global function with the array @arguments, consuming a floating reference. */
GVariant *
cyt_script_call (CytScript *self, const char *function, GVariant *arguments, GError **error);

/* Returns: the microseconds of processor time that its last such call took, here or in the worker
 */
gint64 cyt_script_get_last_cost (const CytScript *self);

/* @result is borrowed, and one of the two is NULL. An error begins with the file and line, if
 * known. */
typedef void (*CytScriptDoneFunc) (GVariant *result, const GError *error, gpointer user_data);

/* The same, while the main loop goes on. A worker takes one at a time. Freeing the script cancels
 * it. */
void cyt_script_call_async (CytScript *self,
                            const char *function,
                            GVariant *arguments,
                            CytScriptDoneFunc done,
                            gpointer user_data);

/* Returns: (nullable): an item of an "ad" or "av" from a script, which may be anything */
GVariant *cyt_script_array_get (GVariant *array, gsize index);
gsize cyt_script_array_length (GVariant *array);

G_END_DECLS
