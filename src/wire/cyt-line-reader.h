/* Turns bytes, cut at any point, into lines without their telnet sequences. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _CytLineReader CytLineReader;

CytLineReader *cyt_line_reader_new (gsize max_length);
void cyt_line_reader_free (CytLineReader *self);

/* Consumes bytes from *@cursor up to the first line end, or up to @end.
 *
 * A line longer than the limit comes back cut to it, with @too_long set.
 *
 * Returns: (nullable): the line without its end, valid until the next call */
const char *cyt_line_reader_next (CytLineReader *self,
                                  const guint8 **cursor,
                                  const guint8 *end,
                                  gboolean *too_long);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytLineReader, cyt_line_reader_free)

G_END_DECLS
