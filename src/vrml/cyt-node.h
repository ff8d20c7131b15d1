/* Nodes: one struct for each line of cyt-nodes.def, and the table that describes them. */

#pragma once

#include "vrml/cyt-field.h"

G_BEGIN_DECLS

typedef struct _CytImage CytImage;
typedef struct _CytMedia CytMedia;
typedef struct _CytModel CytModel;
typedef struct _CytProto CytProto;
typedef struct _CytRoute CytRoute;
typedef struct _CytScriptRun CytScriptRun;

#define CYT_PANORAMA_FACES 6

typedef enum
{
  CYT_ACCESS_INIT = 1 << 0,
  CYT_ACCESS_IN = 1 << 1,
  CYT_ACCESS_OUT = 1 << 2,
  CYT_ACCESS_EXPOSED = CYT_ACCESS_INIT | CYT_ACCESS_IN | CYT_ACCESS_OUT,
} CytAccess;

typedef struct
{
  const char *name;
  CytFieldType type;
  CytAccess access;
  guint offset; /* in the node */
  const char *default_text;
} CytField;

typedef enum
{
  CYT_TRAIT_PLAIN,
  CYT_TRAIT_GROUP,
  CYT_TRAIT_PART, /* means something only within a Shape */
  CYT_TRAIT_GEOMETRY,
  CYT_TRAIT_LIGHT,
  CYT_TRAIT_BINDABLE,
  CYT_TRAIT_POINTING,
  CYT_TRAIT_REGION,
  CYT_TRAIT_INTERPOLATOR,

} CytTrait;

/* clang-format off */
typedef enum {
#define NODE(name, trait) CYT_NODE_##name,
#define END(name)
#define FIELD(type, name, initial)
#define EXPOSED(type, name, initial)
#define IN(type, name)
#define OUT(type, name)
#define SETTER(type, name)
#define STATE(declaration)
#include "vrml/cyt-nodes.def"
  CYT_NODE_Instance, /* of a PROTO */
} CytNodeKind;
/* clang-format on */

typedef struct
{
  const char *name;
  CytNodeKind kind;
  CytTrait trait;
  guint size;
  guint n_fields;
  const CytField *fields;
  CytNode *defaults; /* a node with every field at its default */
  CytProto *proto;   /* for CYT_NODE_Instance */
} CytNodeType;

typedef struct _CytNodeLink CytNodeLink;

struct _CytNodeLink
{
  CytNode *node;
  CytNodeLink *next;
};

/* What has happened to a node since the stage last looked. */
typedef enum
{
  CYT_CHANGED_VALUE = 1 << 0,
  CYT_CHANGED_CHILDREN = 1 << 1,
} CytChange;

/* A node is either a template, which belongs to a document and never changes, or is live and
 * belongs to a model. It is freed with its owner. */
struct _CytNode
{
  const CytNodeType *type;
  union
  {
    struct
    {
      CytModel *model;
      CytRoute *routes;
      CytNodeLink *users; /* the nodes that must hear of a change to this one */
      gpointer compiled;  /* the stage's */
    };
    struct
    {
      struct _CytBinding *bindings; /* its IS statements */
      guint index;                  /* in its scope */
      gboolean is_open;             /* while the parser is between its braces */
    };
  };
  guint64 line : 26;
  guint64 column : 22;
  guint64 file : 12; /* among its model's documents */
  guint64 changes : 2;
  guint64 is_known_to_script : 1;
  guint64 is_replaced : 1;
};

/* clang-format off */
#define NODE(name, trait) typedef struct { CytNode node;
#define END(name) } Cyt##name##Node;
#define FIELD(type, name, initial) Cyt##type name;
#define EXPOSED(type, name, initial) Cyt##type name;
#define IN(type, name) Cyt##type name;
#define OUT(type, name) Cyt##type name;
#define SETTER(type, name)
#define STATE(declaration) declaration;
#include "vrml/cyt-nodes.def"
/* clang-format on */

typedef struct
{
  CytNode node;
  CytArray *body; /* the first node is what the instance stands for; the rest only run */
} CytInstanceNode;

/* Nodes of one trait begin with the same fields, so one struct reads them all. */
typedef CytFogNode CytBindableNode;
typedef CytTouchSensorNode CytPointingNode;
typedef CytVisibilitySensorNode CytRegionNode;
typedef CytAudioClipNode CytTimedNode;

/* Returns: (nullable) */
const CytNodeType *cyt_node_type_find (const char *name, gsize length);
const CytNodeType *cyt_node_type_get (CytNodeKind kind);

/* Finds a field that allows @access. An exposedField also answers to set_name as an eventIn
 * and to name_changed as an eventOut. */
const CytField *cyt_node_type_find_field (const CytNodeType *self,
                                          const char *name,
                                          gsize length,
                                          CytAccess access);

/* Likewise for an eventIn or an eventOut, but as old worlds name them: perhaps without "set_" or
 * "_changed", even where the field is not exposed. */
const CytField *cyt_node_type_find_event (const CytNodeType *self,
                                          const char *name,
                                          gsize length,
                                          CytAccess access);

/* Gives the zeroed @self of @type->size bytes its defaults. */
void cyt_node_init (CytNode *self, const CytNodeType *type);
void cyt_node_clear_fields (CytNode *self);

static inline gpointer
cyt_node_slot (const CytNode *self, const CytField *field)
{
  return (char *) self + field->offset;
}

/* Returns: (nullable): the built-in node that @self stands for, through any PROTOs */
static inline CytNode *
cyt_node_resolve (const CytNode *self)
{
  while (self != NULL && self->type->kind == CYT_NODE_Instance)
    {
      const CytArray *body = ((const CytInstanceNode *) self)->body;

      self = cyt_array_length (body) > 0 ? cyt_array_index (body, CytNode *, 0) : NULL;
    }
  return (CytNode *) self;
}

static inline gpointer
cyt_node_resolve_as (const CytNode *self, CytNodeKind kind)
{
  CytNode *resolved = cyt_node_resolve (self);

  return resolved != NULL && resolved->type->kind == kind ? resolved : NULL;
}

static inline gboolean
cyt_node_is_timed (const CytNode *self)
{
  return self->type->kind == CYT_NODE_TimeSensor || self->type->kind == CYT_NODE_AudioClip
         || self->type->kind == CYT_NODE_MovieTexture;
}

/* A file may put any node anywhere, so these give NULL, or the defaults, for another kind. */
#define CYT_NODE_AS(Name, node) ((Cyt##Name##Node *) cyt_node_resolve_as ((node), CYT_NODE_##Name))
#define CYT_NODE_OR_DEFAULT(Name, node)                                                            \
  ((const Cyt##Name##Node *) cyt_node_resolve_or_default ((node), CYT_NODE_##Name))

const CytNode *cyt_node_resolve_or_default (const CytNode *self, CytNodeKind kind);

G_END_DECLS
