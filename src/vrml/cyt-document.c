#include "config.h"

#include "vrml/cyt-document.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "vrml/cyt-uri.h"
#include "vrml/parse/cyt-parser.h"

G_DEFINE_QUARK (cyt_vrml_error_quark, cyt_vrml_error)
G_DEFINE_FINAL_TYPE (CytDocument, cyt_document, G_TYPE_OBJECT)

static void
clear_proto (gpointer data)
{
  CytProto *proto = data;

  cyt_array_unref (proto->body.roots);
  cyt_array_unref (proto->urls);
}

static void
cyt_document_finalize (GObject *object)
{
  CytDocument *self = CYT_DOCUMENT (object);

  g_ptr_array_unref (self->nodes);
  g_ptr_array_unref (self->all_protos);
  g_ptr_array_unref (self->protos);
  g_ptr_array_unref (self->externals);
  g_ptr_array_unref (self->warnings);
  g_hash_table_unref (self->names);
  cyt_array_unref (self->scope.roots);
  cyt_arena_clear (&self->arena);
  g_clear_object (&self->outer);
  g_ref_string_release (self->uri);

  G_OBJECT_CLASS (cyt_document_parent_class)->finalize (object);
}

static void
cyt_document_class_init (CytDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_document_finalize;
}

static void
cyt_document_init (CytDocument *self)
{
  self->nodes = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_node_clear_fields);
  self->all_protos = g_ptr_array_new_with_free_func (clear_proto);
  self->protos = g_ptr_array_new ();
  self->externals = g_ptr_array_new ();
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->names = g_hash_table_new (g_str_hash, g_str_equal);
}

static CytDocument *
parse (const char *text, const char *uri, CytDocument *outer, gboolean is_vrml1, GError **error)
{
  g_autoptr (CytDocument) self = g_object_new (CYT_TYPE_DOCUMENT, NULL);

  self->uri = g_ref_string_new (uri);
  g_set_object (&self->outer, outer);
  if (!cyt_parse_document (self, text, is_vrml1, error))
    return NULL;

  /* A script that makes nodes cannot wait for a file. */
  if (self->externals->len > 0 && strstr (text, "createVrmlFromString") != NULL)
    for (guint i = 0; i < self->externals->len; i++)
      ((CytProto *) self->externals->pdata[i])->is_used = TRUE;
  return g_steal_pointer (&self);
}

CytDocument *
cyt_document_parse_fragment (const char *text, const char *uri, CytDocument *outer, GError **error)
{
  return parse (text, uri, outer, FALSE, error);
}

static gboolean
is_gzip (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  return size >= 2 && data[0] == 0x1f && data[1] == 0x8b;
}

static GBytes *
gunzip (GBytes *packed, GError **error)
{
  g_autoptr (GConverter) inflater =
    G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  gsize remaining, length = 0;
  const char *input = g_bytes_get_data (packed, &remaining);
  g_autofree char *text = NULL;

  for (gsize capacity = MIN (remaining * 8, CYT_VRML_MAX_FILE_SIZE);;
       capacity = MIN (capacity * 2, CYT_VRML_MAX_FILE_SIZE))
    {
      gsize read, written;

      text = g_realloc (text, capacity);

      GConverterResult result =
        g_converter_convert (inflater, input, remaining, text + length, capacity - length,
                             G_CONVERTER_INPUT_AT_END, &read, &written, NULL);

      if (result == G_CONVERTER_ERROR)
        {
          g_set_error_literal (error, CYT_VRML_ERROR, CYT_VRML_ERROR_FORMAT,
                               _ ("the file is compressed, but damaged or cut short"));
          return NULL;
        }

      input += read;
      remaining -= read;
      length += written;
      if (result == G_CONVERTER_FINISHED)
        return g_bytes_new_take (g_steal_pointer (&text), length);
      if (length == CYT_VRML_MAX_FILE_SIZE)
        {
          g_autofree char *limit =
            g_format_size_full (CYT_VRML_MAX_FILE_SIZE, G_FORMAT_SIZE_IEC_UNITS);

          g_set_error (error, CYT_VRML_ERROR, CYT_VRML_ERROR_LIMIT,
                       _ ("the file unpacks to more than %s"), limit);
          return NULL;
        }
    }
}

char *
cyt_document_unpack (GBytes *bytes, GError **error)
{
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  gsize length;

  if (is_gzip (bytes))
    {
      g_autoptr (GBytes) packed = bytes;

      bytes = gunzip (packed, error);
      if (bytes == NULL)
        return NULL;
    }

  char *text = g_bytes_unref_to_data (bytes, &length);

  text = g_realloc (text, length + 1);
  for (char *nul = text; (nul = memchr (nul, '\0', text + length - nul)) != NULL;)
    *nul = ' ';
  text[length] = '\0';
  if (strncmp (text, byte_order_mark, strlen (byte_order_mark)) == 0)
    memset (text, ' ', strlen (byte_order_mark));
  return text;
}

static gboolean
check_header (const char *text, gboolean *is_vrml1, GError **error)
{
  g_autofree char *start = g_strndup (text, 1000);
  const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
  const char *cause;

  *is_vrml1 = g_regex_match_simple ("^\\s*#\\s*VRML\\s*V?\\s*1", start, flags, 0);
  if (*is_vrml1 || g_regex_match_simple ("^\\s*#\\s*VRML\\s*V?\\s*(2|97)", start, flags, 0))
    return TRUE;

  if (g_regex_match_simple ("^\\s*#\\s*X3D|<(!DOCTYPE )?X3D", start, flags, 0))
    cause = _ ("this is an X3D file, and Cytosol reads VRML97; MeshLab can convert it");
  else if (text[0] == '\0')
    cause = _ ("the file is empty");
  else
    cause = _ ("this is not a VRML97 file: it does not begin with “#VRML V2.0 utf8”");

  g_set_error_literal (error, CYT_VRML_ERROR, CYT_VRML_ERROR_FORMAT, cause);
  return FALSE;
}

CytDocument *
cyt_document_parse (GBytes *bytes, const char *uri, GError **error)
{
  g_autofree char *text = cyt_document_unpack (bytes, error);
  gboolean is_vrml1;

  if (text == NULL || !check_header (text, &is_vrml1, error))
    {
      g_autofree char *file = cyt_uri_for_display (uri);

      g_prefix_error (error, "%s:1:1: ", file);
      return NULL;
    }
  return parse (text, uri, NULL, is_vrml1, error);
}

const CytProto *
cyt_document_find_proto (const CytDocument *self, const char *name)
{
  for (guint i = 0; i < self->protos->len; i++)
    {
      const CytProto *proto = self->protos->pdata[i];

      if (name != NULL ? g_str_equal (proto->type.name, name) : !proto->is_external)
        return proto;
    }
  return NULL;
}
