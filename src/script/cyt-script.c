#include "config.h"

#include "script/cyt-script.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "script/cyt-script-channel.h"

/* The worker limits its own processor time. This is for when it cannot. */
#define DEADLINE_US (4 * G_USEC_PER_SEC)

struct _CytScriptWorker
{
  const char *prelude;
  GSubprocess *process;
  int fd;
  guint generation; /* counts the processes that have ended */
  guint last_script_id;
};

struct _CytScript
{
  CytScriptWorker *worker;
  guint id;
  guint generation;
  CytScriptAskFunc ask;
  gpointer user_data;
};

G_DEFINE_QUARK (cyt_script_error_quark, cyt_script_error)

static void
stop_process (CytScriptWorker *self)
{
  if (self->process == NULL)
    return;

  g_subprocess_force_exit (self->process);
  g_clear_object (&self->process);
  close (self->fd);
  self->generation++;
}

static gboolean
ensure_process (CytScriptWorker *self, gint64 deadline, GError **error)
{
  if (self->process != NULL)
    return TRUE;

  const char *program =
    g_getenv ("CYTOSOL_SCRIPT_WORKER") ?: CYT_LIBEXECDIR "/cytosol-script-worker";
  g_autoptr (GSubprocessLauncher) launcher =
    g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    {
      g_set_error_literal (error, CYT_SCRIPT_ERROR, CYT_SCRIPT_ERROR_STOPPED, g_strerror (errno));
      return FALSE;
    }

  /* The environment may hold a password. */
  g_subprocess_launcher_set_environ (launcher, (char *[]){ NULL });
  g_subprocess_launcher_take_fd (launcher, ends[1], CYT_SCRIPT_CHANNEL_FD);
  self->process = g_subprocess_launcher_spawn (launcher, error, program, NULL);
  if (self->process == NULL)
    {
      close (ends[0]);
      return FALSE;
    }

  self->fd = ends[0];
  cyt_script_channel_send (self->fd, CYT_SCRIPT_PRELUDE, g_variant_new_string (self->prelude),
                           deadline);
  return TRUE;
}

CytScriptWorker *
cyt_script_worker_new (const char *prelude)
{
  CytScriptWorker *self = g_new0 (CytScriptWorker, 1);

  self->prelude = prelude;
  return self;
}

void
cyt_script_worker_free (CytScriptWorker *self)
{
  stop_process (self);
  g_free (self);
}

CytScript *
cyt_script_new (CytScriptWorker *worker, CytScriptAskFunc ask, gpointer user_data)
{
  CytScript *self = g_new (CytScript, 1);

  *self = (CytScript){ worker, ++worker->last_script_id, worker->generation, ask, user_data };
  return self;
}

void
cyt_script_free (CytScript *self)
{
  if (self->worker->process != NULL && !cyt_script_was_lost (self))
    cyt_script_channel_send (self->worker->fd, CYT_SCRIPT_CLOSE, g_variant_new_uint32 (self->id),
                             g_get_monotonic_time () + DEADLINE_US);
  g_free (self);
}

gboolean
cyt_script_was_lost (const CytScript *self)
{
  return self->generation != self->worker->generation;
}

static gboolean
answer (CytScript *self, GVariant *question, gint64 deadline)
{
  g_autoptr (GVariant) arguments = NULL;
  g_autoptr (GError) error = NULL;
  const char *request;

  if (!g_variant_is_of_type (question, G_VARIANT_TYPE ("(sv)")))
    return FALSE;
  g_variant_get (question, "(&sv)", &request, &arguments);

  GVariant *result = self->ask (request, arguments, self->user_data, &error);

  if (error != NULL)
    return cyt_script_channel_send (self->worker->fd, CYT_SCRIPT_THROW,
                                    g_variant_new_string (error->message), deadline);
  return cyt_script_channel_send (self->worker->fd, CYT_SCRIPT_RETURN,
                                  result ?: g_variant_new ("()"), deadline);
}

static void
set_stopped_error (GError **error, CytScriptMessage kind)
{
  g_set_error_literal (error, CYT_SCRIPT_ERROR, CYT_SCRIPT_ERROR_STOPPED,
                       kind == CYT_SCRIPT_OUT_OF_MEMORY ? _ ("it used too much memory")
                                                        : _ ("it ran for too long"));
}

static GVariant *
run (CytScript *self, CytScriptMessage kind, GVariant *floating_request, GError **error)
{
  g_autoptr (GVariant) request = g_variant_ref_sink (floating_request);
  gint64 deadline = g_get_monotonic_time () + DEADLINE_US;

  if (!ensure_process (self->worker, deadline, error))
    return NULL;

  for (gboolean talking = cyt_script_channel_send (self->worker->fd, kind, request, deadline);
       talking;)
    {
      g_autoptr (GVariant) body = cyt_script_channel_receive (self->worker->fd, &kind, deadline);

      if (body == NULL)
        break;
      if (kind == CYT_SCRIPT_RETURN)
        return g_steal_pointer (&body);
      if (kind == CYT_SCRIPT_THROW && g_variant_is_of_type (body, G_VARIANT_TYPE_STRING))
        {
          g_set_error_literal (error, CYT_SCRIPT_ERROR, CYT_SCRIPT_ERROR_THROWN,
                               g_variant_get_string (body, NULL));
          return NULL;
        }
      if (kind == CYT_SCRIPT_OUT_OF_TIME || kind == CYT_SCRIPT_OUT_OF_MEMORY)
        {
          set_stopped_error (error, kind);
          return NULL;
        }
      talking = kind == CYT_SCRIPT_ASK && answer (self, body, deadline);
    }

  stop_process (self->worker);
  set_stopped_error (error, CYT_SCRIPT_OUT_OF_TIME);
  return NULL;
}

gboolean
cyt_script_eval (CytScript *self, const char *file_name, const char *source, GError **error)
{
  g_autoptr (GVariant) result =
    run (self, CYT_SCRIPT_EVAL, g_variant_new ("(uss)", self->id, file_name, source), error);

  return result != NULL;
}

GVariant *
cyt_script_call (CytScript *self, const char *function, GVariant *arguments, GError **error)
{
  return run (self, CYT_SCRIPT_CALL, g_variant_new ("(usv)", self->id, function, arguments), error);
}

gsize
cyt_script_array_length (GVariant *array)
{
  return array != NULL && g_variant_is_of_type (array, G_VARIANT_TYPE_ARRAY)
           ? g_variant_n_children (array)
           : 0;
}

GVariant *
cyt_script_array_get (GVariant *array, gsize index)
{
  if (index >= cyt_script_array_length (array))
    return NULL;

  g_autoptr (GVariant) item = g_variant_get_child_value (array, index);

  return g_variant_is_of_type (item, G_VARIANT_TYPE_VARIANT) ? g_variant_get_variant (item)
                                                             : g_steal_pointer (&item);
}
