/* A parsed VRML file: templates, from which any number of models can be made. */

#pragma once

#include <gio/gio.h>

#include "vrml/cyt-arena.h"
#include "vrml/cyt-node.h"

G_BEGIN_DECLS

#define CYT_VRML_MAX_FILE_SIZE ((gsize) 512 * 1024 * 1024)
#define CYT_VRML_MAX_DEPTH 1000
#define CYT_VRML_MAX_NODES 4000000

#define CYT_VRML_ERROR (cyt_vrml_error_quark ())

typedef enum
{
  CYT_VRML_ERROR_FORMAT,
  CYT_VRML_ERROR_SYNTAX,
  CYT_VRML_ERROR_LIMIT,
} CytVrmlError;

GQuark cyt_vrml_error_quark (void);

/* An IS statement. */
typedef struct _CytBinding
{
  const CytField *inner, *outer;
  CytAccess access; /* which ways values pass */
  struct _CytBinding *next;
} CytBinding;

typedef struct _CytRouteStatement
{
  CytNode *from, *to;
  const CytField *out, *in;
  struct _CytRouteStatement *previous;
} CytRouteStatement;

/* A file's top level, or a PROTO's body. */
typedef struct
{
  CytArray *roots;
  CytRouteStatement *last_route;
  guint n_nodes;
} CytScope;

#define CYT_TYPE_DOCUMENT (cyt_document_get_type ())
G_DECLARE_FINAL_TYPE (CytDocument, cyt_document, CYT, DOCUMENT, GObject)

struct _CytProto
{
  CytNodeType type;
  CytDocument *document;
  CytNode *initial; /* the interface's defaults; nodes among them belong to the body's scope */
  CytScope body;
  gboolean is_external;
  CytArray *urls;
  gboolean is_used;
};

/* How a PROTO's or a Script's own field is stored. */
typedef struct
{
  CytFieldValue value;
  gboolean is_given; /* in a template: the file overrides the default */
} CytDeclaredSlot;

/* Immutable once parsed, and so safe to use from any thread. */
struct _CytDocument
{
  GObject parent_instance;

  char *uri; /* a GRefString */
  CytScope scope;
  GPtrArray *protos;    /* those declared at the top level */
  GPtrArray *externals; /* every EXTERNPROTO */
  GHashTable *names;    /* the top level's DEF names, to templates */
  GPtrArray *warnings;  /* each "file:line:column: cause" */

  CytDocument *outer;
  CytArena arena;
  GPtrArray *nodes;
  GPtrArray *all_protos;
};

/* Takes @bytes. Returns: the file's text, unzipped, with no byte order mark and no NUL but
 * its last */
char *cyt_document_unpack (GBytes *bytes, GError **error);

/* Reads a VRML97 or VRML 1.0 file, plain or gzipped. Takes @bytes, so that the text is freed early.
 * An error's message is "file:line:column: cause". */
CytDocument *cyt_document_parse (GBytes *bytes, const char *uri, GError **error);

/* Reads VRML that needs no header, and may use the PROTOs of @outer. */
CytDocument *
cyt_document_parse_fragment (const char *text, const char *uri, CytDocument *outer, GError **error);

/* Returns: (nullable): the top-level PROTO of that name or, for NULL, the first that has a body */
const CytProto *cyt_document_find_proto (const CytDocument *self, const char *name);

G_END_DECLS
