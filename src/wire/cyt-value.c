#include "wire/cyt-value.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A string's bytes or a list's items follow the struct, in the same block. */
struct _CytValue
{
  gatomicrefcount refs;
  CytValueKind kind;
  union
  {
    gint64 integer;
    double number;
    gsize length;
  };
  CytValue *items[];
};

G_DEFINE_BOXED_TYPE (CytValue, cyt_value, cyt_value_ref, cyt_value_unref)

static CytValue *
value_new (CytValueKind kind, gsize extra)
{
  CytValue *self = g_malloc (sizeof *self + extra);

  g_atomic_ref_count_init (&self->refs);
  self->kind = kind;
  return self;
}

CytValue *
cyt_value_new_int (gint64 number)
{
  CytValue *self = value_new (CYT_VALUE_INT, 0);

  self->integer = number;
  return self;
}

CytValue *
cyt_value_new_float (double number)
{
  CytValue *self = value_new (CYT_VALUE_FLOAT, 0);

  self->number = isnan (number) ? 0 : CLAMP (number, -DBL_MAX, DBL_MAX);
  return self;
}

CytValue *
cyt_value_new_object (CytObjectId object)
{
  CytValue *self = value_new (CYT_VALUE_OBJECT, 0);

  self->integer = object;
  return self;
}

CytValue *
cyt_value_new_string (const char *text)
{
  return cyt_value_new_string_len (text, strlen (text));
}

CytValue *
cyt_value_new_string_len (const char *text, gsize length)
{
  g_autofree char *repaired = NULL;

  if (!g_utf8_validate_len (text, length, NULL))
    {
      text = repaired = g_utf8_make_valid (text, length);
      length = strlen (text);
    }

  CytValue *self = value_new (CYT_VALUE_STRING, length + 1);
  char *bytes = memcpy (self->items, text, length);

  bytes[length] = '\0';
  self->length = length;
  return self;
}

CytValue *
cyt_value_new_list (CytValue *const *items, guint length)
{
  CytValue *self = value_new (CYT_VALUE_LIST, length * sizeof (CytValue *));

  self->length = length;
  for (guint i = 0; i < length; i++)
    self->items[i] = items[i];
  return self;
}

CytValue *
cyt_value_new_list_take (GPtrArray *items)
{
  CytValue *self = cyt_value_new_list ((CytValue **) items->pdata, items->len);

  g_free (g_ptr_array_free (items, FALSE));
  return self;
}

CytValue *
cyt_value_new_floats (const double *numbers, guint length)
{
  CytValue *self = value_new (CYT_VALUE_LIST, length * sizeof (CytValue *));

  self->length = length;
  for (guint i = 0; i < length; i++)
    self->items[i] = cyt_value_new_float (numbers[i]);
  return self;
}

CytValue *
cyt_value_ref (CytValue *self)
{
  g_atomic_ref_count_inc (&self->refs);
  return self;
}

void
cyt_value_unref (CytValue *self)
{
  if (!g_atomic_ref_count_dec (&self->refs))
    return;

  for (guint i = 0; i < cyt_value_get_length (self); i++)
    cyt_value_unref (self->items[i]);
  g_free (self);
}

CytValueKind
cyt_value_get_kind (const CytValue *self)
{
  return self->kind;
}

gboolean
cyt_value_equal (const CytValue *a, const CytValue *b)
{
  if (a == NULL || b == NULL || a == b)
    return a == b;
  if (a->kind != b->kind)
    return FALSE;

  switch (a->kind)
    {
    case CYT_VALUE_FLOAT:
      return a->number == b->number;
    case CYT_VALUE_STRING:
      return g_str_equal (a->items, b->items);
    case CYT_VALUE_LIST:
      if (a->length != b->length)
        return FALSE;
      for (guint i = 0; i < a->length; i++)
        if (!cyt_value_equal (a->items[i], b->items[i]))
          return FALSE;
      return TRUE;
    default:
      return a->integer == b->integer;
    }
}

gboolean
cyt_value_is (const CytValue *self, CytValueKind kind)
{
  return self != NULL && self->kind == kind;
}

gboolean
cyt_value_is_number (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_FLOAT) || cyt_value_is (self, CYT_VALUE_INT);
}

gint64
cyt_value_get_int (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_INT) ? self->integer : 0;
}

double
cyt_value_get_float (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_FLOAT) ? self->number : (double) cyt_value_get_int (self);
}

CytObjectId
cyt_value_get_object (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_OBJECT) ? self->integer : CYT_NOTHING;
}

const char *
cyt_value_get_string (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_STRING) ? (const char *) self->items : NULL;
}

guint
cyt_value_get_length (const CytValue *self)
{
  return cyt_value_is (self, CYT_VALUE_LIST) ? self->length : 0;
}

CytValue *
cyt_value_get_item (const CytValue *self, guint index)
{
  return index < cyt_value_get_length (self) ? self->items[index] : NULL;
}

gboolean
cyt_value_get_floats (const CytValue *self, double *numbers, guint length)
{
  if (!cyt_value_is (self, CYT_VALUE_LIST) || self->length != length)
    return FALSE;
  for (guint i = 0; i < length; i++)
    if (!cyt_value_is_number (self->items[i]))
      return FALSE;

  for (guint i = 0; i < length; i++)
    numbers[i] = cyt_value_get_float (self->items[i]);
  return TRUE;
}

CytValue *
cyt_value_lookup (const CytValue *self, const char *name)
{
  for (guint i = 0; i < cyt_value_get_length (self); i++)
    {
      const char *key;
      CytValue *value;

      if (cyt_value_unpack (self->items[i], "sv", &key, &value) && g_str_equal (key, name))
        return value;
    }
  return NULL;
}

const char *
cyt_value_lookup_string (const CytValue *self, const char *name)
{
  return cyt_value_get_string (cyt_value_lookup (self, name));
}

CytValue *
cyt_value_with (const CytValue *self, const char *name, CytValue *value)
{
  GPtrArray *pairs = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (self); i++)
    if (g_strcmp0 (cyt_value_get_string (cyt_value_get_item (self->items[i], 0)), name) != 0)
      g_ptr_array_add (pairs, cyt_value_ref (self->items[i]));
    else if (value != NULL)
      g_ptr_array_add (pairs, cyt_value_pack ("sv", name, g_steal_pointer (&value)));
  if (value != NULL)
    g_ptr_array_add (pairs, cyt_value_pack ("sv", name, value));
  return cyt_value_new_list_take (pairs);
}

static CytValue *pack_list (const char **format, va_list *args);

static CytValue *
pack_item (const char **format, va_list *args)
{
  switch (*(*format)++)
    {
    case 'i':
      return cyt_value_new_int (va_arg (*args, int));
    case 'f':
      return cyt_value_new_float (va_arg (*args, double));
    case 'x':
      return cyt_value_new_int (va_arg (*args, gint64));
    case 'o':
      return cyt_value_new_object (va_arg (*args, CytObjectId));
    case 's':
      return cyt_value_new_string (va_arg (*args, const char *));
    case 'v':
      return cyt_value_ref (va_arg (*args, CytValue *));
    case 'V':
      return va_arg (*args, CytValue *);
    case '{':
      return pack_list (format, args);
    default:
      g_assert_not_reached ();
    }
}

static CytValue *
pack_list (const char **format, va_list *args)
{
  GPtrArray *items = g_ptr_array_new ();

  while (**format != '\0' && **format != '}')
    g_ptr_array_add (items, pack_item (format, args));
  if (**format == '}')
    (*format)++;
  return cyt_value_new_list_take (items);
}

CytValue *
cyt_value_pack_va (const char *format, va_list *args)
{
  return pack_list (&format, args);
}

CytValue *
cyt_value_pack (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  CytValue *self = cyt_value_pack_va (format, &args);
  va_end (args);
  return self;
}

static gboolean
unpack_item (CytValue *item, char letter, gpointer out)
{
  switch (letter)
    {
    case 'x':
      *(gint64 *) out = cyt_value_get_int (item);
      return cyt_value_is (item, CYT_VALUE_INT);
    case 'f':
      *(double *) out = cyt_value_get_float (item);
      return cyt_value_is_number (item);
    case 'o':
      *(CytObjectId *) out = cyt_value_get_object (item);
      return cyt_value_is (item, CYT_VALUE_OBJECT);
    case 's':
      *(const char **) out = cyt_value_get_string (item);
      return cyt_value_is (item, CYT_VALUE_STRING);
    case 'l':
      *(CytValue **) out = item;
      return cyt_value_is (item, CYT_VALUE_LIST);
    case 'v':
      *(CytValue **) out = item;
      return item != NULL;
    default:
      g_assert_not_reached ();
    }
}

gboolean
cyt_value_unpack (const CytValue *self, const char *format, ...)
{
  gboolean matches = TRUE;
  va_list args;

  va_start (args, format);
  for (guint i = 0; matches && format[i] != '\0'; i++)
    matches = unpack_item (cyt_value_get_item (self, i), format[i], va_arg (args, gpointer));
  va_end (args);
  return matches;
}
