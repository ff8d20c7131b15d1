#include "config.h"

#include "vrml/parse/cyt-lexer.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define FIRST_CAPACITY 8
/* A double holds this many digits, and ten to this power, exactly. */
#define EXACT_DIGITS 15
#define EXACT_POWER 22
/* A guint64 holds this many. A double then loses the last few, which a float has no room for. */
#define FLOAT_DIGITS 19

void
cyt_lexer_init (CytLexer *self, const char *text, char *base_uri)
{
  *self = (CytLexer){
    .at = text, .line_start = text, .line = 1, .last_word = { 1, 1 }, .base_uri = base_uri
  };
}

CytPlace
cyt_lexer_get_place (const CytLexer *self)
{
  return (CytPlace){ self->line, self->at - self->line_start + 1 };
}

static inline gboolean
is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

/* Lines end in LF, CR LF or a lone CR. */
static inline void
count_line (CytLexer *self, const char *at)
{
  if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n'))
    {
      self->line++;
      self->line_start = at + 1;
    }
}

/* Text that is copied from a web page has them for spaces. */
static inline gboolean
is_no_break_space (const char *at)
{
  return at[0] == '\xC2' && at[1] == '\xA0';
}

static inline char
skip_space (CytLexer *self)
{
  for (const char *at = self->at;; at++)
    {
      char c = *at;

      if (c == ' ' || c == ',')
        continue;
      if (c == '#')
        at += strcspn (at, "\r\n") - 1;
      else if (is_no_break_space (at))
        at++;
      else if ((guchar) c > ' ' || c == '\0')
        {
          self->at = at;
          return c;
        }
      else
        count_line (self, at);
    }
}

char
cyt_lexer_peek (CytLexer *self)
{
  return skip_space (self);
}

gboolean
cyt_lexer_accept (CytLexer *self, char character)
{
  if (skip_space (self) != character)
    return FALSE;
  self->at++;
  return TRUE;
}

static inline gboolean
ends_word (const char *at)
{
  char c = *at;

  return (guchar) c <= ' ' || c == '"' || c == '#' || c == ',' || c == '[' || c == ']' || c == '{'
         || c == '}' || is_no_break_space (at);
}

CytWord
cyt_lexer_read_word (CytLexer *self)
{
  skip_space (self);

  const char *start = self->at;

  self->last_word = cyt_lexer_get_place (self);
  while (!ends_word (self->at))
    self->at++;
  return (CytWord){ start, self->at - start };
}

gboolean
cyt_word_is (CytWord word, const char *text)
{
  return word.text[0] == text[0] && strncmp (word.text, text, word.length) == 0
         && text[word.length] == '\0';
}

gboolean
cyt_lexer_accept_word (CytLexer *self, const char *keyword)
{
  if (skip_space (self) != keyword[0])
    return FALSE;

  gsize length = strlen (keyword);

  if (strncmp (self->at, keyword, length) != 0 || !ends_word (self->at + length))
    return FALSE;
  self->at += length;
  return TRUE;
}

static gboolean
expect (CytLexer *self, const char *what)
{
  self->expected = what;
  return FALSE;
}

/* Hexadecimal, and the longest mantissas and exponents. */
static gboolean
read_unusual_number (CytLexer *self, double *number)
{
  char *end;

  *number = g_ascii_strtod (self->at, &end);
  if (end == self->at || (!isfinite (*number) && !ends_word (end)))
    return expect (self, _ ("a number"));
  self->at = end;
  return TRUE;
}

/* Returns: the end of an exponent of one to three digits, or else @at */
static inline const char *
read_exponent (const char *at, int *exponent)
{
  const char *start = at + 1 + (at[1] == '-' || at[1] == '+'), *end = start;
  int size = 0;

  for (; is_digit (*end) && end < start + 3; end++)
    size = size * 10 + (*end - '0');
  *exponent = at[1] == '-' ? -size : size;
  return end > start && !is_digit (*end) ? end : at;
}

/* Most of a large file is short decimals, and this is several times faster than strtod. */
G_ALWAYS_INLINE static inline gboolean
read_short_number (CytLexer *self, gsize max_digits, double *number)
{
  static const double tens[EXACT_POWER + 1] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };
  char sign = skip_space (self);
  const char *start = self->at + (sign == '-' || sign == '+');
  const char *at = start;
  guint64 mantissa = 0;
  gsize decimals = 0;

  for (; is_digit (*at); at++)
    mantissa = mantissa * 10 + (*at - '0');

  gsize digits = at - start;

  if (*at == '.')
    for (at++; is_digit (*at); at++, decimals++)
      mantissa = mantissa * 10 + (*at - '0');

  int exponent = 0;

  if (G_UNLIKELY ((*at | 0x20) == 'e'))
    at = read_exponent (at, &exponent);

  gssize power = exponent - (gssize) decimals;

  digits += decimals;
  if (G_UNLIKELY (digits == 0 || digits > max_digits || ABS (power) > EXACT_POWER
                  || (*at | 0x20) == 'e' || (*at | 0x20) == 'x'))
    return FALSE;

  double magnitude = power < 0 ? mantissa / tens[-power] : mantissa * tens[power];

  *number = sign == '-' ? -magnitude : magnitude;
  self->at = at;
  return TRUE;
}

static gboolean
read_boolean (CytLexer *self, gboolean *value)
{
  static const char *const spellings[] = { "FALSE", "TRUE", "false", "true", "0", "1" };

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (cyt_lexer_accept_word (self, spellings[i]))
      {
        *value = i % 2;
        return TRUE;
      }
  return expect (self, _ ("TRUE or FALSE"));
}

/* @text is NULL to skip the string. */
static gboolean
scan_string (CytLexer *self, GString *text)
{
  if (skip_space (self) != '"')
    return expect (self, _ ("a string in double quotes"));

  CytLexer start = *self;

  for (self->at++; *self->at != '"'; self->at++)
    {
      /* Any other backslash is kept: it is a Windows path's, or an escape within a script. */
      if (self->at[0] == '\\' && (self->at[1] == '"' || self->at[1] == '\\'))
        self->at++;
      if (*self->at == '\0')
        {
          *self = start;
          return expect (self, _ ("a string with a closing quote"));
        }
      count_line (self, self->at);
      if (text != NULL)
        g_string_append_c (text, *self->at);
    }
  self->at++;
  return TRUE;
}

static gboolean
read_string (CytLexer *self, char **value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  /* Some exporters leave the quotes off a number that stands for a string. */
  if (is_digit (skip_space (self)))
    {
      CytWord word = cyt_lexer_read_word (self);

      g_string_append_len (text, word.text, word.length);
    }
  else if (!scan_string (self, text))
    return FALSE;

  g_autofree char *valid = g_utf8_make_valid (text->str, text->len);

  *value = g_ref_string_new (valid);
  return TRUE;
}

static inline gboolean
read_scalar (CytLexer *self, CytScalar scalar, gpointer scalars, gsize index)
{
  double number;

  if (scalar == CYT_SCALAR_STRING)
    return read_string (self, (char **) scalars + index);
  if (scalar == CYT_SCALAR_BOOL)
    return read_boolean (self, (gboolean *) scalars + index);
  if (!read_short_number (self, EXACT_DIGITS, &number) && !read_unusual_number (self, &number))
    return FALSE;
  cyt_scalar_set_number (scalar, scalars, index, number);
  return TRUE;
}

static gboolean
read_element (CytLexer *self, const CytFieldTypeInfo *info, gpointer element)
{
  for (guint i = 0; i < info->width; i++)
    if (!read_scalar (self, info->scalar, element, i))
      return FALSE;
  return TRUE;
}

/* The bulk of a large file. Returns: how far it came, with anything unusual left for the caller */
static gsize
read_short_numbers (CytLexer *self, CytScalar scalar, gpointer scalars, gsize count, gsize end)
{
  CytLexer lexer = *self; /* a copy, which can stay in registers */
  double number;

  if (scalar == CYT_SCALAR_FLOAT)
    while (count < end && read_short_number (&lexer, FLOAT_DIGITS, &number))
      ((float *) scalars)[count++] = number;
  else if (scalar == CYT_SCALAR_INT)
    while (count < end && read_short_number (&lexer, EXACT_DIGITS, &number))
      ((gint32 *) scalars)[count++] = (gint32) (gint64) CLAMP (number, G_MININT32, G_MAXUINT32);
  *self = lexer;
  return count;
}

/* Reads scalars up to a closing bracket, or @wanted of them after the @count already there. */
static gboolean
read_scalars (CytLexer *self, CytArray **array, gsize count, gsize wanted)
{
  const CytFieldTypeInfo info = cyt_field_types[(*array)->type];
  gboolean ok = TRUE;

  g_assert (info.width > 0);
  for (gsize end = count + wanted; count < end && skip_space (self) != ']';)
    {
      if (count == (gsize) (*array)->length * info.width)
        *array = cyt_array_resize (*array, (*array)->length * 2);
      ok = read_scalar (self, info.scalar, (*array)->data, count);
      if (!ok)
        break;
      count = read_short_numbers (self, info.scalar, (*array)->data, count + 1,
                                  MIN (end, (gsize) (*array)->length * info.width));
    }

  self->dropped_numbers |= ok && count % info.width != 0;
  *array = cyt_array_resize (*array, count / info.width);
  return ok;
}

static gboolean
read_image (CytLexer *self, CytArray **image)
{
  if (!read_scalars (self, image, 0, CYT_IMAGE_HEADER_LENGTH))
    return FALSE;

  const gint32 *header = (const gint32 *) (*image)->data;

  if ((*image)->length == CYT_IMAGE_HEADER_LENGTH && header[0] > 0 && header[1] > 0
      && !read_scalars (self, image, CYT_IMAGE_HEADER_LENGTH, (gsize) header[0] * header[1]))
    return FALSE;
  return cyt_image_field_is_valid (*image)
         || expect (self, _ ("an image’s width, height, components and pixels"));
}

static gboolean
read_array (CytLexer *self, CytArray **array)
{
  CytFieldType type = (*array)->type;

  if (type == CYT_SFImage)
    return read_image (self, array);
  if (cyt_lexer_accept (self, '['))
    return read_scalars (self, array, 0, G_MAXINT32) && cyt_lexer_accept (self, ']');
  return read_scalars (self, array, 0, cyt_field_types[type].width)
         && ((*array)->length == 1 || expect (self, _ ("a value")));
}

gboolean
cyt_lexer_read_value (CytLexer *self, CytFieldType type, gpointer value)
{
  const CytFieldTypeInfo *info = &cyt_field_types[type];

  if (!info->is_array)
    {
      /* Some authors bracket a single value. */
      gboolean bracketed = cyt_lexer_accept (self, '[');

      return read_element (self, info, value)
             && (!bracketed || cyt_lexer_accept (self, ']') || expect (self, _ ("a single value")));
    }

  g_autoptr (CytArray) array = cyt_array_new (type, FIRST_CAPACITY);

  if (!read_array (self, &array))
    return FALSE;
  if (type == CYT_MFString && self->base_uri != NULL)
    array->base_uri = g_ref_string_acquire (self->base_uri);
  *(CytArray **) value = array->length > 0 ? g_steal_pointer (&array) : NULL;
  return TRUE;
}

gboolean
cyt_lexer_at_literal (CytLexer *self)
{
  char c = skip_space (self);
  CytLexer ahead = *self;
  gboolean value;

  return is_digit (c) || c == '-' || c == '+' || c == '.' || c == '"'
         || read_boolean (&ahead, &value);
}

gboolean
cyt_lexer_skip_item (CytLexer *self)
{
  guint depth = 0;

  do
    {
      char c = skip_space (self);

      if (c == '"')
        {
          if (!scan_string (self, NULL))
            return FALSE;
        }
      else if (c == '\0' || (depth == 0 && (c == '}' || c == ']')))
        return expect (self, depth > 0 ? _ ("a closing bracket") : _ ("a value"));
      else if (ends_word (self->at))
        {
          depth += c == '{' || c == '[' ? 1 : -1;
          self->at++;
        }
      else if (cyt_word_is (cyt_lexer_read_word (self), "DEF") && self->skipped_names != NULL)
        {
          CytWord name = cyt_lexer_read_word (self);

          g_hash_table_add (self->skipped_names, g_strndup (name.text, name.length));
        }
    }
  while (depth > 0);
  return TRUE;
}
