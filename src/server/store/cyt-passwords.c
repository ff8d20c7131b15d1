#include "config.h"

#include "server/store/cyt-passwords.h"

#include <crypt.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <gnutls/gnutls.h>
#include <string.h>

#include "server/cyt-tally.h"

#define YESCRYPT_PREFIX "$y$"
#define MAX_PASSWORD_BYTES 256
/* Each hash takes 16 MB while it is made. */
#define MAX_THREADS 4

enum
{
  PASSWORD,
  LIKE
};

const char *
cyt_password_check (const char *password)
{
  return password[0] == '\0' || strlen (password) > MAX_PASSWORD_BYTES
             || !g_utf8_validate (password, -1, NULL)
           ? _ ("A password is needed, and may have at most 256 letters.")
           : NULL;
}

char *
cyt_password_hash (const char *password, const char *like, GError **error)
{
  /* Keyboards differ in how they compose an accent. */
  g_autofree char *composed = g_utf8_normalize (password, -1, G_NORMALIZE_NFC);
  g_autofree struct crypt_data *scratch = g_new0 (struct crypt_data, 1);
  char salt[CRYPT_GENSALT_OUTPUT_SIZE];
  const char *setting = like ?: crypt_gensalt_rn (YESCRYPT_PREFIX, 0, NULL, 0, salt, sizeof salt);
  const char *hash =
    setting != NULL ? crypt_rn (composed, setting, scratch, sizeof *scratch) : NULL;

  if (hash == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
  return g_strdup (hash);
}

static void
hash_in_thread (gpointer data, gpointer unused)
{
  g_autoptr (GTask) task = data;
  char **words = g_task_get_task_data (task);
  GError *error = NULL;

  if (g_task_return_error_if_cancelled (task))
    return;

  char *hash = cyt_password_hash (words[PASSWORD], words[LIKE], &error);

  if (hash != NULL)
    g_task_return_pointer (task, hash, g_free);
  else
    g_task_return_error (task, error);
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer unused)
{
  return GPOINTER_TO_INT (g_object_get_data (G_OBJECT (a), "rank"))
         - GPOINTER_TO_INT (g_object_get_data (G_OBJECT (b), "rank"));
}

void
cyt_password_hash_async (const char *password,
                         const char *like,
                         const char *asker,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  static GThreadPool *pool;
  static CytTally *waiting;
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  if (pool == NULL)
    {
      pool = g_thread_pool_new (hash_in_thread, NULL, MIN (g_get_num_processors (), MAX_THREADS),
                                FALSE, NULL);
      g_thread_pool_set_sort_function (pool, compare_ranks, NULL);
      waiting = cyt_tally_new ();
    }

  /* Whoever has many waiting goes behind those who have few. */
  g_object_set_data (G_OBJECT (task), "rank",
                     GINT_TO_POINTER (cyt_tally_hold (waiting, asker, task)));
  g_task_set_task_data (task, g_strdupv ((char *[]){ (char *) password, (char *) like, NULL }),
                        (GDestroyNotify) g_strfreev);
  g_thread_pool_push (pool, task, NULL);
}

char *
cyt_password_hash_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

gboolean
cyt_secrets_equal (const char *a, const char *b)
{
  return strlen (a) == strlen (b) && gnutls_memcmp (a, b, strlen (a)) == 0;
}
