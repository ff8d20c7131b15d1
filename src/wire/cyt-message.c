#include "config.h"

#include "wire/cyt-message.h"

#include <glib/gi18n-lib.h>
#include <gnutls/crypto.h>
#include <string.h>

/* The length of |"KEY"| */
#define KEY_FIELD_LENGTH (CYT_KEY_LENGTH + 4)

static gboolean
has_key (const char *line, const char *key)
{
  const char *bar = strchr (line, '|');

  return line[0] == '#' && bar != NULL && bar[1] == '"'
         && strncmp (bar + 2, key, CYT_KEY_LENGTH) == 0 && bar[2 + CYT_KEY_LENGTH] == '"';
}

CytLineKind
cyt_line_classify (const char *line, const char *key)
{
  if (g_str_has_prefix (line, "#$#"))
    return CYT_LINE_OUT_OF_BAND;
  if (key != NULL && has_key (line, key))
    return CYT_LINE_DIRECTIVE;
  if (g_str_has_prefix (line, ">> Network buffer overflow:"))
    return CYT_LINE_OVERFLOW;
  return CYT_LINE_TEXT;
}

static gboolean
scan_values (const char **cursor, GPtrArray *values, GError **error)
{
  while (**cursor == '|')
    {
      if (*++*cursor == '\0')
        return TRUE;

      CytValue *value = cyt_value_scan (cursor, error);

      if (value == NULL)
        return FALSE;
      g_ptr_array_add (values, value);
    }

  g_set_error_literal (error, CYT_WIRE_ERROR, CYT_WIRE_ERROR_SYNTAX, _ ("expected a bar"));
  return FALSE;
}

static gboolean
parse (CytMessage *self, const char *text, gsize skipped, GError **error)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);
  gsize name_length = strcspn (text, "|");
  const char *cursor = text + name_length + skipped;

  if (!scan_values (&cursor, values, error))
    {
      g_prefix_error (error, _ ("character %d: "), (int) (cursor - text) + 1);
      return FALSE;
    }

  self->name = g_strndup (text, name_length);
  self->values = cyt_value_new_list_take (g_steal_pointer (&values));
  return TRUE;
}

gboolean
cyt_message_parse (CytMessage *self, const char *text, GError **error)
{
  return parse (self, text, 0, error);
}

gboolean
cyt_message_parse_directive (CytMessage *self, const char *line, GError **error)
{
  return parse (self, line + 1, KEY_FIELD_LENGTH - 1, error);
}

void
cyt_message_clear (CytMessage *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->values, cyt_value_unref);
}

void
cyt_message_write_values (GString *out, const CytValue *values)
{
  for (guint i = 0; i < cyt_value_get_length (values); i++)
    {
      cyt_value_write (cyt_value_get_item (values, i), out);
      g_string_append_c (out, '|');
    }
}

GString *
cyt_message_pack_values (const char *format, ...)
{
  GString *text = g_string_new (NULL);
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  cyt_message_write_values (text, values);
  return text;
}

void
cyt_message_write_directive (GString *out,
                             const char *name,
                             const char *key,
                             const CytValue *values)
{
  g_string_append_c (out, '#');
  g_string_append (out, name);
  if (key != NULL)
    {
      g_string_append (out, "|\"");
      g_string_append (out, key);
      g_string_append_c (out, '"');
    }
  g_string_append_c (out, '|');
  cyt_message_write_values (out, values);
}

void
cyt_message_write_command (GString *out, const char *name, const CytValue *values)
{
  g_string_append (out, CYT_COMMAND_PREFIX);
  g_string_append (out, name);
  g_string_append_c (out, '|');
  cyt_message_write_values (out, values);
}

char *
cyt_random_hex (guint digits)
{
  char *text = g_malloc0 (digits + 1);

  if (gnutls_rnd (GNUTLS_RND_KEY, text, digits) != 0)
    g_error ("The system has no source of random numbers");
  for (guint i = 0; i < digits; i++)
    text[i] = "0123456789abcdef"[text[i] & 15];
  return text;
}
