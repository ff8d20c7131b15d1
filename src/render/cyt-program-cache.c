#include "render/cyt-program-cache.h"

/* The driver's format, a digest of its binary, and then that. */
#define VARIANT_TYPE "(usay)"

char *
cyt_program_cache_locate (const char *preamble, const char *source)
{
  GLint n_formats = 0;

  if (!epoxy_is_desktop_gl () || epoxy_has_gl_extension ("GL_ARB_get_program_binary"))
    glGetIntegerv (GL_NUM_PROGRAM_BINARY_FORMATS, &n_formats);
  if (n_formats == 0)
    return NULL;

  g_autofree char *all =
    g_strconcat ((const char *) glGetString (GL_RENDERER), preamble, source, NULL);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA1, all, -1);

  return g_build_filename (g_get_user_cache_dir (), "cytosol", "programs", name, NULL);
}

gboolean
cyt_program_cache_load (const char *path, GLuint program)
{
  g_autofree char *contents = NULL;
  gsize size;
  GLint is_linked = FALSE;

  if (!g_file_get_contents (path, &contents, &size, NULL))
    return FALSE;

  g_autoptr (GVariant) entry = g_variant_ref_sink (
    g_variant_new_from_data (G_VARIANT_TYPE (VARIANT_TYPE), contents, size, FALSE, NULL, NULL));
  g_autoptr (GVariant) binary = NULL;
  const char *expected;
  guint32 format;

  g_variant_get (entry, "(u&s@ay)", &format, &expected, &binary);

  const guint8 *bytes = g_variant_get_fixed_array (binary, &size, 1);
  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_SHA1, bytes, size);

  /* A driver refuses the binary of another version, but need not notice a damaged one. */
  if (!g_str_equal (digest, expected))
    return FALSE;
  glProgramBinary (program, format, bytes, size);
  glGetProgramiv (program, GL_LINK_STATUS, &is_linked);
  return is_linked;
}

void
cyt_program_cache_save (const char *path, GLuint program)
{
  GLint size = 0;
  GLenum format;

  glGetProgramiv (program, GL_PROGRAM_BINARY_LENGTH, &size);
  if (size == 0)
    return;

  g_autofree guint8 *bytes = g_malloc0 (size);

  glGetProgramBinary (program, size, &size, &format, bytes);

  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_SHA1, bytes, size);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GVariant) entry = g_variant_ref_sink (g_variant_new (
    "(us@ay)", format, digest, g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size, 1)));

  /* With no waiting for the disk, which would hold up a frame. */
  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents_full (path, g_variant_get_data (entry), g_variant_get_size (entry),
                            G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
