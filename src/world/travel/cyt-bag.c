#include "config.h"

#include "world/travel/cyt-bag.h"

#include <glib/gi18n-lib.h>

#include "vrml/cyt-uri.h"
#include "world/session/cyt-session-private.h"
#include "world/travel/cyt-attachment.h"

#define MAX_UPLOAD_SIZE ((gsize) 4 * 1000 * 1000)

struct _CytBag
{
  GObject parent_instance;

  CytSession *session;
  GCancellable *cancellable;
  CytValue *terms; /* nullable: the values of #Bag */
  CytValue *items;
  gboolean sees_items;
  guint n_jobs;
};

G_DEFINE_FINAL_TYPE (CytBag, cyt_bag, G_TYPE_OBJECT)

static guint changed_signal;

/* A file on its way, in either direction. */
typedef struct
{
  CytBag *bag;
  GCancellable *cancellable; /* once it has fired, the session may be gone */
  CytValue *details;
  GBytes *bytes; /* nullable */
} Job;

/* Takes @details. */
static Job *
start_job (CytBag *self, CytValue *details)
{
  self->n_jobs++;
  return g_memdup2 (&(Job){ g_object_ref (self), g_object_ref (self->cancellable), details },
                    sizeof (Job));
}

static const char *
get_detail (const Job *job, guint index)
{
  return cyt_value_get_string (cyt_value_get_item (job->details, index));
}

/* Its first detail names the file. */
static void
end_job (Job *job, const GError *error)
{
  if (error != NULL && !g_cancellable_is_cancelled (job->cancellable))
    {
      g_autofree char *text = g_strdup_printf ("%s: %s", get_detail (job, 0), error->message);

      cyt_panels_add_chat (cyt_session_get_panels (job->bag->session), CYT_CHAT_TEXT, FALSE, "",
                           text);
    }
  job->bag->n_jobs--;
  g_object_unref (job->bag);
  g_object_unref (job->cancellable);
  cyt_value_unref (job->details);
  g_clear_pointer (&job->bytes, g_bytes_unref);
  g_free (job);
}

static CytAssets *
get_assets (CytBag *self)
{
  return cyt_space_get_assets (cyt_session_get_space (self->session));
}

/* Takes @arguments. */
static void
act (CytBag *self, const char *verb, CytValue *arguments)
{
  cyt_session_act (self->session, cyt_graph_get_player (cyt_session_get_graph (self->session)),
                   verb, arguments);
  cyt_value_unref (arguments);
}

/* Fetching. The details are {name, title}. */

static void
sort_in_thread (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  g_task_return_pointer (task, cyt_attachment_new (get_detail (job, 0), ((Job *) job)->bytes),
                         g_object_unref);
}

static void
on_sorted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  CytAttachment *attachment = g_task_propagate_pointer (G_TASK (result), NULL);

  if (attachment != NULL)
    {
      CytCard *card = cyt_card_new ("file", get_detail (job, 1), attachment->text ?: "");

      card->attachment = attachment;
      cyt_panels_put_window (cyt_session_get_panels (job->bag->session), card);
    }
  end_job (job, NULL);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;

  job->bytes = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);
  if (job->bytes == NULL)
    {
      end_job (job, error);
      return;
    }

  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, on_sorted, job);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, sort_in_thread);
}

static gboolean
fetch (CytBag *self, const char *name, const char *title, const char *base, const char *url)
{
  g_autofree char *uri = base != NULL ? cyt_uri_resolve (base, url) : NULL;

  if (uri != NULL)
    cyt_assets_fetch_async (get_assets (self), uri, base, CYT_ATTACHMENT_MAX_SIZE,
                            self->cancellable, on_fetched,
                            start_job (self, cyt_value_pack ("ss", name, title)));
  return uri != NULL;
}

gboolean
cyt_bag_read_file (CytBag *self, const CytValue *values)
{
  const char *title, *name, *url;

  return cyt_value_unpack (values, "sss", &title, &name, &url)
         && fetch (self, name, title, cyt_session_get_asset_base (self->session), url);
}

static gboolean
find_file (CytBag *self, guint index, const char **upload, const char **name)
{
  return cyt_value_unpack (cyt_value_get_item (cyt_bag_get_files (self), index), "ss", upload,
                           name);
}

void
cyt_bag_open_file (CytBag *self, guint index)
{
  const char *upload, *name;

  if (find_file (self, index, &upload, &name))
    fetch (self, name, name, cyt_session_get_private_base (self->session), upload);
}

void
cyt_bag_delete_file (CytBag *self, guint index)
{
  const char *upload, *name;

  if (find_file (self, index, &upload, &name))
    act (self, "delete_file", cyt_value_pack ("s", upload));
}

void
cyt_bag_pass_file_on (CytBag *self, guint index, CytObjectId player)
{
  const char *upload, *name;

  if (find_file (self, index, &upload, &name))
    act (self, "send_file", cyt_value_pack ("oss", player, upload, name));
}

/* Uploading. The details are {name, "file", player} or {name, "avatar", fields}. */

static void
on_posted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) answer = cyt_assets_fetch_finish (CYT_ASSETS (source), result, &error);
  g_autoptr (CytValue) upload =
    answer != NULL
      ? cyt_value_new_string_len (g_bytes_get_data (answer, NULL) ?: "", g_bytes_get_size (answer))
      : NULL;
  CytValue *more = cyt_value_get_item (job->details, 2);

  if (upload != NULL && g_str_equal (get_detail (job, 1), "file"))
    act (job->bag, "send_file", cyt_value_pack ("vvs", more, upload, get_detail (job, 0)));
  else if (upload != NULL)
    act (job->bag, "dress", cyt_value_pack ("V", cyt_value_with (more, "avatar_model", upload)));
  end_job (job, error);
}

static void
post (Job *job)
{
  const char *refusal = cyt_bag_get_upload_refusal (job->bag);

  if (refusal != NULL)
    {
      g_autoptr (GError) error =
        g_error_new_literal (G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, refusal);

      end_job (job, error);
      return;
    }

  g_autofree char *uri =
    g_strconcat (cyt_session_get_private_base (job->bag->session), get_detail (job, 1), NULL);

  cyt_assets_post_async (get_assets (job->bag), uri, job->bytes, job->cancellable, on_posted, job);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Job *job = user_data;
  g_autoptr (GError) error = NULL;

  job->bytes = cyt_attachment_read_file_finish (result, &error);
  if (job->bytes != NULL)
    post (job);
  else
    end_job (job, error);
}

void
cyt_bag_send_file (CytBag *self, GFile *file, CytObjectId player)
{
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base);

  cyt_attachment_read_file_async (file, MAX_UPLOAD_SIZE, self->cancellable, on_read,
                                  start_job (self, cyt_value_pack ("sso", name, "file", player)));
}

CytValue *
cyt_bag_pack_looks (const char *shape, const double rgb[3])
{
  return cyt_value_pack ("{ss}{sV}{ss}", "avatar", shape, "tint", cyt_value_new_floats (rgb, 3),
                         "avatar_model", "");
}

void
cyt_bag_dress (CytBag *self, CytValue *fields, GBytes *model)
{
  if (model == NULL)
    {
      act (self, "dress", cyt_value_pack ("v", fields));
      return;
    }

  Job *job = start_job (self, cyt_value_pack ("ssv", _ ("Your avatar"), "avatar", fields));

  job->bytes = g_bytes_ref (model);
  post (job);
}

/* What is in it */

gboolean
cyt_bag_read_bag (CytBag *self, const CytValue *values)
{
  const char *refusal, *upload, *name, *sender;
  double capacity;
  CytValue *files;
  gint64 size;

  if (!cyt_value_unpack (values, "fsl", &capacity, &refusal, &files))
    return FALSE;
  for (guint i = 0; i < cyt_value_get_length (files); i++)
    if (!cyt_value_unpack (cyt_value_get_item (files, i), "ssxs", &upload, &name, &size, &sender))
      return FALSE;

  if (!cyt_value_equal (values, self->terms))
    {
      g_clear_pointer (&self->terms, cyt_value_unref);
      self->terms = cyt_value_ref ((CytValue *) values);
      g_signal_emit (self, changed_signal, 0);
    }
  return TRUE;
}

void
cyt_bag_refresh (CytBag *self)
{
  CytGraph *graph = cyt_session_get_graph (self->session);
  const GPtrArray *shown = cyt_graph_get_shown (graph);
  GPtrArray *held = g_ptr_array_new ();
  gboolean sees_items = FALSE;

  for (guint i = 0; i < shown->len; i++)
    {
      const CytStub *stub = shown->pdata[i];

      sees_items |= cyt_stub_has_role (stub, CYT_THING_PORTABLE);
      if (cyt_stub_has_role (stub, CYT_THING_PORTABLE)
          && stub->hangs_from == cyt_graph_get_player (graph))
        g_ptr_array_add (
          held, cyt_value_pack ("osfi", stub->id, cyt_socket_get_name (stub->socket),
                                cyt_value_get_float (cyt_stub_get_value (stub, "weight")),
                                (cyt_value_get_string (cyt_stub_get_value (stub, "file")) ?: "")[0]
                                  != '\0'));
    }

  g_autoptr (CytValue) before = self->items;
  gboolean saw_items = self->sees_items;

  self->items = cyt_value_new_list_take (held);
  self->sees_items = sees_items;
  if (sees_items != saw_items || !cyt_value_equal (before, self->items))
    g_signal_emit (self, changed_signal, 0);
}

gboolean
cyt_bag_is_available (CytBag *self)
{
  return self->terms != NULL;
}

gboolean
cyt_bag_is_useful (CytBag *self)
{
  return cyt_bag_is_available (self)
         && (self->sees_items || cyt_value_get_length (cyt_bag_get_files (self)) > 0
             || cyt_bag_get_upload_refusal (self) == NULL);
}

gboolean
cyt_bag_is_busy (CytBag *self)
{
  return self->n_jobs > 0;
}

const char *
cyt_bag_get_upload_refusal (CytBag *self)
{
  const char *refusal = cyt_value_get_string (cyt_value_get_item (self->terms, 1));

  if (refusal == NULL || cyt_session_get_private_base (self->session) == NULL)
    return _ ("This server does not take files from players.");
  return refusal[0] != '\0' ? refusal : NULL;
}

const CytValue *
cyt_bag_get_items (CytBag *self)
{
  return self->items;
}

const CytValue *
cyt_bag_get_files (CytBag *self)
{
  return cyt_value_get_item (self->terms, 2);
}

char *
cyt_bag_describe_load (CytBag *self)
{
  double load = 0;

  for (guint i = 0; i < cyt_value_get_length (self->items); i++)
    load += cyt_value_get_float (cyt_value_get_item (cyt_value_get_item (self->items, i), 2));
  return g_strdup_printf (_ ("Carrying %g of %g kg"), load,
                          cyt_value_get_float (cyt_value_get_item (self->terms, 0)));
}

/* The object */

void
cyt_bag_clear (CytBag *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  self->cancellable = g_cancellable_new ();
  g_clear_pointer (&self->terms, cyt_value_unref);
}

static void
cyt_bag_finalize (GObject *object)
{
  CytBag *self = CYT_BAG (object);

  g_object_unref (self->cancellable);
  g_clear_pointer (&self->terms, cyt_value_unref);
  cyt_value_unref (self->items);

  G_OBJECT_CLASS (cyt_bag_parent_class)->finalize (object);
}

static void
cyt_bag_class_init (CytBagClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_bag_finalize;

  changed_signal =
    g_signal_new ("changed", CYT_TYPE_BAG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
cyt_bag_init (CytBag *self)
{
  self->cancellable = g_cancellable_new ();
  self->items = cyt_value_pack ("");
}

CytBag *
cyt_bag_new (CytSession *session)
{
  CytBag *self = g_object_new (CYT_TYPE_BAG, NULL);

  self->session = session;
  return self;
}
