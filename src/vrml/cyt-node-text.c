#include "vrml/cyt-node-text.h"

#include <string.h>

#include "vrml/cyt-document.h"

#define MAX_LENGTH ((gsize) 4 * 1024 * 1024)

typedef struct
{
  GString *text;
  GHashTable *written;
  GHashTable *names; /* a number for each node that occurs twice */
  guint depth;
  gboolean is_too_much;
} Writer;

static void write_node (Writer *self, const CytNode *node);

static void
write_string (Writer *self, const char *string)
{
  g_string_append_c (self->text, '"');
  for (const char *at = string ?: ""; *at != '\0'; at++)
    {
      if (*at == '"' || *at == '\\')
        g_string_append_c (self->text, '\\');
      g_string_append_c (self->text, *at);
    }
  g_string_append_c (self->text, '"');
}

/* With few digits, where those read back as the same number. */
static void
write_number (Writer *self, CytScalar scalar, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double read = g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%g", number), NULL);

  if (scalar != CYT_SCALAR_FLOAT)
    g_ascii_dtostr (digits, sizeof digits, number);
  else if ((float) read != number)
    g_ascii_formatd (digits, sizeof digits, "%.9g", number);
  g_string_append (self->text, digits);
}

static void
write_value (Writer *self, CytFieldType type, gconstpointer value)
{
  const CytFieldTypeInfo *info = &cyt_field_types[type];
  gboolean is_list = info->is_array && type != CYT_SFImage;
  gsize count;
  gconstpointer scalars = cyt_field_get_scalars (type, value, &count);

  g_string_append (self->text, is_list ? " [" : "");
  for (gsize i = 0; i < count && !self->is_too_much; i++)
    {
      g_string_append (self->text, i > 0 && info->width > 1 && i % info->width == 0 ? ", " : " ");
      if (info->scalar == CYT_SCALAR_NODE)
        write_node (self, ((const CytNode *const *) scalars)[i]);
      else if (info->scalar == CYT_SCALAR_STRING)
        write_string (self, ((const char *const *) scalars)[i]);
      else if (info->scalar == CYT_SCALAR_BOOL)
        g_string_append (self->text, ((const gboolean *) scalars)[i] ? "TRUE" : "FALSE");
      else
        write_number (self, info->scalar, cyt_scalar_get_number (info->scalar, scalars, i));
      self->is_too_much |= self->text->len > MAX_LENGTH;
    }
  g_string_append (self->text, is_list ? " ]" : "");
}

static gboolean
is_default (const CytNode *node, const CytField *field)
{
  const CytFieldTypeInfo *info = &cyt_field_types[field->type];
  const CytNode *defaults = node->type->proto != NULL
                              ? node->type->proto->initial
                              : cyt_node_type_get (node->type->kind)->defaults;
  gsize count, default_count;
  gconstpointer scalars = cyt_field_get_scalars (field->type, cyt_node_slot (node, field), &count);
  gconstpointer default_scalars =
    cyt_field_get_scalars (field->type, cyt_node_slot (defaults, field), &default_count);

  return count == default_count
         && (count == 0
             || memcmp (scalars, default_scalars, count / info->width * info->element_size) == 0);
}

static void
write_field (Writer *self, const CytNode *node, const CytField *field)
{
  static const char *const keywords[] = { [CYT_ACCESS_INIT] = "field",
                                          [CYT_ACCESS_IN] = "eventIn",
                                          [CYT_ACCESS_OUT] = "eventOut",
                                          [CYT_ACCESS_EXPOSED] = "exposedField" };
  gboolean is_declared =
    node->type->kind == CYT_NODE_Script && field->offset >= sizeof (CytScriptNode);

  if (is_declared)
    g_string_append_printf (self->text, " %s %s %s", keywords[field->access],
                            cyt_field_types[field->type].name, field->name);
  if (!(field->access & CYT_ACCESS_INIT) || (!is_declared && is_default (node, field)))
    return;
  if (!is_declared)
    g_string_append_printf (self->text, " %s", field->name);
  write_value (self, field->type, cyt_node_slot (node, field));
}

static void
write_node (Writer *self, const CytNode *node)
{
  if (node == NULL)
    {
      g_string_append (self->text, "NULL");
      return;
    }

  guint name = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, node));

  if (!g_hash_table_add (self->written, (gpointer) node))
    {
      name = name ?: g_hash_table_size (self->names) + 1;
      g_hash_table_insert (self->names, (gpointer) node, GUINT_TO_POINTER (name));
      g_string_append_printf (self->text, "USE _%u", name);
      return;
    }

  if (name != 0)
    g_string_append_printf (self->text, "DEF _%u ", name);
  g_string_append_printf (self->text, "%s {", node->type->name);
  self->is_too_much |= ++self->depth > CYT_VRML_MAX_DEPTH;
  for (guint i = 0; i < node->type->n_fields && !self->is_too_much; i++)
    write_field (self, node, &node->type->fields[i]);
  self->depth--;
  g_string_append (self->text, " }");
}

char *
cyt_node_to_string (const CytNode *self)
{
  g_autoptr (GHashTable) written = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  Writer writer = { g_string_new (NULL), written, names };

  write_node (&writer, self);

  /* Only now is it known which nodes need a DEF. */
  if (g_hash_table_size (names) > 0)
    {
      g_hash_table_remove_all (written);
      g_string_truncate (writer.text, 0);
      write_node (&writer, self);
    }
  if (writer.is_too_much)
    g_string_printf (writer.text, "%s { }", self->type->name);
  return g_string_free (writer.text, FALSE);
}
