/* Draws a stage with OpenGL 3.3 or ES 3.0. It knows no toolkit, walks no nodes and reads no
 * clock. Every call needs the GL context that was current when it was made. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

#define CYT_RENDER_ERROR (cyt_render_error_quark ())

typedef enum
{
  CYT_RENDER_ERROR_NO_GL,
  CYT_RENDER_ERROR_SIZE,
} CytRenderError;

GQuark cyt_render_error_quark (void);

typedef struct _CytRenderer CytRenderer;

typedef enum
{
  CYT_DETAIL_LOW,
  CYT_DETAIL_NORMAL, /* within a pixel */
  CYT_DETAIL_HIGH,
  CYT_DETAIL_EXACT, /* no culling, no coarser meshes, and no lighting at vertices */
} CytDetail;

typedef struct
{
  guint draws;
  guint64 primitives;
  guint64 primitives_in_view; /* before hidden ones were left out */
} CytFrameStats;

CytRenderer *cyt_renderer_new (GError **error);
void cyt_renderer_free (CytRenderer *self);

void cyt_renderer_set_detail (CytRenderer *self, CytDetail detail);
/* Coarser meshes are made in the background, once they are wanted. This waits for all that the last
 * frame could have used, and the stage must be as it was then. */
void cyt_renderer_finish_levels (CytRenderer *self);

/* Smooths edges, which in software makes a frame several times as slow. */
void cyt_renderer_set_smooth (CytRenderer *self, gboolean smooth);
gboolean cyt_renderer_is_software (const CytRenderer *self);

/* Draws into the bound framebuffer, which needs a depth buffer. Update @stage first. */
CytFrameStats cyt_renderer_draw (
  CytRenderer *self, const CytStage *stage, const CytCamera *camera, int width, int height);

G_END_DECLS
