/* Values as a behaviour has them. An object crosses as the array [null, id], and a number that is
 * whole becomes an integer. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* Returns: (transfer floating) */
GVariant *cyt_value_to_script (const CytValue *value);
CytValue *cyt_value_from_script (GVariant *variant, GError **error);

G_END_DECLS
