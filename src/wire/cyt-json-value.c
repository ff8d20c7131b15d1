#include "config.h"

#include "wire/cyt-json-value.h"

#include <glib/gi18n-lib.h>

#include "wire/cyt-json-text.h"
#include "wire/cyt-value-text.h"

#define LINE_WIDTH 80
/* Leaves room within the wire's limit for the lists that a representation adds. */
#define MAX_DEPTH 24

static CytValue *
convert (JsonNode *node, guint depth)
{
  GPtrArray *items = g_ptr_array_new ();

  if (JSON_NODE_HOLDS_ARRAY (node) && depth < MAX_DEPTH)
    for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
      g_ptr_array_add (items,
                       convert (json_array_get_element (json_node_get_array (node), i), depth + 1));

  if (JSON_NODE_HOLDS_OBJECT (node) && depth < MAX_DEPTH)
    {
      g_autoptr (GList) names = json_object_get_members (json_node_get_object (node));

      for (const GList *name = names; name != NULL; name = name->next)
        g_ptr_array_add (
          items,
          cyt_value_pack (
            "sV", name->data,
            convert (json_object_get_member (json_node_get_object (node), name->data), depth + 2)));
    }

  g_autoptr (CytValue) list = cyt_value_new_list_take (items);
  GType type = JSON_NODE_HOLDS_VALUE (node) ? json_node_get_value_type (node) : G_TYPE_INVALID;

  if (type == G_TYPE_STRING)
    return cyt_value_new_string (json_node_get_string (node));
  if (type == G_TYPE_DOUBLE)
    return cyt_value_new_float (json_node_get_double (node));
  if (type != G_TYPE_INVALID)
    return cyt_value_new_int (json_node_get_int (node));
  return JSON_NODE_HOLDS_NULL (node) ? cyt_value_new_object (CYT_NOTHING) : g_steal_pointer (&list);
}

CytValue *
cyt_value_from_json (JsonNode *node)
{
  return convert (node, 0);
}

JsonNode *
cyt_value_to_json (const CytValue *value)
{
  JsonNode *node = json_node_alloc ();

  if (cyt_value_is (value, CYT_VALUE_INT))
    return json_node_init_int (node, cyt_value_get_int (value));
  if (cyt_value_is (value, CYT_VALUE_FLOAT))
    return json_node_init_double (node, cyt_value_get_float (value));
  if (cyt_value_is (value, CYT_VALUE_STRING))
    return json_node_init_string (node, cyt_value_get_string (value));
  if (!cyt_value_is (value, CYT_VALUE_LIST))
    return json_node_init_null (node);

  g_autoptr (JsonArray) items = json_array_new ();

  for (guint i = 0; i < cyt_value_get_length (value); i++)
    json_array_add_element (items, cyt_value_to_json (cyt_value_get_item (value, i)));
  return json_node_init_array (node, items);
}

/* Writing */

static void
write_scalar (JsonNode *node, GString *out)
{
  gboolean is_float =
    JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == G_TYPE_DOUBLE;
  g_autoptr (CytValue) number = is_float ? cyt_value_from_json (node) : NULL;
  g_autofree char *text = is_float ? cyt_value_to_text (number) : json_to_string (node, FALSE);

  g_string_append (out, text);
}

/* With an @indent below 0 it is all on one line. */
static void
write_node (JsonNode *node, int indent, GString *out)
{
  gboolean is_object = JSON_NODE_HOLDS_OBJECT (node);
  gsize start = out->len;

  if (!is_object && !JSON_NODE_HOLDS_ARRAY (node))
    {
      write_scalar (node, out);
      return;
    }
  if (indent >= 0)
    {
      write_node (node, -1, out);
      if (indent + out->len - start <= LINE_WIDTH)
        return;
      g_string_truncate (out, start);
    }

  g_autoptr (GList) items = is_object ? json_object_get_members (json_node_get_object (node))
                                      : json_array_get_elements (json_node_get_array (node));

  g_string_append_c (out, is_object ? '{' : '[');
  for (const GList *link = items; link != NULL; link = link->next)
    {
      g_autoptr (JsonNode) name =
        is_object ? json_node_init_string (json_node_alloc (), link->data) : NULL;

      if (link != items)
        g_string_append (out, indent >= 0 ? "," : ", ");
      if (indent >= 0)
        g_string_append_printf (out, "\n%*s", indent + 2, "");
      if (is_object)
        {
          write_scalar (name, out);
          g_string_append (out, ": ");
        }
      write_node (is_object ? json_object_get_member (json_node_get_object (node), link->data)
                            : link->data,
                  indent >= 0 ? indent + 2 : -1, out);
    }
  if (indent >= 0)
    g_string_append_printf (out, "\n%*s", indent, "");
  g_string_append_c (out, is_object ? '}' : ']');
}

void
cyt_json_write (JsonNode *node, GString *out)
{
  write_node (node, 0, out);
}

char *
cyt_value_to_json_text (const CytValue *value)
{
  g_autoptr (JsonNode) node = cyt_value_to_json (value);
  GString *out = g_string_new (NULL);

  write_node (node, -1, out);
  return g_string_free (out, FALSE);
}

CytValue *
cyt_value_from_json_text (const char *text, GError **error)
{
  /* Within brackets, so that anything after the value is a fault. */
  g_autofree char *list = g_strconcat ("[", text, "]", NULL);
  g_autofree char *prepared = cyt_json_prepare (list);
  g_autoptr (JsonNode) node = prepared != NULL ? json_from_string (prepared, NULL) : NULL;
  g_autoptr (CytValue) values = node != NULL ? cyt_value_from_json (node) : NULL;

  if (cyt_value_get_length (values) == 1)
    return cyt_value_ref (cyt_value_get_item (values, 0));
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       _ ("Write the value as in world.json, such as 0.5, \"text\" or [0, 1, 0]."));
  return NULL;
}
