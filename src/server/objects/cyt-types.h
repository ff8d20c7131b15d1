/* The types that a property can have: VRML's, by name, in the shapes of docs/protocol.md. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* SFNode and MFNode are not among them. */
gboolean cyt_type_is_known (const char *type);
gboolean cyt_type_admits (const char *type, const CytValue *value);

/* Returns: a value of that type, in JSON */
const char *cyt_type_get_example (const char *type);

G_END_DECLS
