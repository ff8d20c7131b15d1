/* URLs as VRML files spell them. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Accepts backslashes, spaces and other characters that authors did not escape.
 * Returns: (nullable): an absolute URI */
char *cyt_uri_resolve (const char *base, const char *url);

/* Cuts "#name" off @uri.
 * Returns: (nullable): the name */
char *cyt_uri_take_fragment (char *uri);

/* Returns: a path for a local file, and otherwise the URI, as UTF-8 */
char *cyt_uri_for_display (const char *uri);

/* Returns: "FILE:LINE:COLUMN: CAUSE", as UTF-8 even if @cause quotes bytes that are not */
char *cyt_uri_locate (const char *uri, guint line, guint column, const char *cause);

G_END_DECLS
