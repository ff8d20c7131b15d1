/* cytosol-script-worker: runs the scripts of the process at the other end of its channel. */

#include <stdlib.h>
#include <unistd.h>

#include "script/cyt-script-channel.h"
#include "script/cyt-worker.h"

typedef struct
{
  duk_context *context;
  CytWorkerBudget budget;
} Script;

typedef struct
{
  GHashTable *scripts;
  GBytes *prelude; /* as bytecode, so that it is compiled once */
} Worker;

typedef struct
{
  CytScriptMessage kind;
  GVariant *request;
  GVariant *result;
} Job;

static void
send_or_exit (CytScriptMessage kind, GVariant *body)
{
  if (!cyt_script_channel_send (CYT_SCRIPT_CHANNEL_FD, kind, body, CYT_SCRIPT_NO_DEADLINE))
    _exit (EXIT_FAILURE);
}

static GVariant *
receive_or_exit (CytScriptMessage *kind)
{
  GVariant *body = cyt_script_channel_receive (CYT_SCRIPT_CHANNEL_FD, kind, CYT_SCRIPT_NO_DEADLINE);

  if (body == NULL)
    _exit (EXIT_SUCCESS);
  return body;
}

/* __ask(request, [arguments]) */
static duk_ret_t
ask_host (duk_context *context)
{
  CytScriptMessage kind;

  duk_require_string (context, 0);
  send_or_exit (CYT_SCRIPT_ASK, g_variant_new ("(@sv)", cyt_worker_get_value (context, 0),
                                               cyt_worker_get_value (context, 1)));

  GVariant *answer = receive_or_exit (&kind);

  cyt_worker_push_value (context, answer);
  g_variant_unref (answer);
  if (kind == CYT_SCRIPT_THROW)
    {
      duk_push_error_object_raw (context, DUK_ERR_ERROR, NULL, 0, "%s",
                                 duk_get_string (context, -1));
      return duk_throw (context);
    }
  return 1;
}

static void
compile_prelude (Worker *worker, const char *source)
{
  duk_context *context = duk_create_heap_default ();
  duk_size_t size;

  duk_push_string (context, "prelude");
  duk_compile_string_filename (context, 0, source);
  duk_dump_function (context);

  const void *bytecode = duk_get_buffer (context, -1, &size);

  worker->prelude = g_bytes_new (bytecode, size);
  duk_destroy_heap (context);
}

static Script *
script_new (GBytes *prelude)
{
  Script *self = g_new0 (Script, 1);
  gsize size;
  const void *bytecode = g_bytes_get_data (prelude, &size);

  self->context = cyt_worker_create_heap (&self->budget);
  if (self->context == NULL)
    _exit (EXIT_FAILURE);

  duk_push_c_function (self->context, ask_host, 2);
  duk_put_global_string (self->context, "__ask");

  /* Duktape.fin would let a script run code while it is being closed. */
  duk_push_undefined (self->context);
  duk_put_global_string (self->context, "Duktape");

  duk_push_external_buffer (self->context);
  duk_config_buffer (self->context, -1, (void *) bytecode, size);
  duk_load_function (self->context);
  duk_call (self->context, 0);
  duk_pop (self->context);
  return self;
}

static void
script_free (gpointer data)
{
  Script *self = data;

  duk_destroy_heap (self->context);
  g_free (self);
}

/* Duktape throws with longjmp, so nothing here may rely on automatic cleanup. */
static duk_ret_t
run_job (duk_context *context, void *user_data)
{
  Job *job = user_data;
  const char *name, *source;
  GVariant *arguments;

  if (job->kind == CYT_SCRIPT_EVAL)
    {
      g_variant_get (job->request, "(u&s&s)", NULL, &name, &source);
      duk_push_string (context, name);
      duk_compile_string_filename (context, 0, source);
      duk_call (context, 0);
      return 0;
    }

  g_variant_get (job->request, "(u&sv)", NULL, &name, &arguments);
  duk_get_global_string (context, name);
  duk_push_string (context, "apply");
  duk_push_undefined (context);
  cyt_worker_push_value (context, arguments);
  g_variant_unref (arguments);
  duk_call_prop (context, -4, 2);
  job->result = cyt_worker_get_value (context, -1);
  return 0;
}

/* Replaces the thrown value with its message and the line that raised it. */
static duk_ret_t
describe_error (duk_context *context, void *user_data)
{
  gboolean has_line = duk_is_error (context, 0) && !duk_is_syntax_error (context, 0);

  duk_dup (context, 0);
  duk_to_string (context, -1);
  if (has_line)
    {
      duk_get_prop_string (context, 0, "fileName");
      duk_get_prop_string (context, 0, "lineNumber");
      if (g_strcmp0 (duk_get_string (context, -2), "prelude") == 0)
        duk_pop_2 (context);
      else
        duk_push_sprintf (context, "%s (line %d)", duk_get_string (context, 1),
                          duk_get_int (context, -1));
    }
  return 1;
}

static void
run (Worker *worker, CytScriptMessage kind, GVariant *request)
{
  Job job = { kind, request };
  guint id;

  g_variant_get_child (request, 0, "u", &id);
  if (!g_hash_table_contains (worker->scripts, GUINT_TO_POINTER (id)))
    g_hash_table_insert (worker->scripts, GUINT_TO_POINTER (id), script_new (worker->prelude));

  Script *script = g_hash_table_lookup (worker->scripts, GUINT_TO_POINTER (id));
  CytScriptMessage outcome = CYT_SCRIPT_RETURN;

  script->budget.exhausted = FALSE;
  cyt_worker_start_clock ();
  if (duk_safe_call (script->context, run_job, &job, 0, 1) != DUK_EXEC_SUCCESS)
    {
      if (script->budget.exhausted)
        outcome = CYT_SCRIPT_OUT_OF_MEMORY;
      else if (cyt_worker_time_is_up ())
        outcome = CYT_SCRIPT_OUT_OF_TIME;
      else
        {
          outcome = CYT_SCRIPT_THROW;
          duk_safe_call (script->context, describe_error, NULL, 1, 1);
          duk_safe_to_string (script->context, -1);
          job.result = cyt_worker_get_value (script->context, -1);
        }
    }
  duk_set_top (script->context, 0);
  cyt_worker_stop_clock ();

  send_or_exit (outcome, job.result ?: g_variant_new ("()"));
  if (outcome != CYT_SCRIPT_RETURN && outcome != CYT_SCRIPT_THROW)
    g_hash_table_remove (worker->scripts, GUINT_TO_POINTER (id));
}

int
main (void)
{
  Worker worker = { .scripts = g_hash_table_new_full (NULL, NULL, NULL, script_free) };

  if (!cyt_worker_enter_sandbox ())
    {
      g_printerr (
        "cytosol-script-worker: this system has no seccomp, so scripts cannot run safely\n");
      return EXIT_FAILURE;
    }

  for (;;)
    {
      CytScriptMessage kind;
      g_autoptr (GVariant) request = receive_or_exit (&kind);

      if (kind == CYT_SCRIPT_PRELUDE)
        compile_prelude (&worker, g_variant_get_string (request, NULL));
      else if (kind == CYT_SCRIPT_CLOSE)
        g_hash_table_remove (worker.scripts, GUINT_TO_POINTER (g_variant_get_uint32 (request)));
      else
        run (&worker, kind, request);
    }
}
