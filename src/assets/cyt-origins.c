#include "config.h"

#include "assets/cyt-origins.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  UNASKED,
  ASKED,
  ALLOWED,
  REFUSED
} Decision;

struct _CytOrigins
{
  GObject parent_instance;

  GHashTable *decisions;
  GPtrArray *waiting; /* of GTask, whose data is the origin */
};

G_DEFINE_FINAL_TYPE (CytOrigins, cyt_origins, G_TYPE_OBJECT)

static guint consent_needed_signal;

static void
cyt_origins_finalize (GObject *object)
{
  CytOrigins *self = CYT_ORIGINS (object);

  g_hash_table_unref (self->decisions);
  g_ptr_array_unref (self->waiting);

  G_OBJECT_CLASS (cyt_origins_parent_class)->finalize (object);
}

static void
cyt_origins_class_init (CytOriginsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_origins_finalize;

  consent_needed_signal = g_signal_new ("consent-needed", CYT_TYPE_ORIGINS, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
cyt_origins_init (CytOrigins *self)
{
  self->decisions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->waiting = g_ptr_array_new ();
}

CytOrigins *
cyt_origins_new (void)
{
  return g_object_new (CYT_TYPE_ORIGINS, NULL);
}

char *
cyt_origin_of (const char *uri)
{
  g_autoptr (GUri) parts = g_uri_parse (uri, G_URI_FLAGS_ENCODED, NULL);
  const char *scheme = parts != NULL ? g_uri_get_scheme (parts) : "";
  int usual_port = g_str_equal (scheme, "http") ? 80 : g_str_equal (scheme, "https") ? 443 : 0;

  if (usual_port == 0 || g_uri_get_host (parts) == NULL || g_uri_get_host (parts)[0] == '\0')
    return NULL;

  g_autofree char *host = g_ascii_strdown (g_uri_get_host (parts), -1);

  return g_uri_join (G_URI_FLAGS_ENCODED, scheme, NULL, host,
                     g_uri_get_port (parts) == usual_port ? -1 : g_uri_get_port (parts), "", NULL,
                     NULL);
}

gboolean
cyt_origins_are_same (const char *uri, const char *other_uri)
{
  g_autofree char *origin = cyt_origin_of (uri);
  g_autofree char *other = cyt_origin_of (other_uri);

  return origin != NULL && g_strcmp0 (origin, other) == 0;
}

static void
answer (GTask *task, gboolean allowed)
{
  if (allowed)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                             _ ("this world may not use %s"),
                             (const char *) g_task_get_task_data (task));
  g_object_unref (task);
}

void
cyt_origins_decide (CytOrigins *self, const char *origin, gboolean allowed)
{
  g_autoptr (CytOrigins) held = g_object_ref (self);
  g_autoptr (GPtrArray) decided = g_ptr_array_new ();

  g_hash_table_insert (self->decisions, g_strdup (origin),
                       GINT_TO_POINTER (allowed ? ALLOWED : REFUSED));
  for (guint i = self->waiting->len; i-- > 0;)
    if (g_str_equal (g_task_get_task_data (self->waiting->pdata[i]), origin))
      g_ptr_array_add (decided, g_ptr_array_remove_index (self->waiting, i));

  for (guint i = decided->len; i-- > 0;)
    answer (decided->pdata[i], allowed);
}

void
cyt_origins_abandon (CytOrigins *self)
{
  while (self->waiting->len > 0)
    answer (g_ptr_array_remove_index (self->waiting, self->waiting->len - 1), FALSE);
}

void
cyt_origins_check_async (CytOrigins *self,
                         const char *uri,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  g_autofree char *origin = cyt_origin_of (uri);

  if (origin == NULL)
    {
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                               _ ("only http and https addresses can be fetched"));
      g_object_unref (task);
      return;
    }

  Decision decision = GPOINTER_TO_INT (g_hash_table_lookup (self->decisions, origin));

  g_task_set_task_data (task, g_strdup (origin), g_free);
  if (decision == ALLOWED || decision == REFUSED
      || !g_signal_has_handler_pending (self, consent_needed_signal, 0, FALSE))
    {
      answer (task, decision == ALLOWED);
      return;
    }

  g_ptr_array_add (self->waiting, task);
  g_hash_table_insert (self->decisions, g_strdup (origin), GINT_TO_POINTER (ASKED));
  if (decision == UNASKED)
    g_signal_emit (self, consent_needed_signal, 0, origin);
}

gboolean
cyt_origins_check_finish (CytOrigins *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
