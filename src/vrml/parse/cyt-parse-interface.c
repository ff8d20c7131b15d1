/* The node types that a file declares for itself: PROTO, EXTERNPROTO and each Script's own. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "vrml/parse/cyt-parser.h"

/* Fields are looked up one by one. */
#define MAX_FIELDS 2000

gboolean
cyt_word_to_access (CytWord word, CytAccess *access)
{
  if (cyt_word_is (word, "field"))
    *access = CYT_ACCESS_INIT;
  else if (cyt_word_is (word, "exposedField"))
    *access = CYT_ACCESS_EXPOSED;
  else if (cyt_word_is (word, "eventIn"))
    *access = CYT_ACCESS_IN;
  else if (cyt_word_is (word, "eventOut"))
    *access = CYT_ACCESS_OUT;
  else
    return FALSE;
  return TRUE;
}

/* Adds to @type every declaration within the brackets that come next. A node's size must be
 * known before its values are read, so this goes through the text once ahead of them. Faults
 * are left for that second reading to report. */
static void
collect_declarations (CytParser *self, CytNodeType *type)
{
  CytArena *arena = &self->document->arena;
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (CytField));
  CytLexer lexer = self->lexer;

  g_array_append_vals (fields, type->fields, type->n_fields);
  for (lexer.at++;;)
    {
      CytWord word = cyt_lexer_read_word (&lexer);
      CytField field = { .offset = type->size };

      if (word.length == 0 && !cyt_lexer_skip_item (&lexer))
        break;
      if (word.length == 0 || !cyt_word_to_access (word, &field.access)
          || !cyt_field_type_from_name (cyt_parser_spell (self, cyt_lexer_read_word (&lexer)),
                                        &field.type))
        continue;

      word = cyt_lexer_read_word (&lexer);

      g_autofree char *name = g_utf8_make_valid (word.text, word.length);

      field.name = cyt_arena_strndup (arena, name, strlen (name));
      g_array_append_val (fields, field);
      type->size += sizeof (CytDeclaredSlot);
    }

  CytField *kept = cyt_arena_alloc (arena, (fields->len + 1) * sizeof (CytField));

  for (guint i = 0; i < fields->len; i++)
    kept[i] = g_array_index (fields, CytField, i);
  type->fields = kept;
  type->n_fields = fields->len;
}

static gboolean
check_size (CytParser *self, const CytNodeType *type)
{
  return type->n_fields <= MAX_FIELDS
         || cyt_parser_fail (self, _ ("a PROTO or Script may have at most %d fields and events"),
                             MAX_FIELDS);
}

const CytNodeType *
cyt_parser_make_script_type (CytParser *self)
{
  CytNodeType *type = cyt_arena_new (&self->document->arena, CytNodeType);

  /* All of a Script's standard defaults are zero. */
  *type = *cyt_node_type_get (CYT_NODE_Script);
  type->defaults = NULL;
  collect_declarations (self, type);
  return check_size (self, type) ? type : NULL;
}

static gboolean
at_declaration_end (CytParser *self)
{
  CytLexer ahead = self->lexer;
  CytAccess access;

  return cyt_lexer_peek (&ahead) == ']'
         || cyt_word_to_access (cyt_lexer_read_word (&ahead), &access);
}

static gboolean
parse_declaration (CytParser *self, CytProto *proto, guint index)
{
  CytLexer start = self->lexer;
  CytFieldType type;
  CytAccess access;

  if (!cyt_word_to_access (cyt_lexer_read_word (&self->lexer), &access))
    {
      self->lexer = start;
      return cyt_parser_expected (self, _ ("field, exposedField, eventIn or eventOut"));
    }

  start = self->lexer;
  if (!cyt_field_type_from_name (cyt_parser_spell (self, cyt_lexer_read_word (&self->lexer)), &type)
      || index >= proto->type.n_fields || proto->type.fields[index].type != type)
    {
      self->lexer = start;
      return cyt_parser_expected (self, _ ("a field type such as SFFloat"));
    }

  /* Authors leave defaults out, and give them to events, and neither does harm. */
  cyt_lexer_read_word (&self->lexer);
  if (cyt_lexer_accept_word (&self->lexer, "IS"))
    {
      cyt_parser_warn (self, _ ("IS cannot be used in a PROTO’s interface; it is ignored"));
      cyt_lexer_read_word (&self->lexer);
    }
  return at_declaration_end (self)
         || cyt_parse_value (self, type,
                             cyt_node_slot (proto->initial, &proto->type.fields[index]));
}

static gboolean
parse_definition (CytParser *self, CytProto *proto)
{
  CytPlace place = self->lexer.last_word;
  if (cyt_lexer_peek (&self->lexer) != '[')
    return cyt_parser_expected (self, "“[”");

  collect_declarations (self, &proto->type);
  if (!check_size (self, &proto->type))
    return FALSE;
  proto->initial = cyt_parser_new_node (self, &proto->type, place);
  cyt_lexer_accept (&self->lexer, '[');
  for (guint index = 0; !cyt_lexer_accept (&self->lexer, ']'); index++)
    if (!parse_declaration (self, proto, index))
      return FALSE;

  if (proto->is_external)
    return cyt_parse_value (self, CYT_MFString, &proto->urls);
  if (!cyt_lexer_accept (&self->lexer, '{'))
    return cyt_parser_expected (self, "“{”");

  self->names->proto = proto;
  return cyt_parse_statements (self, '}', &proto->body.roots);
}

gboolean
cyt_parse_proto (CytParser *self, gboolean is_external)
{
  CytDocument *document = self->document;
  CytWord name = cyt_lexer_read_word (&self->lexer);

  if (name.length == 0)
    return cyt_parser_expected (self, _ ("a name"));
  if (self->depth >= CYT_VRML_MAX_DEPTH)
    return cyt_parser_fail (self, _ ("nodes are nested more than %d deep"), CYT_VRML_MAX_DEPTH);

  CytProto *proto = cyt_arena_new (&document->arena, CytProto);
  g_autoptr (GHashTable) nodes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) types = g_hash_table_new (g_str_hash, g_str_equal);
  CytNamespace names = {
    .scope = &proto->body, .nodes = nodes, .types = types, .outer = self->names
  };

  proto->type = (CytNodeType){ .name = cyt_arena_strndup (&document->arena, name.text, name.length),
                               .kind = CYT_NODE_Instance,
                               .size = sizeof (CytInstanceNode),
                               .proto = proto };
  proto->document = document;

  proto->is_external = is_external;
  g_ptr_array_add (document->all_protos, proto);

  self->names = &names;
  self->depth++;
  parse_definition (self, proto);
  self->depth--;
  self->names = names.outer;

  /* It is named only now, so that it cannot contain itself. */
  g_hash_table_insert (self->names->types, (char *) proto->type.name, proto);
  if (self->names->outer == NULL)
    g_ptr_array_add (document->protos, proto);
  if (is_external)
    g_ptr_array_add (document->externals, proto);
  return self->error == NULL;
}

/* An exposedField that is called set_name or name_changed is joined in that one direction. */
static CytAccess
access_as_named (const CytField *field, CytWord name)
{
  if (cyt_word_is (name, field->name))
    return field->access;
  return (gsize) name.length == strlen ("set_") + strlen (field->name) ? CYT_ACCESS_IN
                                                                       : CYT_ACCESS_OUT;
}

gboolean
cyt_parse_binding (CytParser *self, CytNode *node, const CytField *field, CytWord name)
{
  const CytProto *proto = self->names->proto;
  CytWord outer_name = cyt_lexer_read_word (&self->lexer);
  CytAccess access = access_as_named (field, name);
  const CytField *outer = NULL;

  if (outer_name.length == 0)
    return cyt_parser_expected (self, _ ("a name after IS"));

  for (CytAccess way = CYT_ACCESS_INIT; proto != NULL && outer == NULL && way <= CYT_ACCESS_OUT;
       way <<= 1)
    if (access & way)
      outer = cyt_node_type_find_field (&proto->type, outer_name.text, outer_name.length, way);

  if (outer == NULL || outer->type != field->type)
    {
      cyt_parser_warn (self, _ ("“%s” matches no %s of an enclosing PROTO; the IS is ignored"),
                       cyt_parser_spell (self, outer_name), cyt_field_types[field->type].name);
      return TRUE;
    }

  CytBinding *binding = cyt_arena_new (&self->document->arena, CytBinding);

  *binding =
    (CytBinding){ field, outer, access & access_as_named (outer, outer_name), node->bindings };
  node->bindings = binding;
  return TRUE;
}
