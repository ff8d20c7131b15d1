/* VRML 1.0, which is converted to VRML97 nodes as it is read. */

#pragma once

#include "vrml/parse/cyt-parser.h"

G_BEGIN_DECLS

/* Fills the parser's document. */
gboolean cyt_parse_vrml1 (CytParser *parser);

/* The rest is shared by the converter's own files. */

/* A node as the file has it. A field is only a place in the text until its type is known. */
typedef struct _CytOldNode
{
  CytWord type, name;
  CytLexer place;
  struct _CytOldField *fields;
  GPtrArray *children;
  CytNode *converted; /* what it came to, where that does not depend on the state */
  gboolean is_open;
} CytOldNode;

/* Returns: a group of the file's top-level nodes, which all go into @all */
CytOldNode *cyt_old_node_read_file (CytParser *parser, CytArena *arena, GPtrArray *all);
void cyt_old_node_clear (gpointer data);

/* Each takes NULL for a node that has only defaults. */

/* Replaces @value if the node has the field. A value that cannot be read is a warning. */
gboolean cyt_old_node_get (
  const CytOldNode *self, CytParser *parser, const char *name, CytFieldType type, gpointer value);
/* Likewise for one of a list of numbers or vectors, which starts again where it runs out, and for a
 * MatrixTransform's matrix. */
void cyt_old_node_get_nth (
  const CytOldNode *self, const char *name, guint n, CytFieldType type, gpointer value);
gboolean cyt_old_node_get_matrix (const CytOldNode *self, CytMatrix *matrix);
gboolean cyt_old_node_is_empty (const CytOldNode *self, const char *name);
/* Returns: whether an enumeration or a mask holds @word, or @otherwise if it is not given */
gboolean
cyt_old_node_says (const CytOldNode *self, const char *name, const char *word, gboolean otherwise);

/* What property nodes have set so far. A Separator saves and restores it. */
typedef struct
{
  CytMatrix matrix;
  CytOldNode *material, *material_binding, *normals, *normal_binding, *coordinates, *tex_coords,
    *texture, *texture_transform, *hints, *font;
  GPtrArray *output; /* the children of the VRML97 group that is being filled */
} CytOldState;

CytNode *cyt_vrml1_new_node (CytParser *parser, CytNodeKind kind, const CytOldNode *origin);

#define CYT_VRML1_NEW(parser, Name, origin)                                                        \
  ((Cyt##Name##Node *) cyt_vrml1_new_node ((parser), CYT_NODE_##Name, (origin)))

/* Returns: (nullable): a Shape or a Group of them, or NULL if @node is not one of the shapes */
CytNode *
cyt_vrml1_convert_shape (CytParser *parser, const CytOldNode *node, const CytOldState *state);

G_END_DECLS
