/* llvmpipe keeps over 300 bytes for each triangle from its draw until it has been filled in, and
 * begins only when it is told to. This tells it, and waits when it falls far behind. */

#pragma once

#include <epoxy/gl.h>
#include <glib.h>

G_BEGIN_DECLS

/* Zeroed, it is empty. */
typedef struct
{
  GQueue flushes;
  guint n_flushed, n_unflushed;
} CytBacklog;

void cyt_backlog_clear (CytBacklog *self);

/* Draws triangles from the bound arrays, starting at the index @first. */
void cyt_backlog_draw (CytBacklog *self, gsize first, guint n_triangles);
/* Tells it to begin, if there is enough to do. */
void cyt_backlog_flush (CytBacklog *self);

G_END_DECLS
