#include "config.h"

#include "wire/cyt-value-text.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

G_DEFINE_QUARK (cyt_wire_error_quark, cyt_wire_error)

static CytValue *
fail (GError **error, const char *cause)
{
  g_set_error_literal (error, CYT_WIRE_ERROR, CYT_WIRE_ERROR_SYNTAX, cause);
  return NULL;
}

static const char *
skip_digits (const char *text)
{
  while (g_ascii_isdigit (*text))
    text++;
  return text;
}

/* The shape is checked first, because strtod also reads "nan", "inf" and hexadecimal. */
static CytValue *
scan_number (const char **cursor, gboolean is_object, GError **error)
{
  const char *start = *cursor;
  const char *digits = start + (*start == '-');
  const char *whole_end = skip_digits (digits);
  char *end;

  if (whole_end == digits)
    return fail (error, _ ("expected a value"));

  if (!is_object && (*whole_end == '.' || *whole_end == 'e' || *whole_end == 'E'))
    {
      double number = g_ascii_strtod (start, &end);

      if (!isfinite (number))
        return fail (error, _ ("the number is too large"));
      *cursor = end;
      return cyt_value_new_float (number);
    }

  errno = 0;
  gint64 integer = g_ascii_strtoll (start, NULL, 10);

  if (errno == ERANGE)
    return fail (error, _ ("the number is too large"));
  *cursor = whole_end;
  return is_object ? cyt_value_new_object (integer) : cyt_value_new_int (integer);
}

static gboolean
is_upper_hex (char c)
{
  return g_ascii_isdigit (c) || (c >= 'A' && c <= 'F');
}

static CytValue *
scan_string (const char **cursor, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *at = *cursor + 1;

  for (; *at != '"'; at++)
    {
      if (at[0] == '~' && is_upper_hex (at[1]) && is_upper_hex (at[2]))
        {
          g_string_append_c (text,
                             g_ascii_xdigit_value (at[1]) * 16 + g_ascii_xdigit_value (at[2]));
          at += 2;
          continue;
        }
      if (*at == '\\')
        at++;
      if (*at == '\0')
        return fail (error, _ ("the string has no closing quote"));
      g_string_append_c (text, *at);
    }

  *cursor = at + 1;
  return cyt_value_new_string_len (text->str, text->len);
}

static CytValue *scan_value (const char **cursor, guint depth, GError **error);

static void
skip_spaces (const char **cursor)
{
  *cursor += strspn (*cursor, " ");
}

static CytValue *
scan_list (const char **cursor, guint depth, GError **error)
{
  if (depth > CYT_VALUE_MAX_DEPTH)
    return fail (error, _ ("lists are nested too deeply"));

  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);

  (*cursor)++;
  for (skip_spaces (cursor); **cursor != '}'; skip_spaces (cursor))
    {
      if (items->len > 0)
        {
          if (**cursor != ',')
            return fail (error, _ ("expected a comma or a closing brace"));
          (*cursor)++;
          skip_spaces (cursor);
        }

      CytValue *item = scan_value (cursor, depth, error);

      if (item == NULL)
        return NULL;
      g_ptr_array_add (items, item);
    }

  (*cursor)++;
  return cyt_value_new_list_take (g_steal_pointer (&items));
}

static CytValue *
scan_value (const char **cursor, guint depth, GError **error)
{
  switch (**cursor)
    {
    case '"':
      return scan_string (cursor, error);
    case '{':
      return scan_list (cursor, depth + 1, error);
    case '#':
      (*cursor)++;
      return scan_number (cursor, TRUE, error);
    default:
      return scan_number (cursor, FALSE, error);
    }
}

CytValue *
cyt_value_scan (const char **cursor, GError **error)
{
  return scan_value (cursor, 0, error);
}

CytValue *
cyt_value_parse (const char *text, GError **error)
{
  g_autoptr (CytValue) value = cyt_value_scan (&text, error);

  if (value != NULL && *text != '\0')
    return fail (error, _ ("there is more text after the value"));
  return g_steal_pointer (&value);
}

static void
write_float (double number, GString *out)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* Fifteen digits keep 0.1 short; seventeen always read back exactly. */
  g_ascii_formatd (text, sizeof text, "%.15g", number);
  if (g_ascii_strtod (text, NULL) != number)
    g_ascii_formatd (text, sizeof text, "%.17g", number);

  g_string_append (out, text);
  if (strpbrk (text, ".e") == NULL)
    g_string_append (out, ".0");
}

static void
write_string (const char *text, GString *out)
{
  g_string_append_c (out, '"');
  for (; *text != '\0'; text++)
    {
      if (*text == '"' || *text == '\\')
        g_string_append_c (out, '\\');

      if (g_ascii_isprint (*text) && *text != '~')
        g_string_append_c (out, *text);
      else
        g_string_append_printf (out, "~%02X", (guchar) *text);
    }
  g_string_append_c (out, '"');
}

void
cyt_value_write (const CytValue *self, GString *out)
{
  switch (cyt_value_get_kind (self))
    {
    case CYT_VALUE_INT:
      g_string_append_printf (out, "%" G_GINT64_FORMAT, cyt_value_get_int (self));
      break;
    case CYT_VALUE_FLOAT:
      write_float (cyt_value_get_float (self), out);
      break;
    case CYT_VALUE_OBJECT:
      g_string_append_printf (out, "#%" G_GINT64_FORMAT, cyt_value_get_object (self));
      break;
    case CYT_VALUE_STRING:
      write_string (cyt_value_get_string (self), out);
      break;
    case CYT_VALUE_LIST:
      g_string_append_c (out, '{');
      for (guint i = 0; i < cyt_value_get_length (self); i++)
        {
          if (i > 0)
            g_string_append (out, ", ");
          cyt_value_write (cyt_value_get_item (self, i), out);
        }
      g_string_append_c (out, '}');
      break;
    }
}

char *
cyt_value_to_text (const CytValue *self)
{
  GString *out = g_string_new (NULL);

  cyt_value_write (self, out);
  return g_string_free (out, FALSE);
}
