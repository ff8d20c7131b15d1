#include "server/objects/cyt-types.h"

#include <float.h>
#include <math.h>

typedef struct
{
  const char *name; /* after SF or MF */
  CytValueKind scalar;
  guint width;
  double limit;
  const char *example, *list_example;
} Element;

#define EXAMPLES(json) json, "[" json "]"

static const Element *
find_element (const char *type)
{
  static const Element elements[] = {
    { "Bool", CYT_VALUE_INT, 1, DBL_MAX, EXAMPLES ("true") },
    { "Int32", CYT_VALUE_INT, 1, G_MAXUINT32, EXAMPLES ("3") },
    { "Image", CYT_VALUE_INT, 1, G_MAXUINT32, EXAMPLES ("[1, 1, 1, 255]") },
    { "Float", CYT_VALUE_FLOAT, 1, FLT_MAX, EXAMPLES ("0.5") },
    { "Time", CYT_VALUE_FLOAT, 1, DBL_MAX, EXAMPLES ("0.5") },
    { "Vec2f", CYT_VALUE_FLOAT, 2, FLT_MAX, EXAMPLES ("[0, 1]") },
    { "Vec3f", CYT_VALUE_FLOAT, 3, FLT_MAX, EXAMPLES ("[0, 1, 0]") },
    { "Color", CYT_VALUE_FLOAT, 3, FLT_MAX, EXAMPLES ("[1, 0.5, 0]") },
    { "Rotation", CYT_VALUE_FLOAT, 4, FLT_MAX, EXAMPLES ("[0, 1, 0, 1.57]") },
    { "String", CYT_VALUE_STRING, 1, 0, EXAMPLES ("\"text\"") },
  };

  if (!g_str_has_prefix (type, "SF")
      && (!g_str_has_prefix (type, "MF") || g_str_equal (type, "MFBool")
          || g_str_equal (type, "MFImage")))
    return NULL;

  for (guint i = 0; i < G_N_ELEMENTS (elements); i++)
    if (g_str_equal (type + 2, elements[i].name))
      return &elements[i];
  return NULL;
}

gboolean
cyt_type_is_known (const char *type)
{
  return find_element (type) != NULL;
}

const char *
cyt_type_get_example (const char *type)
{
  const Element *element = find_element (type);

  return element == NULL ? "" : type[0] == 'S' ? element->example : element->list_example;
}

static gboolean
is_scalar (const Element *element, const CytValue *value)
{
  return (element->scalar == CYT_VALUE_FLOAT ? cyt_value_is_number (value)
                                             : cyt_value_is (value, element->scalar))
         && fabs (cyt_value_get_float (value)) <= element->limit;
}

static gboolean
is_element (const Element *element, const CytValue *value)
{
  gboolean fits = cyt_value_get_length (value) == element->width;

  if (element->width == 1)
    return is_scalar (element, value);
  for (guint i = 0; fits && i < element->width; i++)
    fits = is_scalar (element, cyt_value_get_item (value, i));
  return fits;
}

static gboolean
has_image_header (const CytValue *value)
{
  gint64 width, height, components;

  return cyt_value_unpack (value, "xxx", &width, &height, &components) && width >= 0 && height >= 0
         && components >= 0 && components <= 4
         && (double) width * height + 3 == cyt_value_get_length (value);
}

gboolean
cyt_type_admits (const char *type, const CytValue *value)
{
  const Element *element = find_element (type);
  gboolean is_image = g_str_equal (type, "SFImage");
  gboolean fits = is_image ? has_image_header (value) : cyt_value_is (value, CYT_VALUE_LIST);

  if (element == NULL)
    return FALSE;
  if (type[0] == 'S' && !is_image)
    return is_element (element, value);

  for (guint i = 0; fits && i < cyt_value_get_length (value); i++)
    fits = is_element (element, cyt_value_get_item (value, i));
  return fits;
}
