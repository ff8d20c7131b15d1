#include "config.h"

#include "world/travel/cyt-attachment.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "world/space/cyt-decode-image.h"

/* A label takes long to lay out more. A longer text is a document. */
#define MAX_TEXT_SIZE ((gsize) 64 * 1000)
#define MAX_PICTURE_SIDE 1024
#define MAX_NAME_CHARACTERS 60
#define MAX_NAMESAKES 1000

G_DEFINE_FINAL_TYPE (CytAttachment, cyt_attachment, G_TYPE_OBJECT)

static void
cyt_attachment_finalize (GObject *object)
{
  CytAttachment *self = CYT_ATTACHMENT (object);

  g_free (self->name);
  g_free (self->type);
  g_free (self->text);
  g_bytes_unref (self->bytes);
  g_clear_object (&self->picture);

  G_OBJECT_CLASS (cyt_attachment_parent_class)->finalize (object);
}

static void
cyt_attachment_class_init (CytAttachmentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_attachment_finalize;
}

static void
cyt_attachment_init (CytAttachment *self)
{
}

/* Not a path, not hidden, and with nothing that could disguise its ending. */
static char *
make_safe_name (const char *name)
{
  GString *safe = g_string_new (NULL);

  for (const char *at =
         g_utf8_offset_to_pointer (name, MAX (g_utf8_strlen (name, -1) - MAX_NAME_CHARACTERS, 0));
       *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isprint (g_utf8_get_char (at)) || *at == '/' || *at == '\\'
        || (safe->len == 0 && (*at == '.' || *at == '-')))
      g_string_append_c (safe, '_');
    else
      g_string_append_unichar (safe, g_utf8_get_char (at));
  return g_string_free (safe->len > 0 ? safe : g_string_append_c (safe, '_'), FALSE);
}

/* Returns: (nullable): as an editor on any system may have saved it */
static char *
decode_text (const char *data, gsize size)
{
  gboolean is_wide =
    size >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || memcmp (data, "\xfe\xff", 2) == 0);

  if (!is_wide && memchr (data, '\0', size) != NULL)
    return NULL;

  g_autofree char *utf8 =
    !is_wide && g_utf8_validate_len (data, size, NULL)
      ? g_strndup (data, size)
      : g_convert (data, size, "UTF-8", is_wide ? "UTF-16" : "WINDOWS-1252", NULL, NULL, NULL);

  if (utf8 == NULL)
    return NULL;

  GString *text = g_string_new (utf8);

  g_string_replace (text, "\xef\xbb\xbf", "", 1);
  g_string_replace (text, "\r\n", "\n", 0);
  return g_strchomp (g_strdelimit (g_string_free (text, FALSE), "\r", '\n'));
}

/* Types whose handlers only show a file. By name, since a script descends from text/plain. */
static gboolean
is_document (const char *type)
{
  static const char *const types[] = { "application/pdf",
                                       "application/epub+zip",
                                       "text/plain",
                                       "text/csv",
                                       "text/markdown",
                                       "image/png",
                                       "image/jpeg",
                                       "image/gif",
                                       "image/webp",
                                       "image/tiff",
                                       "image/bmp",
                                       "video/mp4",
                                       "video/webm",
                                       "video/ogg",
                                       "video/mpeg",
                                       "application/vnd.oasis.opendocument.text",
                                       "application/vnd.oasis.opendocument.spreadsheet",
                                       "application/vnd.oasis.opendocument.presentation",
                                       NULL };

  return g_strv_contains (types, type);
}

static CytAttachmentKind
sort (CytAttachment *self)
{
  gsize size;
  const char *data = g_bytes_get_data (self->bytes, &size) ?: "";
  g_autofree char *by_content = g_content_type_guess (NULL, (const guchar *) data, size, NULL);

  self->type = g_content_type_guess (self->name, (const guchar *) data, size, NULL);
  if (g_strv_contains ((const char *[]){ "image/png", "image/jpeg", "image/gif", NULL }, by_content)
      && (self->picture = cyt_photo_decode (self->bytes, MAX_PICTURE_SIDE)) != NULL)
    return CYT_ATTACHMENT_PICTURE;
  if (g_str_has_prefix (self->type, "audio/") && !g_content_type_is_a (by_content, "text/plain"))
    return CYT_ATTACHMENT_SOUND;
  if (g_content_type_is_a (self->type, "text/plain") && size <= MAX_TEXT_SIZE
      && (self->text = decode_text (data, size)) != NULL)
    return CYT_ATTACHMENT_TEXT;

  /* A desktop may go by the name or by the content, so both must be harmless. */
  return is_document (self->type) && is_document (by_content) ? CYT_ATTACHMENT_DOCUMENT
                                                              : CYT_ATTACHMENT_OTHER;
}

CytAttachment *
cyt_attachment_new (const char *name, GBytes *bytes)
{
  CytAttachment *self = g_object_new (CYT_TYPE_ATTACHMENT, NULL);

  self->name = make_safe_name (name);
  self->bytes = g_bytes_ref (bytes);
  self->kind = sort (self);
  return self;
}

char *
cyt_attachment_describe (const CytAttachment *self)
{
  g_autofree char *type = g_content_type_get_description (self->type);
  g_autofree char *size = g_format_size (g_bytes_get_size (self->bytes));

  return g_strjoin (" · ", self->name, type, size, NULL);
}

GFile *
cyt_attachment_save_in (const CytAttachment *self, const char *folder, GError **error)
{
  const char *ending = strrchr (self->name, '.') ?: "";
  g_autofree char *stem = g_strndup (self->name, strlen (self->name) - strlen (ending));
  g_autoptr (GFileOutputStream) stream = NULL;
  g_autoptr (GFile) file = NULL;
  gsize size;
  const char *data = g_bytes_get_data (self->bytes, &size) ?: "";

  g_mkdir_with_parents (folder, 0700);
  for (guint number = 1; number == 1
                         || (stream == NULL && number < MAX_NAMESAKES
                             && g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_EXISTS));
       number++)
    {
      g_autofree char *name =
        number > 1 ? g_strdup_printf ("%s (%u)%s", stem, number, ending) : g_strdup (self->name);

      g_clear_error (error);
      g_clear_object (&file);
      file = g_file_new_build_filename (folder, name, NULL);
      stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, error);
    }
  if (stream == NULL)
    return NULL;
  if (g_output_stream_write_all (G_OUTPUT_STREAM (stream), data, size, NULL, NULL, error)
      && g_output_stream_close (G_OUTPUT_STREAM (stream), NULL, error))
    return g_steal_pointer (&file);

  g_file_delete (file, NULL, NULL);
  return NULL;
}

GBytes *
cyt_attachment_read_file (GFile *file, gsize max_size, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *data = g_malloc (max_size + 1);
  g_autofree char *limit = g_format_size (max_size);
  gsize size;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), data, max_size + 1, &size, NULL, error))
    return NULL;
  if (size <= max_size)
    return g_bytes_new (data, size);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, _ ("That file is larger than %s."),
               limit);
  return NULL;
}

static void
read_in_thread (GTask *task, gpointer file, gpointer max_size, GCancellable *cancellable)
{
  GError *error = NULL;
  GBytes *bytes = cyt_attachment_read_file (file, GPOINTER_TO_SIZE (max_size), &error);

  if (bytes != NULL)
    g_task_return_pointer (task, bytes, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

void
cyt_attachment_read_file_async (GFile *file,
                                gsize max_size,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (file, cancellable, callback, user_data);

  g_task_set_task_data (task, GSIZE_TO_POINTER (max_size), NULL);
  g_task_run_in_thread (task, read_in_thread);
}

GBytes *
cyt_attachment_read_file_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
