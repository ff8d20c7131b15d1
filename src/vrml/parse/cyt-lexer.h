/* Reads the words, numbers and values of a VRML file. */

#pragma once

#include "vrml/cyt-field.h"

G_BEGIN_DECLS

/* Points into the text. */
typedef struct
{
  const char *text;
  int length;
} CytWord;

/* Both count from 1, and the column in bytes. */
typedef struct
{
  guint line, column;
} CytPlace;

/* It can be copied, to look ahead and come back. */
typedef struct
{
  const char *at;
  const char *line_start;
  guint line;
  CytPlace last_word;        /* where a warning points */
  char *base_uri;            /* a GRefString, borrowed */
  const char *expected;      /* after a failure: what should have come */
  gboolean dropped_numbers;  /* a list ended within a vector */
  GHashTable *skipped_names; /* nullable: gets the DEF names in what is skipped */
} CytLexer;

/* @text ends in a NUL. */
void cyt_lexer_init (CytLexer *self, const char *text, char *base_uri);

CytPlace cyt_lexer_get_place (const CytLexer *self);

/* Skips spaces, commas and comments.
 * Returns: the next character, which is NUL at the end */
char cyt_lexer_peek (CytLexer *self);
gboolean cyt_lexer_accept (CytLexer *self, char character);
gboolean cyt_lexer_accept_word (CytLexer *self, const char *keyword);

/* Takes what exporters write, which is more than the grammar allows: a name may start with a
 * digit and hold points. Returns: an empty word if none comes next */
CytWord cyt_lexer_read_word (CytLexer *self);
gboolean cyt_word_is (CytWord word, const char *text);

/* Reads any type but SFNode and MFNode into @value, which holds nothing yet. */
gboolean cyt_lexer_read_value (CytLexer *self, CytFieldType type, gpointer value);

/* Whether a number, a string or a truth value comes next. */
gboolean cyt_lexer_at_literal (CytLexer *self);
/* Skips one word, one string, or brackets and all within them. */
gboolean cyt_lexer_skip_item (CytLexer *self);

G_END_DECLS
