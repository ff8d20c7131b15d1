/* Values as JSON, and back. A JSON object is {{name, value}, ...}, and null is #-1. */

#pragma once

#include <json-glib/json-glib.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

CytValue *cyt_value_from_json (JsonNode *node);
/* Lists become arrays, and every object null. */
JsonNode *cyt_value_to_json (const CytValue *value);

/* As a person would write it: what is short stays on one line, and 0.1 stays 0.1. */
void cyt_json_write (JsonNode *node, GString *out);

/* For a value that a builder types. Each is one line. */
char *cyt_value_to_json_text (const CytValue *value);
CytValue *cyt_value_from_json_text (const char *text, GError **error);

G_END_DECLS
