#include "server/store/cyt-passwords.h"

#include <crypt.h>
#include <errno.h>
#include <gnutls/gnutls.h>
#include <string.h>

#define YESCRYPT_PREFIX "$y$"

enum
{
  PASSWORD,
  LIKE
};

static void
hash_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  char **words = data;
  g_autofree struct crypt_data *scratch = g_new0 (struct crypt_data, 1);
  char salt[CRYPT_GENSALT_OUTPUT_SIZE];
  const char *setting =
    words[LIKE] ?: crypt_gensalt_rn (YESCRYPT_PREFIX, 0, NULL, 0, salt, sizeof salt);
  const char *hash =
    setting != NULL ? crypt_rn (words[PASSWORD], setting, scratch, sizeof *scratch) : NULL;

  if (hash != NULL)
    g_task_return_pointer (task, g_strdup (hash), g_free);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_FAILED, "%s", g_strerror (errno));
}

void
cyt_password_hash_async (const char *password,
                         const char *like,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  /* Keyboards differ in how they compose an accent. */
  g_autofree char *composed = g_utf8_normalize (password, -1, G_NORMALIZE_NFC);

  /* Commits use the same threads, and must not wait behind a class that is logging in. */
  g_task_set_priority (task, G_PRIORITY_DEFAULT + 1);
  g_task_set_task_data (task, g_strdupv ((char *[]){ composed, (char *) like, NULL }),
                        (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, hash_in_thread);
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
