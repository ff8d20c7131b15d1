/* A depth buffer of our own for some rows of the picture, which tells the triangles that may show
 * from those that cannot. It errs one way only: a triangle hides just the pixels that GL is sure to
 * give it, and counts as showing if GL might give it any. */

#pragma once

#include "geometry/mesh/cyt-mesh.h"
#include "render/cyt-lanes.h"

G_BEGIN_DECLS

typedef struct
{
  int width, height;
  float focal_length; /* in pixels */
  float near;
  float rounding; /* how far GL may move a vertex, in pixels */
} CytScreen;

/* The pixels that something may touch. Nearness is one over depth. */
typedef struct
{
  guint16 left, right, bottom, top;
  float nearness;
} CytFootprint;

typedef struct
{
  const CytScreen *screen;
  int bottom, top;
  gsize stride;
  CytLanes *nearness;
  gboolean is_see_through; /* what is drawn while this is set hides nothing */
} CytDepthBand;

/* @box is in the eye's coordinates. A smaller near only makes the footprint larger. */
CytFootprint cyt_screen_project (const CytScreen *self, CytBox box);

void cyt_depth_band_init (CytDepthBand *self, const CytScreen *screen, int bottom, int top);
void cyt_depth_band_clear (CytDepthBand *self);

gboolean cyt_depth_band_may_show (const CytDepthBand *self, CytFootprint footprint);

/* Draws those triangles of the chunk of @mesh at index @first that wind the way of @winding: 1 for
 * counter-clockwise, or -1. Returns: the number of indices put in @shown, for those that
 * may show */
guint cyt_depth_band_draw (CytDepthBand *self,
                           const CytMesh *mesh,
                           guint first,
                           const CytMatrix *to_eye,
                           float winding,
                           guint32 shown[CYT_MESH_CHUNK_INDICES]);

G_END_DECLS
