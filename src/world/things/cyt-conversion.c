#include "world/things/cyt-conversion.h"

static gboolean
read_scalar (CytScalar scalar, const CytValue *value, gpointer scalars, gsize index)
{
  if (scalar == CYT_SCALAR_STRING ? !cyt_value_is (value, CYT_VALUE_STRING)
                                  : !cyt_value_is_number (value))
    return FALSE;

  if (scalar == CYT_SCALAR_STRING)
    ((char **) scalars)[index] = g_ref_string_new (cyt_value_get_string (value));
  else
    cyt_scalar_set_number (scalar, scalars, index, cyt_value_get_float (value));
  return TRUE;
}

/* An element of one scalar is that scalar, and of more, a list of them. */
static gboolean
read_element (const CytFieldTypeInfo *info, const CytValue *value, gpointer scalars, gsize index)
{
  gboolean ok = cyt_value_get_length (value) == info->width;

  if (info->width == 1)
    return read_scalar (info->scalar, value, scalars, index);
  for (guint i = 0; ok && i < info->width; i++)
    ok =
      read_scalar (info->scalar, cyt_value_get_item (value, i), scalars, index * info->width + i);
  return ok;
}

gboolean
cyt_field_from_value (CytFieldType type, const CytValue *value, CytFieldValue *field)
{
  const CytFieldTypeInfo *info = &cyt_field_types[type];
  gsize length = info->is_array ? cyt_value_get_length (value) : 1;
  gpointer scalars = cyt_field_init_scalars (type, field, length * info->width);
  gboolean ok = !info->is_array || cyt_value_is (value, CYT_VALUE_LIST);

  for (gsize i = 0; ok && i < length; i++)
    ok = read_element (info, info->is_array ? cyt_value_get_item (value, i) : value, scalars, i);
  if (type == CYT_SFImage)
    ok = ok && cyt_image_field_is_valid (field->array);

  if (!ok)
    cyt_field_clear (type, field);
  return ok;
}

/* Widened as it stands, the float 0.1 would travel as 0.10000000149011612. */
static double
widen (float number)
{
  static const char *const formats[] = { "%.6g", "%.7g", "%.8g" };
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      double shorter =
        g_ascii_strtod (g_ascii_formatd (text, sizeof text, formats[i], number), NULL);

      if ((float) shorter == number)
        return shorter;
    }
  return number;
}

static CytValue *
write_scalar (CytFieldType type, gconstpointer scalars, gsize index)
{
  switch (cyt_field_types[type].scalar)
    {
    case CYT_SCALAR_STRING:
      return cyt_value_new_string (((char *const *) scalars)[index] ?: "");
    case CYT_SCALAR_FLOAT:
      return cyt_value_new_float (widen (((const float *) scalars)[index]));
    case CYT_SCALAR_TIME:
      return cyt_value_new_float (((const double *) scalars)[index]);
    default:
      return cyt_value_new_int (type == CYT_SFImage ? (gint64) ((const guint32 *) scalars)[index]
                                                    : ((const gint32 *) scalars)[index]);
    }
}

static CytValue *
write_element (CytFieldType type, gconstpointer scalars, gsize index)
{
  guint width = cyt_field_types[type].width;
  CytValue *items[4];

  for (guint i = 0; i < width; i++)
    items[i] = write_scalar (type, scalars, index * width + i);
  return width == 1 ? items[0] : cyt_value_new_list (items, width);
}

CytValue *
cyt_value_from_field (CytFieldType type, gconstpointer field)
{
  gsize count;
  gconstpointer scalars = cyt_field_get_scalars (type, field, &count);

  if (!cyt_field_types[type].is_array)
    return write_element (type, scalars, 0);

  GPtrArray *items = g_ptr_array_new ();

  for (gsize i = 0; i < count / cyt_field_types[type].width; i++)
    g_ptr_array_add (items, write_element (type, scalars, i));
  return cyt_value_new_list_take (items);
}
