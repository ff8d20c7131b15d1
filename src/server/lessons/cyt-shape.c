#include "config.h"

#include "server/lessons/cyt-shape.h"

#include <glib/gi18n.h>

#include "server/objects/cyt-object.h"
#include "wire/cyt-json-file.h"

#define MAX_COUNT 100000
#define MAX_DATA_DEPTH 6

/* Each struct is preceded by what it needs to free itself. */
typedef struct
{
  const CytShape *shape;
  const CytMember *further;
} Header;

static gpointer read_record (const CytShape *shape, JsonNode *node, GError **error);

static gboolean
holds (JsonNode *node, GType type)
{
  return JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == type;
}

static gboolean
holds_number (JsonNode *node)
{
  return holds (node, G_TYPE_INT64) || holds (node, G_TYPE_DOUBLE);
}

/* Names are compared, so those that look alike must be alike. */
static char *
tidy_text (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_strstrip (g_utf8_normalize (valid, -1, G_NORMALIZE_NFC));
}

static char *
read_text (JsonNode *node, GError **error)
{
  g_autofree char *text =
    holds (node, G_TYPE_STRING) ? tidy_text (json_node_get_string (node)) : NULL;

  if (text != NULL && text[0] != '\0')
    return g_steal_pointer (&text);
  cyt_refuse (error, _ ("expected some text in double quotes"));
  return NULL;
}

static CytValue *
read_data (JsonNode *node, CytMemberKind kind, guint depth, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);
  gboolean is_object = JSON_NODE_HOLDS_OBJECT (node);

  if (depth > 0 && kind == CYT_MEMBER_WORDS)
    {
      g_autofree char *text = read_text (node, error);

      return text != NULL ? cyt_value_new_string (text) : NULL;
    }
  if (depth > 0 && holds_number (node))
    return cyt_value_new_float (json_node_get_double (node));
  if (depth > 0 ? depth > MAX_DATA_DEPTH || !(is_object || JSON_NODE_HOLDS_ARRAY (node))
      : kind == CYT_MEMBER_SERIES ? !JSON_NODE_HOLDS_ARRAY (node)
                                  : !is_object)
    {
      cyt_refuse (error, depth > 0                   ? _ ("expected a number")
                         : kind == CYT_MEMBER_SERIES ? _ ("expected a list in [ ]")
                                                     : _ ("expected an object in { }"));
      return NULL;
    }

  g_autoptr (GList) parts = is_object ? json_object_get_members (json_node_get_object (node))
                                      : json_array_get_elements (json_node_get_array (node));

  for (const GList *part = parts; part != NULL; part = part->next)
    {
      g_autofree char *name = is_object ? tidy_text (part->data) : NULL;
      CytValue *item = read_data (
        is_object ? json_object_get_member (json_node_get_object (node), part->data) : part->data,
        kind, depth + 1, error);

      if (item == NULL && is_object)
        g_prefix_error (error, "%s: ", name);
      if (item == NULL)
        return NULL;
      g_ptr_array_add (items, is_object ? cyt_value_pack ("sV", name, item) : item);
    }
  g_ptr_array_set_free_func (items, NULL);
  return cyt_value_new_list_take (g_steal_pointer (&items));
}

static gboolean
read_list (const CytMember *member, JsonNode *node, GPtrArray *list, GError **error)
{
  if (!JSON_NODE_HOLDS_ARRAY (node))
    return cyt_refuse (error, _ ("expected a list in [ ]"));

  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    {
      JsonNode *element = json_array_get_element (json_node_get_array (node), i);
      gpointer item = member->kind == CYT_MEMBER_TEXTS
                        ? read_text (element, error)
                        : read_record (member->shape, element, error);

      if (item == NULL)
        {
          g_prefix_error (error, _ ("item %u: "), i + 1);
          return FALSE;
        }
      g_ptr_array_add (list, item);
    }
  return list->len > 0 || !member->is_required || cyt_refuse (error, _ ("the list is empty"));
}

static gboolean
read_member (const CytMember *member, JsonNode *node, gpointer place, GError **error)
{
  double number = holds_number (node) ? json_node_get_double (node) : -1;

  switch (member->kind)
    {
    case CYT_MEMBER_TEXT:
      return (*(char **) place = read_text (node, error)) != NULL;
    case CYT_MEMBER_COUNT:
      if (number < 0 || number > MAX_COUNT || number != (guint) number)
        return cyt_refuse (error, _ ("expected a whole number from 0 to %d, without quotes"),
                           MAX_COUNT);
      *(guint *) place = number;
      return TRUE;
    case CYT_MEMBER_NUMBER:
      *(double *) place = number;
      return holds_number (node) || cyt_refuse (error, _ ("expected a number"));
    case CYT_MEMBER_FLAG:
      if (!holds (node, G_TYPE_BOOLEAN))
        return cyt_refuse (error, _ ("expected true or false, without quotes"));
      *(gboolean *) place = json_node_get_boolean (node);
      return TRUE;
    case CYT_MEMBER_TEXTS:
    case CYT_MEMBER_RECORDS:
      return read_list (member, node, *(GPtrArray **) place, error);
    default:
      return (*(CytValue **) place = read_data (node, member->kind, 0, error)) != NULL;
    }
}

static gboolean
is_list (const CytMember *member)
{
  return member->kind == CYT_MEMBER_TEXTS || member->kind == CYT_MEMBER_RECORDS;
}

static gboolean
read_members (const CytMember *members, JsonObject *object, gpointer record, GError **error)
{
  for (const CytMember *member = members; member != NULL && member->name != NULL; member++)
    {
      JsonNode *node = json_object_get_member (object, member->name);
      gpointer place = G_STRUCT_MEMBER_P (record, member->offset);

      if (is_list (member))
        *(GPtrArray **) place = g_ptr_array_new_with_free_func (
          member->kind == CYT_MEMBER_TEXTS ? g_free : cyt_shape_free);
      if (node == NULL && member->is_required)
        return cyt_refuse (error, _ ("“%s” is missing"), member->name);
      if (node != NULL && !read_member (member, node, place, error))
        {
          g_prefix_error (error, "%s: ", member->name);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
check_word (const char *word, GStrvBuilder *choices, GError **error)
{
  g_auto (GStrv) known = g_strv_builder_end (choices);
  g_autofree char *list = g_strjoinv (", ", known);
  gboolean is_known = g_strv_contains ((const char *const *) known, word);

  g_strv_builder_addv (choices, (const char **) known);
  return is_known || cyt_refuse (error, _ ("“%s” is not one of %s"), word, list);
}

/* A misspelt member would otherwise be ignored without a word. */
static gboolean
check_names (const Header *header, JsonObject *object, GError **error)
{
  const CytMember *const lists[] = { header->shape->members, header->further };
  g_autoptr (GList) names = json_object_get_members (object);
  g_autoptr (GStrvBuilder) known = g_strv_builder_new ();

  if (header->further != NULL)
    g_strv_builder_add (known, "kind");
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const CytMember *member = lists[i]; member != NULL && member->name != NULL; member++)
      g_strv_builder_add (known, member->name);

  for (const GList *name = names; name != NULL; name = name->next)
    if (!check_word (name->data, known, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_kind (Header *header, JsonObject *object, int *kind, GError **error)
{
  JsonNode *node = json_object_get_member (object, "kind");
  g_autofree char *name = node != NULL ? read_text (node, NULL) : NULL;
  g_autoptr (GStrvBuilder) known = g_strv_builder_new ();

  if (name == NULL)
    return cyt_refuse (error, _ ("“%s” is missing"), "kind");
  for (int i = 0; header->shape->kinds[i].name != NULL; i++)
    {
      g_strv_builder_add (known, header->shape->kinds[i].name);
      if (g_str_equal (name, header->shape->kinds[i].name))
        header->further = header->shape->kinds[ *kind = i].members;
    }
  return check_word (name, known, error);
}

static gpointer
read_record (const CytShape *shape, JsonNode *node, GError **error)
{
  if (!JSON_NODE_HOLDS_OBJECT (node))
    {
      cyt_refuse (error, _ ("expected an object in { }"));
      return NULL;
    }

  JsonObject *object = json_node_get_object (node);
  Header *header = g_malloc0 (sizeof (Header) + shape->size);
  gpointer record = header + 1;

  header->shape = shape;
  if ((shape->kinds == NULL || read_kind (header, object, record, error))
      && check_names (header, object, error) && read_members (shape->members, object, record, error)
      && read_members (header->further, object, record, error))
    return record;
  cyt_shape_free (record);
  return NULL;
}

static void
free_members (const CytMember *members, gpointer record)
{
  for (const CytMember *member = members; member != NULL && member->name != NULL; member++)
    {
      gpointer place = G_STRUCT_MEMBER_P (record, member->offset);

      if (member->kind == CYT_MEMBER_TEXT)
        g_free (*(char **) place);
      else if (is_list (member))
        g_clear_pointer ((GPtrArray **) place, g_ptr_array_unref);
      else if (member->kind >= CYT_MEMBER_WORDS)
        g_clear_pointer ((CytValue **) place, cyt_value_unref);
    }
}

void
cyt_shape_free (gpointer record)
{
  Header *header = (Header *) record - 1;

  free_members (header->shape->members, record);
  free_members (header->further, record);
  g_free (header);
}

static JsonParser *
parse (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = cyt_json_file_parse (path, error);

  if (parser == NULL || json_parser_get_root (parser) != NULL)
    return g_steal_pointer (&parser);
  cyt_refuse (error, "%s: %s", path, _ ("the file is empty"));
  return NULL;
}

CytValue *
cyt_shape_read_data (const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = parse (path, error);
  CytValue *data =
    parser != NULL ? read_data (json_parser_get_root (parser), CYT_MEMBER_DATA, 0, error) : NULL;

  if (parser != NULL && data == NULL)
    g_prefix_error (error, "%s: ", path);
  return data;
}

gpointer
cyt_shape_read (const CytShape *shape, const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = parse (path, error);
  gpointer record =
    parser != NULL ? read_record (shape, json_parser_get_root (parser), error) : NULL;

  if (parser != NULL && record == NULL)
    g_prefix_error (error, "%s: ", path);
  return record;
}
