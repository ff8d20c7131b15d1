/* What a space does for its scene. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "vrml/cyt-uri.h"
#include "world/space/cyt-space-private.h"

#define MAX_PROBLEMS 500

/* Problems */

void
cyt_space_add_problem (CytSpace *self,
                       gboolean is_serious,
                       const char *sentence,
                       const char *detail)
{
  if (g_hash_table_size (self->problem_details) >= MAX_PROBLEMS
      || !g_hash_table_add (self->problem_details, g_strdup (detail)))
    return;

  g_autoptr (CytProblem) problem = cyt_problem_new (is_serious, sentence, detail);

  g_list_store_append (self->problems, problem);
}

void
cyt_space_clear_problems (CytSpace *self)
{
  g_hash_table_remove_all (self->problem_details);
  g_list_store_remove_all (self->problems);
}

void
cyt_space_note_failed_load (CytSpace *self, const CytModel *model, const char *message)
{
  g_autofree char *sentence =
    g_strdup_printf (_ ("Part of “%s” could not be loaded."), cyt_socket_get_name (model->owner));

  cyt_space_add_problem (self, TRUE, sentence, message);
}

/* The scene's host */

static void
host_load (CytNode *node, gpointer self)
{
  cyt_loader_fill_node (CYT_SPACE (self)->loader, node);
}

static void
host_load_nodes (CytArray *urls, CytNode *target, const CytField *in, gpointer self)
{
  cyt_loader_send_nodes (CYT_SPACE (self)->loader, urls, target, in);
}

static void
host_warn (CytModel *model, const char *message, gpointer self)
{
  g_autofree char *sentence = g_strdup_printf (_ ("“%s” may not look or work as its author meant."),
                                               cyt_socket_get_name (model->owner));

  cyt_space_add_problem (self, FALSE, sentence, message);
}

static void
host_rebound (CytNodeKind kind, gpointer user_data)
{
  CytSpace *self = user_data;

  self->has_changed = TRUE;
  if (kind == CYT_NODE_Viewpoint)
    self->viewpoint_is_new = TRUE;
  if (kind == CYT_NODE_NavigationInfo)
    cyt_space_set_fallback_mode (self, self->fallback_mode);
}

static void
host_forget (CytModel *model, gpointer user_data)
{
  CytSpace *self = user_data;

  cyt_pointer_forget_model (self->pointer, model);
  cyt_stage_forget_inline (self->stage, model);
}

static void
host_wake (gpointer self)
{
  cyt_space_wake (self);
}

static CytNode *
find_first_placed (const CytModel *model, CytNodeKind kind)
{
  for (guint i = 0; i < model->nodes->len; i++)
    {
      CytNode *node = model->nodes->pdata[i];

      if (node->type->kind == kind && cyt_node_get_placement (node) != NULL)
        return node;
    }
  return NULL;
}

static void
host_replaced (CytModel *model, gpointer user_data)
{
  CytSpace *self = user_data;

  if (model->inline_node != NULL)
    cyt_stage_forget_inline (self->stage, model);
  else
    cyt_socket_show_new_roots (model->owner);
  cyt_space_note_new_model (self);

  /* On a server, the room decides these. */
  if (model->inline_node != NULL || self->ridden != NULL)
    return;
  cyt_space_update_stage (self);
  for (CytNodeKind kind = CYT_NODE_Background; kind <= CYT_NODE_Viewpoint; kind++)
    cyt_scene_set_default (self->scene, kind, find_first_placed (model, kind));
}

static void
host_describe (const char *text, gpointer self)
{
  g_signal_emit_by_name (self, "described", text);
}

static gboolean
host_is_placed (const CytNode *node)
{
  return cyt_node_get_placement (node) != NULL;
}

static gboolean
host_is_in_view (const CytNode *shape, gpointer user_data)
{
  const CytSpace *self = user_data;

  return cyt_stage_may_show (self->stage, shape, &self->view);
}

/* Links (6.2) */

static gboolean
announce_link (gpointer user_data)
{
  g_autoptr (CytSpace) self = g_object_ref (user_data);
  g_autofree char *uri = g_steal_pointer (&self->link);

  self->link_source = 0;
  g_signal_emit_by_name (self, "link-followed", uri);
  return G_SOURCE_REMOVE;
}

static gboolean
go_to_name (CytSpace *self, const CytModel *model, const char *name)
{
  for (; model != NULL; model = model->inline_node != NULL ? model->inline_node->model : NULL)
    {
      CytViewpointNode *viewpoint = CYT_NODE_AS (Viewpoint, cyt_model_find_node (model, name));

      if (viewpoint != NULL)
        {
          cyt_space_go_to (self, &viewpoint->node);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
follow_url (CytSpace *self, const CytNode *source, const char *base, const char *url)
{
  if (url[0] == '#')
    return go_to_name (self, source->model, url + 1);

  g_autofree char *uri = url[0] != '\0' ? cyt_uri_resolve (base, url) : NULL;

  if (uri == NULL || !cyt_assets_may_lead_somewhere (self->assets, uri, base))
    return FALSE;

  /* Whoever follows it may end this world, so not from within a cascade. */
  g_free (self->link);
  self->link = g_steal_pointer (&uri);
  if (self->link_source == 0)
    self->link_source = g_idle_add (announce_link, self);
  return TRUE;
}

static void
host_follow (const CytNode *source, const CytArray *urls, gpointer self)
{
  if (cyt_array_length (urls) == 0)
    return;

  for (guint i = 0; i < urls->length; i++)
    if (follow_url (self, source, urls->base_uri ?: cyt_node_get_document (source)->uri,
                    cyt_array_index (urls, char *, i) ?: ""))
      return;

  g_autofree char *cause =
    g_strdup_printf (_ ("%s: the link leads nowhere"), cyt_array_index (urls, char *, 0) ?: "");
  g_autofree char *detail = cyt_node_locate (source, cause);

  /* A script's links were often for the frames of a web page, and nobody has asked for them. */
  cyt_space_add_problem (self, source->type->kind == CYT_NODE_Anchor,
                         _ ("A link in this world leads nowhere."), detail);
}

const CytSceneHost cyt_space_host = {
  .load = host_load,
  .load_nodes = host_load_nodes,
  .warn = host_warn,
  .rebound = host_rebound,
  .forget = host_forget,
  .wake = host_wake,
  .follow = host_follow,
  .replaced = host_replaced,
  .describe = host_describe,
  .is_placed = host_is_placed,
  .is_in_view = host_is_in_view,
};
