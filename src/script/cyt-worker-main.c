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

/* Where the latest throw was, in the script and not in the prelude. */
static struct
{
  char file[256];
  guint line;
} last_throw;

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

/* __compile(source, file name) */
static duk_ret_t
compile (duk_context *context)
{
  duk_compile (context, 0);
  return 1;
}

/* Duktape.errThrow, which sees every throw, whatever is thrown. */
static duk_ret_t
note_throw (duk_context *context)
{
  for (int level = -2; duk_inspect_callstack_entry (context, level), duk_is_object (context, 1);
       level--)
    {
      duk_get_prop_string (context, 1, "lineNumber");
      duk_get_prop_string (context, 1, "function");
      if (duk_get_uint (context, 2) != 0 && duk_get_prop_string (context, 3, "fileName")
          && duk_is_string (context, 4) && !g_str_equal (duk_get_string (context, 4), "prelude"))
        {
          last_throw.line = duk_get_uint (context, 2);
          g_strlcpy (last_throw.file, duk_get_string (context, 4), sizeof last_throw.file);
          break;
        }
      duk_set_top (context, 1);
    }
  duk_set_top (context, 1);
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

  duk_push_c_function (self->context, compile, 2);
  duk_put_global_string (self->context, "__compile");
  duk_get_global_string (self->context, "Duktape");
  duk_push_c_function (self->context, note_throw, 1);
  duk_put_prop_string (self->context, -2, "errThrow");
  duk_pop (self->context);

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

/* Describes the value that was thrown, which is on top of the stack. */
static GVariant *
describe_fault (duk_context *context, CytScriptMessage kind)
{
  g_autofree char *file = g_utf8_make_valid (last_throw.file, -1);
  guint line = last_throw.line;

  if (kind == CYT_SCRIPT_FAULT)
    duk_safe_to_string (context, -1);
  return g_variant_new ("(@ssu)",
                        kind == CYT_SCRIPT_FAULT ? cyt_worker_get_value (context, -1)
                                                 : g_variant_new_string (""),
                        file, line);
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

  script->budget.refused = 0;
  last_throw.line = 0;
  cyt_worker_start_clock ();
  if (duk_safe_call (script->context, run_job, &job, 0, 1) != DUK_EXEC_SUCCESS)
    {
      outcome = script->budget.refused > 0 ? CYT_SCRIPT_OUT_OF_MEMORY
                : cyt_worker_time_is_up () ? CYT_SCRIPT_OUT_OF_TIME
                                           : CYT_SCRIPT_FAULT;
      job.result = describe_fault (script->context, outcome);
    }
  duk_set_top (script->context, 0);
  cyt_worker_stop_clock ();

  send_or_exit (outcome, job.result ?: g_variant_new ("()"));
  if (outcome != CYT_SCRIPT_RETURN && outcome != CYT_SCRIPT_FAULT)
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
