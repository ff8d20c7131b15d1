/* A GL context, a framebuffer and a renderer that need no display. */

#pragma once

#include "render/cyt-renderer.h"

G_BEGIN_DECLS

typedef struct _CytOffscreen CytOffscreen;

/* Starts GL on another thread, since that takes as long as loading most worlds. Begin the loading
 * first: meanwhile no library can be opened, and no new thread can start. */
CytOffscreen *cyt_offscreen_begin (int width, int height);
/* Call it once, before any drawing. The context then stays current on the calling thread. */
gboolean cyt_offscreen_wait (CytOffscreen *self, GError **error);
/* Does both. */
CytOffscreen *cyt_offscreen_new (int width, int height, GError **error);
void cyt_offscreen_free (CytOffscreen *self);

CytRenderer *cyt_offscreen_get_renderer (CytOffscreen *self);
float cyt_offscreen_get_aspect (const CytOffscreen *self);

/* Draws with the framebuffer's shape in place of the camera's, and waits for the last pixel. */
CytFrameStats cyt_offscreen_draw (CytOffscreen *self, const CytStage *stage, CytCamera camera);
/* Likewise, with the levels of detail that a view would come to after a while. */
CytFrameStats
cyt_offscreen_draw_settled (CytOffscreen *self, const CytStage *stage, CytCamera camera);
/* Returns: the picture as RGB, from the top row down, with no padding */
guint8 *cyt_offscreen_read (CytOffscreen *self, int *width, int *height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytOffscreen, cyt_offscreen_free)

G_END_DECLS
