/* Directives and commands: a name, then values, each closed by a bar. */

#pragma once

#include "wire/cyt-value-text.h"

G_BEGIN_DECLS

#define CYT_PROTOCOL_VERSION 1
#define CYT_KEY_LENGTH 16
#define CYT_MAX_DIRECTIVE_LENGTH ((gsize) 1024 * 1024)
#define CYT_MAX_COMMAND_LENGTH ((gsize) 64 * 1024)
#define CYT_COMMAND_PREFIX "#$#vc "

typedef struct
{
  char *name;
  CytValue *values; /* a list */
} CytMessage;

typedef enum
{
  CYT_LINE_TEXT,        /* for the chat panel, whatever it looks like */
  CYT_LINE_DIRECTIVE,   /* carries this connection's key */
  CYT_LINE_OUT_OF_BAND, /* another MOO protocol's; dropped */
  CYT_LINE_OVERFLOW,    /* a MOO says that it lost some of our lines */
} CytLineKind;

/* Sorts a line from the server without parsing it. @key is NULL before "hello". */
CytLineKind cyt_line_classify (const char *line, const char *key);

/* Reads "name|value|value|", which is what follows "#" or CYT_COMMAND_PREFIX. */
gboolean cyt_message_parse (CytMessage *self, const char *text, GError **error);
/* Reads a CYT_LINE_DIRECTIVE, leaving the key out of the values. */
gboolean cyt_message_parse_directive (CytMessage *self, const char *line, GError **error);
void cyt_message_clear (CytMessage *self);

/* Appends "value|value|" for the items of the list @values. */
void cyt_message_write_values (GString *out, const CytValue *values);
/* Returns: the same, for values as for cyt_value_pack() */
GString *cyt_message_pack_values (const char *format, ...);
/* Both leave out the line end. @key is NULL for #Ready and #Refused. */
void cyt_message_write_directive (GString *out,
                                  const char *name,
                                  const char *key,
                                  const CytValue *values);
void cyt_message_write_command (GString *out, const char *name, const CytValue *values);

/* Returns: @digits hexadecimal digits from the system's secure source, for keys and secrets */
char *cyt_random_hex (guint digits);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CytMessage, cyt_message_clear)

G_END_DECLS
