/* A GL context, a framebuffer and a renderer that need no display. */

#pragma once

#include "render/cyt-renderer.h"

G_BEGIN_DECLS

typedef struct _CytOffscreen CytOffscreen;

/* Its context stays current on the calling thread. */
CytOffscreen *cyt_offscreen_new (int width, int height, GError **error);
void cyt_offscreen_free (CytOffscreen *self);

CytRenderer *cyt_offscreen_get_renderer (CytOffscreen *self);

/* Draws with the framebuffer's shape in place of the camera's, and waits for the last pixel. */
CytFrameStats cyt_offscreen_draw (CytOffscreen *self, const CytStage *stage, CytCamera camera);
/* Likewise, with the levels of detail that a view would come to after a while. */
CytFrameStats
cyt_offscreen_draw_settled (CytOffscreen *self, const CytStage *stage, CytCamera camera);
/* Returns: the picture as RGB, from the top row down, with no padding */
guint8 *cyt_offscreen_read (CytOffscreen *self, int *width, int *height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytOffscreen, cyt_offscreen_free)

G_END_DECLS
