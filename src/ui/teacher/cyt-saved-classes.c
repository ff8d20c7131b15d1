#include "config.h"

#include "ui/teacher/cyt-saved-classes.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

static char *
get_parent (void)
{
  return g_build_filename (g_get_user_data_dir (), "cytosol", "classes", NULL);
}

static gboolean
fail (const char *path, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno), "%s: %s", path,
               g_strerror (errno));
  return FALSE;
}

char *
cyt_saved_class_get_title (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "title", NULL), *title = NULL;

  return g_utf8_make_valid (g_file_get_contents (path, &title, NULL, NULL) ? title : _ ("Class"),
                            -1);
}

gboolean
cyt_saved_class_set_title (const char *folder, const char *title, GError **error)
{
  g_autofree char *path = g_build_filename (folder, "title", NULL);

  return g_file_set_contents_full (path, title, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static int
compare_titles (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = cyt_saved_class_get_title (*(char *const *) a),
                  *second = cyt_saved_class_get_title (*(char *const *) b);

  return g_utf8_collate (first, second);
}

GPtrArray *
cyt_saved_classes_list (void)
{
  g_autofree char *parent = get_parent ();
  g_autoptr (GDir) listing = g_dir_open (parent, 0, NULL);
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *folder = g_build_filename (parent, name, NULL);

      if (g_file_test (folder, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (folders, g_steal_pointer (&folder));
    }
  g_ptr_array_sort (folders, compare_titles);
  return folders;
}

char *
cyt_saved_class_create (const char *title, GError **error)
{
  g_autofree char *parent = get_parent (), *folder = g_build_filename (parent, "XXXXXX", NULL);

  if (g_mkdir_with_parents (parent, 0700) != 0 || g_mkdtemp (folder) == NULL)
    fail (parent, error);
  else if (cyt_saved_class_set_title (folder, title, error))
    return g_steal_pointer (&folder);
  return NULL;
}

static gboolean
remove_all (const char *folder, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, error);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_unlink (path) != 0
          && !(errno == EISDIR ? remove_all (path, error) : fail (path, error)))
        return FALSE;
    }
  return listing != NULL && (g_rmdir (folder) == 0 || fail (folder, error));
}

gboolean
cyt_saved_class_delete (const char *folder, GError **error)
{
  int lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (lock < 0)
    return fail (folder, error);

  /* A server holds this lock for as long as it runs. */
  gboolean is_free = flock (lock, LOCK_EX | LOCK_NB) == 0,
           is_gone = is_free && remove_all (folder, error);

  close (lock);
  if (!is_free)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                         _ ("That class is open in another window. Close it there first."));
  return is_gone;
}
