/* One living copy of a file, with its PROTOs expanded and its routes in place.
 *
 * A model's nodes refer only to each other, and are freed together. So it can be built on any
 * thread before it joins a scene, and one object's scripts cannot reach another's nodes.
 */

#pragma once

#include "vrml/cyt-library.h"

G_BEGIN_DECLS

typedef struct _CytScene CytScene;

/* @value points to a value of the eventOut's type. */
typedef void (*CytListenFunc) (gconstpointer value, gpointer user_data);

typedef enum
{
  CYT_ROUTE_PLAIN,
  CYT_ROUTE_INWARD, /* an IS, from a PROTO's interface to its body */
  CYT_ROUTE_OUTWARD,
  CYT_ROUTE_LISTENER,
} CytRouteKind;

/* Kept in a list on the node that it leaves. */
struct _CytRoute
{
  CytRoute *next;
  const CytField *out;
  union
  {
    struct
    {
      CytNode *to;
      const CytField *in;
    };
    struct
    {
      CytListenFunc listener;
      gpointer user_data;
    };
  };
  CytRoute *twin; /* the other direction of an exposedField's IS */
  guint cascade;  /* the last one that it fired in */
  CytRouteKind kind : 8;
  guint is_being_followed : 1;
};

struct _CytModel
{
  CytDocument *document;
  CytArray *roots;
  GPtrArray *nodes;    /* in the order of the file */
  GPtrArray *warnings; /* not yet passed to a scene */

  /* Set while it is in a scene. */
  CytScene *scene;
  CytNode *inline_node; /* nullable: the Inline that shows it */
  gpointer owner;       /* whatever the scene's host likes; an Inline's model inherits it */
  guint n_started;
  guint n_runaways; /* its scripts that have passed a limit */

  GCancellable *cancellable; /* for loads on its behalf */
  void (*release_compiled) (CytNode *node);

  gboolean is_inert;
  guint max_nodes;
  gboolean is_budgeted;
  guint n_budgeted_nodes;
  CytArena arena;
  GPtrArray *libraries;
  GPtrArray *files;
  CytNode **top_level;
};

/* Takes @library. */
CytModel *cyt_model_new (CytLibrary *library, GError **error);
/* Likewise, but of its shapes and groups alone: it has no scripts, sensors, lights, sounds or
 * bindable nodes, names no other file, and looks the same from everywhere. */
CytModel *cyt_model_new_inert (CytLibrary *library, guint max_nodes, GError **error);
/* Takes it out of its scene first. */
void cyt_model_free (CytModel *self);

/* Makes another document's nodes within @self, as scripts do. Takes @library. */
gboolean cyt_model_extend (CytModel *self, CytLibrary *library, CytArray **roots, GError **error);
/* Makes a node with its defaults, which problems will place at @origin. */
CytNode *cyt_model_new_node (CytModel *self, CytNodeKind kind, const CytNode *origin);

/* Returns: (nullable): the node with that DEF name at the file's top level */
CytNode *cyt_model_find_node (const CytModel *self, const char *name);
/* Returns: (nullable): the first of that kind in the file */
CytNode *cyt_model_find_kind (const CytModel *self, CytNodeKind kind);

CytDocument *cyt_node_get_document (const CytNode *self);
/* Returns: "file:line:column: @cause" */
char *cyt_node_locate (const CytNode *self, const char *cause);

CytRoute *cyt_node_add_route (CytNode *from, const CytField *out, CytNode *to, const CytField *in);
void
cyt_node_remove_route (CytNode *from, const CytField *out, const CytNode *to, const CytField *in);
void
cyt_node_listen (CytNode *self, const CytField *out, CytListenFunc listener, gpointer user_data);
void cyt_node_unlisten (CytNode *self, gpointer user_data);
/* Has @user count as changed whenever @part does. */
void cyt_node_add_user (CytNode *part, CytNode *user);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytModel, cyt_model_free)

G_END_DECLS
