/* Values as they are written in a line. The grammar is in docs/protocol.md. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_VALUE_MAX_DEPTH 32

#define CYT_WIRE_ERROR (cyt_wire_error_quark ())

typedef enum
{
  CYT_WIRE_ERROR_SYNTAX,
  CYT_WIRE_ERROR_ADDRESS,
  CYT_WIRE_ERROR_CERTIFICATE,
} CytWireError;

GQuark cyt_wire_error_quark (void);

/* Reads one value at *@cursor and moves it past the value or, on failure, to the fault. */
CytValue *cyt_value_scan (const char **cursor, GError **error);
/* Reads @text, which must be one value and nothing else. */
CytValue *cyt_value_parse (const char *text, GError **error);
void cyt_value_write (const CytValue *self, GString *out);

G_END_DECLS
