/* Between the wire's values and VRML's, for every type but SFNode and MFNode. */

#pragma once

#include "vrml/cyt-field.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* Returns: whether @value has the type's shape; if so, @field is to be cleared */
gboolean cyt_field_from_value (CytFieldType type, const CytValue *value, CytFieldValue *field);
CytValue *cyt_value_from_field (CytFieldType type, gconstpointer field);

G_END_DECLS
