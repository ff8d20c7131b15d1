/* The grammar of VRML97. A fault that leaves the rest readable is a warning, not an error. */

#pragma once

#include "vrml/cyt-document.h"
#include "vrml/parse/cyt-lexer.h"

G_BEGIN_DECLS

gboolean
cyt_parse_document (CytDocument *document, const char *text, gboolean is_vrml1, GError **error);

/* The rest is shared by the parser's own files. */

/* The names that are known at one place in the file. */
typedef struct _CytNamespace
{
  CytScope *scope;
  CytProto *proto; /* whose body this is */
  GHashTable *nodes;
  GHashTable *types;
  struct _CytNamespace *outer;
} CytNamespace;

typedef struct
{
  CytLexer lexer;
  CytDocument *document;
  CytNamespace *names;
  guint depth;
  guint holders_open; /* Scripts and PROTO instances, which may refer to what holds them */

  GHashTable *routes;
  GHashTable *warned;
  GString *scratch;
  GError *error;
} CytParser;

/* Both return FALSE. */
gboolean cyt_parser_fail (CytParser *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
gboolean cyt_parser_expected (CytParser *self, const char *what);
/* The same words are said once a file. */
void cyt_parser_warn (CytParser *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Returns: @word as a string, valid until the next call */
const char *cyt_parser_spell (CytParser *self, CytWord word);
CytNode *cyt_parser_new_node (CytParser *self, const CytNodeType *type, CytPlace place);

/* Reads statements up to @closer, which is NUL for the end of the file. */
gboolean cyt_parse_statements (CytParser *self, char closer, CytArray **nodes);
/* Replaces @value. */
gboolean cyt_parse_value (CytParser *self, CytFieldType type, gpointer value);
/* Reads the name after IS. @name is what the file called @field. */
gboolean cyt_parse_binding (CytParser *self, CytNode *node, const CytField *field, CytWord name);

/* Each follows its keyword. */
gboolean cyt_parse_proto (CytParser *self, gboolean is_external);
gboolean cyt_parse_route (CytParser *self);

/* Whether @word is field, exposedField, eventIn or eventOut. */
gboolean cyt_word_to_access (CytWord word, CytAccess *access);
/* Looks through a Script's body for its declarations, without moving on. */
const CytNodeType *cyt_parser_make_script_type (CytParser *self);

G_END_DECLS
