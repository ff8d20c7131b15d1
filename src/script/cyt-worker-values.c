#include "script/cyt-worker.h"

#define MAX_DEPTH 32
#define HIGH_SURROGATES 0xD800
#define LOW_SURROGATES 0xDC00
#define IS_SURROGATE(unit, range) (((unit) & ~0x3FFU) == (range))

/* Duktape's strings are UTF-16 units, each encoded as UTF-8 would encode a character. */
static void
push_string (duk_context *context, const char *text)
{
  if (g_str_is_ascii (text))
    {
      duk_push_string (context, text);
      return;
    }

  g_autofree gunichar2 *units = g_utf8_to_utf16 (text, -1, NULL, NULL, NULL);
  g_autoptr (GString) encoded = g_string_new (NULL);

  for (const gunichar2 *unit = units; *unit != 0; unit++)
    g_string_append_unichar (encoded, *unit);
  duk_push_string (context, encoded->str);
}

static GVariant *
get_string (duk_context *context, duk_idx_t index)
{
  gsize size;
  const char *text = duk_safe_to_lstring (context, index, &size);

  if (g_utf8_validate_len (text, size, NULL))
    return g_variant_new_string (text);

  gsize length = duk_get_length (context, index);
  GString *decoded = g_string_sized_new (size);

  for (gsize i = 0; i < length; i++)
    {
      gunichar unit = duk_char_code_at (context, index, (duk_size_t) i);
      gunichar next = duk_char_code_at (context, index, (duk_size_t) i + 1);

      if (IS_SURROGATE (unit, HIGH_SURROGATES) && IS_SURROGATE (next, LOW_SURROGATES))
        {
          unit = 0x10000 + ((unit - HIGH_SURROGATES) << 10) + (next - LOW_SURROGATES);
          i++;
        }
      /* slice() can leave half a pair, which must cost only itself. */
      g_string_append_unichar (decoded, unit != 0 && g_unichar_validate (unit) ? unit : 0xFFFD);
    }
  return g_variant_new_take_string (g_string_free (decoded, FALSE));
}

static void
push_array (duk_context *context, GVariant *array)
{
  gsize length = g_variant_n_children (array);
  const double *numbers = g_variant_is_of_type (array, G_VARIANT_TYPE ("ad"))
                            ? g_variant_get_fixed_array (array, &length, sizeof (double))
                            : NULL;

  duk_push_array (context);
  for (gsize i = 0; i < length; i++)
    {
      if (numbers != NULL)
        duk_push_number (context, numbers[i]);
      else
        {
          g_autoptr (GVariant) item = g_variant_get_child_value (array, i);

          cyt_worker_push_value (context, item);
        }
      duk_put_prop_index (context, -2, i);
    }
}

void
cyt_worker_push_value (duk_context *context, GVariant *value)
{
  g_autoptr (GVariant) boxed = NULL;

  duk_require_stack (context, 2);
  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_BOOLEAN:
      duk_push_boolean (context, g_variant_get_boolean (value));
      break;
    case G_VARIANT_CLASS_DOUBLE:
      duk_push_number (context, g_variant_get_double (value));
      break;
    case G_VARIANT_CLASS_STRING:
      push_string (context, g_variant_get_string (value, NULL));
      break;
    case G_VARIANT_CLASS_ARRAY:
      push_array (context, value);
      break;
    case G_VARIANT_CLASS_VARIANT:
      boxed = g_variant_get_variant (value);
      cyt_worker_push_value (context, boxed);
      break;
    default:
      duk_push_null (context);
    }
}

/* Returns: (nullable): the array on top of the stack as "ad", if it holds only numbers */
static GVariant *
get_numbers (duk_context *context, gsize length)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (double));

  for (gsize i = 0; i < length; i++)
    {
      duk_get_prop_index (context, -1, i);

      gboolean is_number = duk_is_number (context, -1);
      double number = duk_get_number (context, -1);

      duk_pop (context);
      if (!is_number)
        return NULL;
      g_array_append_val (numbers, number);
    }
  return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, numbers->data, length, sizeof (double));
}

static GVariant *
get_top (duk_context *context, guint depth)
{
  if (duk_is_boolean (context, -1))
    return g_variant_new_boolean (duk_get_boolean (context, -1));
  if (duk_is_number (context, -1))
    return g_variant_new_double (duk_get_number (context, -1));
  if (duk_is_string (context, -1))
    return get_string (context, -1);
  if (!duk_is_array (context, -1) || depth > MAX_DEPTH)
    return g_variant_new ("()");

  duk_require_stack (context, 2);

  gsize length = duk_get_length (context, -1);
  GVariant *numbers = get_numbers (context, length);
  GVariantBuilder items;

  if (numbers != NULL)
    return numbers;

  g_variant_builder_init (&items, G_VARIANT_TYPE ("av"));
  for (gsize i = 0; i < length; i++)
    {
      duk_get_prop_index (context, -1, i);
      g_variant_builder_add (&items, "v", get_top (context, depth + 1));
      duk_pop (context);
    }
  return g_variant_builder_end (&items);
}

GVariant *
cyt_worker_get_value (duk_context *context, duk_idx_t index)
{
  duk_dup (context, index);

  GVariant *value = get_top (context, 0);

  duk_pop (context);
  return value;
}
