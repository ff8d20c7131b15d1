#include "config.h"

#include "server/behaviours/cyt-script-values.h"

#include <glib/gi18n.h>
#include <math.h>

#include "script/cyt-script.h"
#include "server/objects/cyt-object.h"

/* Both leave room within the wire's limits for what a directive adds. */
#define MAX_DEPTH 24
#define MAX_KILOBYTES 256

GVariant *
cyt_value_to_script (const CytValue *value)
{
  GVariantBuilder items;

  if (cyt_value_is_number (value))
    return g_variant_new_double (cyt_value_get_float (value));
  if (cyt_value_is (value, CYT_VALUE_STRING))
    return g_variant_new_string (cyt_value_get_string (value));

  g_variant_builder_init (&items, G_VARIANT_TYPE ("av"));
  if (cyt_value_is (value, CYT_VALUE_OBJECT))
    {
      g_variant_builder_add (&items, "v", g_variant_new ("()"));
      g_variant_builder_add (&items, "v", g_variant_new_double (cyt_value_get_object (value)));
    }
  for (guint i = 0; i < cyt_value_get_length (value); i++)
    g_variant_builder_add (&items, "v", cyt_value_to_script (cyt_value_get_item (value, i)));
  return g_variant_builder_end (&items);
}

static CytValue *
convert_number (double number, GError **error)
{
  if (!isfinite (number))
    {
      cyt_refuse (error, _ ("a value cannot be NaN or infinite"));
      return NULL;
    }
  return number == trunc (number) && fabs (number) <= 0x1p53 ? cyt_value_new_int ((gint64) number)
                                                             : cyt_value_new_float (number);
}

static CytValue *convert (GVariant *variant, guint depth, GError **error);

static CytValue *
convert_array (GVariant *array, guint depth, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);
  gboolean is_object = FALSE;

  for (gsize i = 0; i < cyt_script_array_length (array); i++)
    {
      g_autoptr (GVariant) item = cyt_script_array_get (array, i);
      CytValue *value = convert (item, depth + 1, error);

      if (value == NULL)
        return NULL;
      g_ptr_array_add (items, value);
      is_object |= i == 0 && g_variant_is_of_type (item, G_VARIANT_TYPE_UNIT);
    }
  return is_object && items->len == 2 ? cyt_value_new_object (cyt_value_get_int (items->pdata[1]))
                                      : cyt_value_new_list_take (g_steal_pointer (&items));
}

static CytValue *
convert (GVariant *variant, guint depth, GError **error)
{
  if (depth > MAX_DEPTH)
    {
      cyt_refuse (error, _ ("lists are nested too deeply"));
      return NULL;
    }

  switch (g_variant_classify (variant))
    {
    case G_VARIANT_CLASS_BOOLEAN:
      return cyt_value_new_int (g_variant_get_boolean (variant));
    case G_VARIANT_CLASS_DOUBLE:
      return convert_number (g_variant_get_double (variant), error);
    case G_VARIANT_CLASS_STRING:
      return cyt_value_new_string (g_variant_get_string (variant, NULL));
    case G_VARIANT_CLASS_ARRAY:
      return convert_array (variant, depth, error);
    default:
      return cyt_value_new_object (CYT_NOTHING);
    }
}

CytValue *
cyt_value_from_script (GVariant *variant, GError **error)
{
  if (g_variant_get_size (variant) <= (gsize) MAX_KILOBYTES * 1000)
    return convert (variant, 0, error);

  cyt_refuse (error, _ ("a value can take at most %d kB"), MAX_KILOBYTES);
  return NULL;
}
