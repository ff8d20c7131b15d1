#include "config.h"

#include "server/store/cyt-data-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/store/cyt-certificate.h"
#include "server/store/cyt-database.h"
#include "server/store/cyt-store.h"
#include "wire/cyt-program.h"

static gboolean
fail (GError **error, const char *path, int cause, const char *words)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "%s: %s", path,
               words ?: g_strerror (cause));
  return FALSE;
}

static gboolean
make_lasting_folder (const char *folder, GError **error)
{
  GStatBuf status, root;

  if (g_mkdir_with_parents (folder, 0700) != 0 || g_stat (folder, &status) != 0)
    return fail (error, folder, errno, NULL);
  if (cyt_program_is_sandboxed () && g_stat ("/", &root) == 0 && status.st_dev == root.st_dev)
    return fail (
      error, folder, EACCES,
      _ ("the Flatpak would forget this folder; give “flatpak run” --filesystem=FOLDER"));
  return TRUE;
}

int
cyt_data_folder_lock (const char *folder, GError **error)
{
  if (!make_lasting_folder (folder, error))
    return -1;

  int lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (lock >= 0 && flock (lock, LOCK_EX | LOCK_NB) == 0)
    return lock;

  fail (error, folder, errno,
        errno == EWOULDBLOCK ? _ ("another Cytosol server is using this data folder") : NULL);
  if (lock >= 0)
    close (lock);
  return -1;
}

static gboolean
copy_certificate (const char *folder, const char *destination, GError **error)
{
  g_autofree char *from = g_build_filename (folder, CYT_CERTIFICATE_FILE_NAME, NULL);
  g_autofree char *to = g_build_filename (destination, CYT_CERTIFICATE_FILE_NAME, NULL);
  g_autofree char *pem = NULL;

  return !g_file_test (from, G_FILE_TEST_EXISTS)
         || (g_file_get_contents (from, &pem, NULL, error)
             && cyt_certificate_write (to, pem, error));
}

/* Marks mean nothing without the teacher's own lessons. */
static gboolean
copy_lessons (const char *folder, const char *destination, GError **error)
{
  g_autofree char *from = g_build_filename (folder, "lessons", NULL);
  g_autofree char *to = g_build_filename (destination, "lessons", NULL);

  if (!g_file_test (from, G_FILE_TEST_IS_DIR))
    return TRUE;

  g_autoptr (GDir) listing = g_dir_open (from, 0, error);
  gboolean is_whole = listing != NULL && make_lasting_folder (to, error);

  for (const char *name; is_whole && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autoptr (GFile) lesson = g_file_new_build_filename (from, name, NULL);
      g_autoptr (GFile) copy = g_file_new_build_filename (to, name, NULL);

      is_whole =
        !g_file_test (g_file_peek_path (lesson), G_FILE_TEST_IS_REGULAR)
        || g_file_copy (lesson, copy, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error);
    }
  return is_whole;
}

gboolean
cyt_data_folder_back_up (const char *folder, const char *destination, GError **error)
{
  g_autofree char *from = g_build_filename (folder, CYT_STORE_FILE_NAME, NULL);
  g_autofree char *to = g_build_filename (destination, CYT_STORE_FILE_NAME, NULL);

  if (!g_file_test (from, G_FILE_TEST_EXISTS))
    return fail (error, folder, ENOENT, _ ("there is no class in this folder"));
  if (!make_lasting_folder (destination, error))
    return FALSE;

  g_autoptr (GDir) present = g_dir_open (destination, 0, error);

  if (present == NULL)
    return FALSE;
  if (g_dir_read_name (present) != NULL)
    return fail (error, destination, EEXIST, _ ("the folder for a backup must be new or empty"));
  if (cyt_database_copy (from, to, error) && copy_certificate (folder, destination, error)
      && copy_lessons (folder, destination, error))
    return TRUE;

  /* Half a backup would pass for a whole one. */
  g_unlink (to);
  return FALSE;
}
