/* An Appearance and its parts, in the form that is drawn. */

#pragma once

#include "vrml/cyt-image.h"
#include "vrml/cyt-node.h"

G_BEGIN_DECLS

typedef struct
{
  gboolean is_lit; /* without a Material, a shape is white and takes no light */
  CytVec3 diffuse, emissive, specular;
  float ambient;
  float shininess;
  float opacity;

  CytImage *image; /* nullable */
  gboolean repeat_s, repeat_t;
  CytVec3 tex_rows[2]; /* each texture coordinate is the dot product with (s, t, 1) */
} CytSurface;

extern const CytSurface cyt_surface_default;

/* @self is zeroed, or has been filled before. Values out of range are clamped. */
void cyt_surface_fill (CytSurface *self, const CytAppearanceNode *appearance);
void cyt_surface_clear (CytSurface *self);

G_END_DECLS
