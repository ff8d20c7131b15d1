/* Browser.replaceWorld(). The old nodes last as long as their model, so they are stopped instead.
 */

#include "vrml/run/cyt-scene-private.h"

void
cyt_scene_replace_roots (CytModel *model, CytArray *roots)
{
  CytScene *self = model->scene;

  cyt_array_unref (model->roots);
  model->roots = roots;
  cyt_scene_unbind_model (self, model);
  self->host->replaced (model, self->user_data);
  g_queue_push_tail (&self->replaced_models, model);
}

static void
add_nodes (GPtrArray *pending, CytFieldType type, gconstpointer value)
{
  gsize count;
  CytNode *const *nodes = cyt_field_get_scalars (type, value, &count);

  for (gsize i = 0; cyt_field_types[type].scalar == CYT_SCALAR_NODE && i < count; i++)
    g_ptr_array_add (pending, nodes[i]);
}

static GHashTable *
find_reachable (const CytModel *model)
{
  GHashTable *reached = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  add_nodes (pending, CYT_MFNode, &model->roots);
  while (pending->len > 0)
    {
      CytNode *node = g_ptr_array_steal_index_fast (pending, pending->len - 1);

      if (node == NULL || !g_hash_table_add (reached, node))
        continue;
      if (node->type->kind == CYT_NODE_Instance)
        add_nodes (pending, CYT_MFNode, &((CytInstanceNode *) node)->body);
      for (guint i = 0; i < node->type->n_fields; i++)
        add_nodes (pending, node->type->fields[i].type,
                   cyt_node_slot (node, &node->type->fields[i]));
    }
  return reached;
}

static void
keep_reached (GPtrArray *nodes, const CytModel *model, GHashTable *reached)
{
  for (guint i = nodes->len; i-- > 0;)
    if (((CytNode *) nodes->pdata[i])->model == model
        && !g_hash_table_contains (reached, nodes->pdata[i]))
      g_ptr_array_remove_index (nodes, i);
}

void
cyt_scene_stop_replaced_nodes (CytModel *model)
{
  g_autoptr (GHashTable) reached = find_reachable (model);

  keep_reached (model->scene->timers, model, reached);
  keep_reached (model->scene->key_sensors, model, reached);
  for (guint i = 0, end = model->nodes->len; i < end; i++)
    {
      CytNode *node = model->nodes->pdata[i];

      if (g_hash_table_contains (reached, node))
        continue;
      cyt_node_stop (node);
      node->routes = NULL;
      node->is_replaced = TRUE;
    }
}
