#include "config.h"

#include "vrml/cyt-model.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "vrml/cyt-budget.h"
#include "vrml/cyt-uri.h"
#include "vrml/run/cyt-scene.h"

/* As many as a node has bits for. */
#define MAX_FILES 4096

/* The state of copying one document's templates. */
typedef struct
{
  CytModel *model;
  GHashTable *definitions; /* for each EXTERNPROTO met so far */
  guint depth;
  guint64 n_parts; /* groups and shapes, counted at each USE */
  gboolean too_large;
} Builder;

/* One scope being copied. */
typedef struct
{
  Builder *builder;
  CytNode **copies;  /* by template index, so that USE shares */
  CytNode *instance; /* whose body this is */
  guint file;
  guint *parts; /* how many each copy holds */
} Frame;

static CytNode *copy_node (Frame *frame, const CytNode *template);

CytDocument *
cyt_node_get_document (const CytNode *self)
{
  return self->model->files->pdata[self->file];
}

static char *
locate (const CytDocument *document, const CytNode *node, const char *cause)
{
  return cyt_uri_locate (document->uri, node->line, node->column, cause);
}

char *
cyt_node_locate (const CytNode *self, const char *cause)
{
  return locate (cyt_node_get_document (self), self, cause);
}

static CytRoute *
prepend_route (CytNode *from, const CytField *out, CytRouteKind kind)
{
  CytRoute *route = cyt_arena_new (&from->model->arena, CytRoute);

  *route = (CytRoute){ .next = from->routes, .out = out, .kind = kind };
  if (from->model->scene != NULL)
    cyt_scene_review_needs (from->model->scene);
  return from->routes = route;
}

CytRoute *
cyt_node_add_route (CytNode *from, const CytField *out, CytNode *to, const CytField *in)
{
  CytRoute *route = prepend_route (from, out, CYT_ROUTE_PLAIN);

  route->to = to;
  route->in = in;
  return route;
}

void
cyt_node_remove_route (CytNode *from, const CytField *out, const CytNode *to, const CytField *in)
{
  for (CytRoute **link = &from->routes; *link != NULL; link = &(*link)->next)
    if ((*link)->kind == CYT_ROUTE_PLAIN && (*link)->out == out && (*link)->to == to
        && (*link)->in == in)
      {
        *link = (*link)->next;
        return;
      }
}

void
cyt_node_listen (CytNode *self, const CytField *out, CytListenFunc listener, gpointer user_data)
{
  CytRoute *route = prepend_route (self, out, CYT_ROUTE_LISTENER);

  route->listener = listener;
  route->user_data = user_data;
}

void
cyt_node_unlisten (CytNode *self, gpointer user_data)
{
  for (CytRoute **link = &self->routes; *link != NULL;)
    if ((*link)->kind == CYT_ROUTE_LISTENER && (*link)->user_data == user_data)
      {
        /* An event may be on its way along it. */
        (*link)->listener = NULL;
        *link = (*link)->next;
      }
    else
      link = &(*link)->next;
}

void
cyt_node_add_user (CytNode *part, CytNode *user)
{
  CytNodeLink *link = cyt_arena_new (&part->model->arena, CytNodeLink);

  *link = (CytNodeLink){ user, part->users };
  part->users = link;
}

static CytNode *
allocate_node (CytModel *self, const CytNodeType *type, guint file, const CytNode *origin)
{
  CytNode *node = cyt_arena_alloc (&self->arena, type->size);

  node->type = type;
  node->model = self;
  node->file = file;
  node->line = origin->line;
  node->column = origin->column;
  g_ptr_array_add (self->nodes, node);
  return node;
}

CytNode *
cyt_model_new_node (CytModel *self, CytNodeKind kind, const CytNode *origin)
{
  CytNode *node = allocate_node (self, cyt_node_type_get (kind), origin->file, origin);

  cyt_node_init (node, node->type);
  return node;
}

static guint
add_file (CytModel *self, CytDocument *document)
{
  guint index;

  if (g_ptr_array_find (self->files, document, &index))
    return index;
  if (self->files->len == MAX_FILES)
    return 0;
  g_ptr_array_add (self->files, document);
  return self->files->len - 1;
}

static CytArray *
copy_nodes (Frame *frame, const CytArray *templates)
{
  if (templates == NULL)
    return NULL;

  CytArray *copies = cyt_array_new (CYT_MFNode, templates->length);

  for (guint i = 0; i < templates->length; i++)
    cyt_array_index (copies, CytNode *, i) =
      copy_node (frame, cyt_array_index (templates, CytNode *, i));
  return copies;
}

static void
copy_value (Frame *frame, CytFieldType type, gpointer to, gconstpointer from)
{
  if (type == CYT_SFNode)
    *(CytNode **) to = copy_node (frame, *(CytNode *const *) from);
  else if (type == CYT_MFNode)
    *(CytArray **) to = copy_nodes (frame, *(CytArray *const *) from);
  else
    cyt_field_copy (type, to, from);
}

/* An EXTERNPROTO's instance has the type of its definition, whose fields match only by name. */
static const CytField *
live_field (const CytNode *node, const CytNode *template, const CytField *field, CytAccess access)
{
  if (node->type == template->type)
    return field;

  const CytField *found =
    cyt_node_type_find_field (node->type, field->name, strlen (field->name), access);

  return found != NULL && found->type == field->type ? found : NULL;
}

static const CytBinding *
find_value_binding (const CytNode *template, const CytField *field)
{
  const CytBinding *binding = template->bindings;

  while (binding != NULL && (binding->inner != field || !(binding->access & CYT_ACCESS_INIT)))
    binding = binding->next;
  return binding;
}

static void
copy_fields (Frame *frame, CytNode *node, const CytNode *template)
{
  const CytNodeType *type = template->type;
  gboolean is_instance = type->kind == CYT_NODE_Instance;

  for (const CytField *field = type->fields; field < type->fields + type->n_fields; field++)
    {
      const CytField *live = field->access & CYT_ACCESS_INIT
                               ? live_field (node, template, field, CYT_ACCESS_INIT)
                               : NULL;
      const CytBinding *binding = find_value_binding (template, field);
      gconstpointer written = cyt_node_slot (template, field);

      if (live == NULL
          || (is_instance && binding == NULL && !((const CytDeclaredSlot *) written)->is_given))
        continue;

      gpointer slot = cyt_node_slot (node, live);

      if (is_instance)
        ((CytDeclaredSlot *) slot)->is_given = TRUE;
      if (binding != NULL)
        cyt_field_assign (field->type, slot, cyt_node_slot (frame->instance, binding->outer));
      else
        copy_value (frame, field->type, slot, written);

      if (field->type == CYT_SFNode && !is_instance && *(CytNode **) slot != NULL)
        cyt_node_add_user (*(CytNode **) slot, node);
    }
}

static void
join_bindings (Frame *frame, CytNode *node, const CytNode *template)
{
  for (const CytBinding *binding = template->bindings; binding != NULL; binding = binding->next)
    {
      const CytField *in = binding->access & CYT_ACCESS_IN
                             ? live_field (node, template, binding->inner, CYT_ACCESS_IN)
                             : NULL;
      const CytField *out = binding->access & CYT_ACCESS_OUT
                              ? live_field (node, template, binding->inner, CYT_ACCESS_OUT)
                              : NULL;
      CytRoute *inward =
        in != NULL ? cyt_node_add_route (frame->instance, binding->outer, node, in) : NULL;
      CytRoute *outward =
        out != NULL ? cyt_node_add_route (node, out, frame->instance, binding->outer) : NULL;

      if (inward != NULL)
        {
          inward->kind = CYT_ROUTE_INWARD;
          inward->twin = outward;
        }
      if (outward != NULL)
        {
          outward->kind = CYT_ROUTE_OUTWARD;
          outward->twin = inward;
        }
    }
}

static CytArray *
copy_scope (Frame *frame, const CytScope *scope)
{
  CytArray *roots = copy_nodes (frame, scope->roots);

  /* Last first, so that they fire in the order of the file. */
  for (const CytRouteStatement *route = scope->last_route; route != NULL; route = route->previous)
    {
      CytNode *from = frame->copies[route->from->index], *to = frame->copies[route->to->index];
      const CytField *out =
        from != NULL ? live_field (from, route->from, route->out, CYT_ACCESS_OUT) : NULL;
      const CytField *in = to != NULL ? live_field (to, route->to, route->in, CYT_ACCESS_IN) : NULL;

      if (out != NULL && in != NULL)
        cyt_node_add_route (from, out, to, in);
    }
  return roots;
}

static void
expand_instance (Builder *builder, CytNode *node)
{
  const CytProto *proto = node->type->proto;
  g_autofree CytNode **copies = g_new0 (CytNode *, proto->body.n_nodes);
  g_autofree guint *parts = g_new0 (guint, proto->body.n_nodes);
  Frame frame = { builder, copies, node, add_file (builder->model, proto->document), parts };

  for (const CytField *field = proto->type.fields;
       field < proto->type.fields + proto->type.n_fields; field++)
    {
      CytDeclaredSlot *slot = cyt_node_slot (node, field);

      if (!slot->is_given)
        copy_value (&frame, field->type, slot, cyt_node_slot (proto->initial, field));
    }

  ((CytInstanceNode *) node)->body = copy_scope (&frame, &proto->body);
  if (proto->body.roots != NULL && !builder->too_large)
    cyt_node_add_user (cyt_array_index (((CytInstanceNode *) node)->body, CytNode *, 0), node);
}

static void
check_interface (Builder *builder, const CytProto *external, const CytProto *definition)
{
  for (const CytField *field = external->type.fields;
       field < external->type.fields + external->type.n_fields; field++)
    {
      const CytField *defined =
        cyt_node_type_find_field (&definition->type, field->name, strlen (field->name),
                                  field->access != CYT_ACCESS_EXPOSED ? field->access : 0);

      if (defined != NULL && defined->type == field->type)
        continue;

      g_autofree char *cause =
        g_strdup_printf (_ ("the PROTO behind %s has no %s “%s”; it is ignored"),
                         external->type.name, cyt_field_types[field->type].name, field->name);

      g_ptr_array_add (builder->model->warnings,
                       locate (external->document, external->initial, cause));
    }
}

/* Without its definition, an EXTERNPROTO still takes routes, and does nothing. */
static const CytProto *
find_definition (Builder *builder, const CytProto *external)
{
  const CytProto *definition = g_hash_table_lookup (builder->definitions, external);
  GPtrArray *libraries = builder->model->libraries;
  const char *failure = NULL;

  if (definition != NULL)
    return definition;

  definition = cyt_library_resolve (libraries->pdata[libraries->len - 1], external, &failure)
                 ?: cyt_library_resolve (libraries->pdata[0], external, &failure);
  if (definition == NULL)
    {
      g_autofree char *cause =
        g_strdup_printf (_ ("EXTERNPROTO %s is left out: %s"), external->type.name,
                         failure ?: _ ("none of its URLs defines it"));

      g_ptr_array_add (builder->model->warnings,
                       locate (external->document, external->initial, cause));
      definition = external;
    }
  check_interface (builder, external, definition);
  g_hash_table_insert (builder->definitions, (gpointer) external, (gpointer) definition);
  return definition;
}

static gboolean
is_inert (const CytNodeType *type)
{
  return type->trait == CYT_TRAIT_GEOMETRY
         || (type->trait == CYT_TRAIT_PART && type->kind != CYT_NODE_ImageTexture
             && type->kind != CYT_NODE_MovieTexture)
         || type->kind == CYT_NODE_Shape || type->kind == CYT_NODE_Group
         || type->kind == CYT_NODE_Transform || type->kind == CYT_NODE_Switch
         || type->kind == CYT_NODE_Instance;
}

/* A plain Group, of a group's children or of a LOD's first level, and otherwise of nothing. It is
 * not among the frame's copies, so no route reaches it. */
static CytNode *
copy_stand_in (Frame *frame, const CytNode *template)
{
  const CytNodeType *type = template->type;
  const char *name = type->kind == CYT_NODE_LOD ? "level" : "children";
  const CytField *field = type->kind == CYT_NODE_LOD || type->trait == CYT_TRAIT_GROUP
                            ? cyt_node_type_find_field (type, name, strlen (name), CYT_ACCESS_INIT)
                            : NULL;
  CytGroupNode *group = (CytGroupNode *) allocate_node (
    frame->builder->model, cyt_node_type_get (CYT_NODE_Group), frame->file, template);

  cyt_node_init (&group->node, group->node.type);
  if (field == NULL)
    return &group->node;

  const CytBinding *binding = find_value_binding (template, field);

  frame->builder->depth++;
  g_autoptr (CytArray) held =
    binding != NULL ? cyt_array_ref (*(CytArray **) cyt_node_slot (frame->instance, binding->outer))
                    : copy_nodes (frame, *(CytArray **) cyt_node_slot (template, field));
  frame->builder->depth--;

  group->children = cyt_array_new_from (
    CYT_MFNode, cyt_array_data (held),
    type->kind == CYT_NODE_LOD ? MIN (cyt_array_length (held), 1) : cyt_array_length (held));
  return &group->node;
}

static CytNode *
copy_node (Frame *frame, const CytNode *template)
{
  Builder *builder = frame->builder;

  if (template == NULL)
    return NULL;
  guint64 parts_before = builder->n_parts;

  builder->n_parts += frame->parts[template->index];
  builder->too_large |= builder->n_parts > builder->model->max_nodes;
  if (frame->copies[template->index] != NULL)
    return frame->copies[template->index];

  builder->too_large |= builder->depth >= 2 * CYT_VRML_MAX_DEPTH
                        || builder->model->nodes->len >= builder->model->max_nodes;
  if (builder->too_large)
    return NULL;
  if (builder->model->is_inert && !is_inert (template->type))
    return copy_stand_in (frame, template);

  const CytProto *proto = template->type->proto;
  const CytNodeType *type =
    proto != NULL && proto->is_external ? &find_definition (builder, proto)->type : template->type;
  CytNode *node = frame->copies[template->index] =
    allocate_node (builder->model, type, frame->file, template);

  builder->depth++;
  copy_fields (frame, node, template);
  join_bindings (frame, node, template);
  if (proto != NULL)
    expand_instance (builder, node);
  builder->depth--;
  builder->n_parts += type->trait == CYT_TRAIT_GROUP || type->kind == CYT_NODE_Shape;
  frame->parts[template->index] = builder->n_parts - parts_before;
  return node;
}

static gboolean
take_budget (CytModel *self, CytBudget budget, guint amount, GError **error)
{
  if (cyt_budget_take (budget, amount))
    return TRUE;

  g_autofree char *file = cyt_uri_for_display (self->document->uri);

  g_set_error (error, CYT_VRML_ERROR, CYT_VRML_ERROR_LIMIT, "%s: %s", file,
               cyt_budget_describe (budget));
  return FALSE;
}

gboolean
cyt_model_extend (CytModel *self, CytLibrary *library, CytArray **roots, GError **error)
{
  CytDocument *document = cyt_library_get_main (library);
  g_autoptr (GHashTable) definitions = g_hash_table_new (NULL, NULL);
  g_autofree CytNode **copies = g_new0 (CytNode *, document->scope.n_nodes);
  Builder builder = { self, definitions };
  g_autofree guint *parts = g_new0 (guint, document->scope.n_nodes);
  Frame frame = { &builder, copies, NULL, add_file (self, document), parts };
  guint known = self->nodes->len;

  g_ptr_array_add (self->libraries, library);
  for (guint i = 0; i < document->warnings->len; i++)
    g_ptr_array_add (self->warnings, g_strdup (document->warnings->pdata[i]));

  g_autoptr (CytArray) made = copy_scope (&frame, &document->scope);

  if (builder.too_large)
    {
      g_autofree char *file = cyt_uri_for_display (document->uri);

      g_set_error (error, CYT_VRML_ERROR, CYT_VRML_ERROR_LIMIT,
                   _ ("%s: its PROTOs and USEs expand to more than %d nodes, or nest without end"),
                   file, (int) self->max_nodes);
    }
  if (builder.too_large || !take_budget (self, CYT_BUDGET_NODES, self->nodes->len - known, error))
    {
      g_ptr_array_set_size (self->nodes, known);
      return FALSE;
    }

  self->n_budgeted_nodes += self->nodes->len - known;
  if (document == self->document && self->top_level == NULL)
    self->top_level = g_steal_pointer (&copies);
  *roots = g_steal_pointer (&made);
  return TRUE;
}

static void
clear_node (gpointer data)
{
  CytNode *node = data;

  if (node->compiled != NULL)
    node->model->release_compiled (node);

  if (node->type->kind == CYT_NODE_Instance)
    cyt_array_unref (((CytInstanceNode *) node)->body);
  else if (node->type->kind == CYT_NODE_ImageTexture)
    g_clear_object (&((CytImageTextureNode *) node)->image);
  else if (node->type->kind == CYT_NODE_MovieTexture)
    g_clear_object (&((CytMovieTextureNode *) node)->image);
  if (node->type->kind == CYT_NODE_MovieTexture || node->type->kind == CYT_NODE_AudioClip)
    g_clear_object (&((CytAudioClipNode *) node)->media);
  cyt_node_clear_fields (node);
}

static CytModel *
build (CytLibrary *library, gboolean inert, guint max_nodes, GError **error)
{
  g_autoptr (CytModel) self = g_new0 (CytModel, 1);

  self->is_inert = inert;
  self->max_nodes = max_nodes;

  self->document = cyt_library_get_main (library);
  self->nodes = g_ptr_array_new_with_free_func (clear_node);
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->libraries = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_library_free);
  self->files = g_ptr_array_new ();
  self->cancellable = g_cancellable_new ();
  self->is_budgeted = cyt_model_extend (self, library, &self->roots, error)
                      && take_budget (self, CYT_BUDGET_MODELS, 1, error);
  return self->is_budgeted ? g_steal_pointer (&self) : NULL;
}

CytModel *
cyt_model_new (CytLibrary *library, GError **error)
{
  return build (library, FALSE, CYT_VRML_MAX_NODES, error);
}

CytModel *
cyt_model_new_inert (CytLibrary *library, guint max_nodes, GError **error)
{
  return build (library, TRUE, max_nodes, error);
}

void
cyt_model_free (CytModel *self)
{
  g_cancellable_cancel (self->cancellable);
  if (self->scene != NULL)
    cyt_scene_remove_model (self->scene, self);

  cyt_budget_give_back (CYT_BUDGET_MODELS, self->is_budgeted);
  cyt_budget_give_back (CYT_BUDGET_NODES, self->n_budgeted_nodes);
  g_ptr_array_unref (self->nodes);
  cyt_array_unref (self->roots);
  cyt_arena_clear (&self->arena);
  g_ptr_array_unref (self->warnings);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->libraries);
  g_object_unref (self->cancellable);
  g_free (self->top_level);
  g_free (self);
}

CytNode *
cyt_model_find_node (const CytModel *self, const char *name)
{
  const CytNode *template = g_hash_table_lookup (self->document->names, name);

  return template != NULL ? self->top_level[template->index] : NULL;
}

CytNode *
cyt_model_find_kind (const CytModel *self, CytNodeKind kind)
{
  for (guint i = 0; i < self->nodes->len; i++)
    if (((CytNode *) self->nodes->pdata[i])->type->kind == kind)
      return self->nodes->pdata[i];
  return NULL;
}
