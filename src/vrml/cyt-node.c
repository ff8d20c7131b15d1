#include "vrml/cyt-node.h"

#include <string.h>

#include "vrml/parse/cyt-lexer.h"

/* clang-format off */
static void
describe_types (CytNodeType *types)
{
#define NODE(Name, trait_name) \
  { \
    typedef Cyt##Name##Node Self; \
    CytNodeType *type = &types[CYT_NODE_##Name]; \
    *type = (CytNodeType){ #Name, CYT_NODE_##Name, CYT_TRAIT_##trait_name, sizeof (Self) }; \
    static const CytField fields[] = {
#define END(Name) \
    }; \
    type->fields = fields; \
    type->n_fields = G_N_ELEMENTS (fields); \
  }
#define ROW(text, type, name, access, initial) \
  { text, CYT_##type, CYT_ACCESS_##access, G_STRUCT_OFFSET (Self, name), initial },
#define FIELD(type, name, initial) ROW (#name, type, name, INIT, initial)
#define EXPOSED(type, name, initial) ROW (#name, type, name, EXPOSED, initial)
#define IN(type, name) ROW (#name, type, name, IN, "")
#define OUT(type, name) ROW (#name, type, name, OUT, "")
#define SETTER(type, name) ROW ("set_" #name, type, name, IN, "")
#define STATE(declaration)
#include "vrml/cyt-nodes.def"
}
/* clang-format on */

static CytNode *
read_defaults (const CytNodeType *type)
{
  CytNode *node = g_malloc0 (type->size);

  node->type = type;
  for (const CytField *field = type->fields; field < type->fields + type->n_fields; field++)
    if (field->default_text[0] != '\0')
      {
        CytLexer lexer;

        cyt_lexer_init (&lexer, field->default_text, NULL);
        if (!cyt_lexer_read_value (&lexer, field->type, cyt_node_slot (node, field)))
          g_error ("%s.%s has a bad default", type->name, field->name);
      }
  return node;
}

const CytNodeType *
cyt_node_type_get (CytNodeKind kind)
{
  static CytNodeType types[CYT_NODE_Instance];
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      describe_types (types);
      for (guint i = 0; i < G_N_ELEMENTS (types); i++)
        types[i].defaults = read_defaults (&types[i]);
      g_once_init_leave (&ready, TRUE);
    }
  return &types[kind];
}

static gboolean
is_named (const char *known, const char *name, gsize length)
{
  return known[0] == name[0] && strncmp (known, name, length) == 0 && known[length] == '\0';
}

const CytNodeType *
cyt_node_type_find (const char *name, gsize length)
{
  const CytNodeType *types = cyt_node_type_get (0);

  for (guint i = 0; i < CYT_NODE_Instance; i++)
    if (is_named (types[i].name, name, length))
      return &types[i];
  return NULL;
}

static const CytField *
find_exactly (const CytNodeType *self, const char *name, gsize length, CytAccess access)
{
  for (const CytField *field = self->fields; field < self->fields + self->n_fields; field++)
    if ((field->access & access) == access && is_named (field->name, name, length))
      return field;
  return NULL;
}

const CytField *
cyt_node_type_find_field (const CytNodeType *self, const char *name, gsize length, CytAccess access)
{
  static const gsize prefix = sizeof "set_" - 1, suffix = sizeof "_changed" - 1;
  const CytField *field = find_exactly (self, name, length, access);

  if (field != NULL)
    return field;
  if (access == CYT_ACCESS_IN && length > prefix && memcmp (name, "set_", prefix) == 0)
    return find_exactly (self, name + prefix, length - prefix, CYT_ACCESS_EXPOSED);
  if (access == CYT_ACCESS_OUT && length > suffix
      && memcmp (name + length - suffix, "_changed", suffix) == 0)
    return find_exactly (self, name, length - suffix, CYT_ACCESS_EXPOSED);
  return NULL;
}

const CytField *
cyt_node_type_find_event (const CytNodeType *self, const char *name, gsize length, CytAccess access)
{
  const CytField *field = cyt_node_type_find_field (self, name, length, access);
  g_autofree char *affixed =
    field == NULL
      ? g_strdup_printf (access == CYT_ACCESS_IN ? "set_%.*s" : "%.*s_changed", (int) length, name)
      : NULL;

  return field ?: cyt_node_type_find_field (self, affixed, strlen (affixed), access);
}

void
cyt_node_init (CytNode *self, const CytNodeType *type)
{
  self->type = type;
  if (type->defaults == NULL)
    return;

  for (const CytField *field = type->fields; field < type->fields + type->n_fields; field++)
    if (field->access & CYT_ACCESS_INIT)
      cyt_field_copy (field->type, cyt_node_slot (self, field),
                      cyt_node_slot (type->defaults, field));
}

void
cyt_node_clear_fields (CytNode *self)
{
  const CytNodeType *type = self->type;

  for (const CytField *field = type->fields; field < type->fields + type->n_fields; field++)
    cyt_field_clear (field->type, cyt_node_slot (self, field));
}

const CytNode *
cyt_node_resolve_or_default (const CytNode *self, CytNodeKind kind)
{
  return cyt_node_resolve_as (self, kind) ?: cyt_node_type_get (kind)->defaults;
}
