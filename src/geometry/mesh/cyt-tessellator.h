/* Cuts flat outlines, which may be concave, cross or have holes, into triangles. */

#pragma once

#include "vrml/cyt-math.h"

G_BEGIN_DECLS

typedef struct _CytTessellator CytTessellator;

/* Makes a vertex where edges cross, near the vertex @neighbour. Returns: its index */
typedef guint32 (*CytCrossingFunc) (CytVec3 position, guint32 neighbour, gpointer user_data);

/* Appends triangles to @indices, a GArray of guint32. */
CytTessellator *cyt_tessellator_new (GArray *indices, CytCrossingFunc crossing, gpointer user_data);
void cyt_tessellator_free (CytTessellator *self);

/* The triangles run counter-clockwise about @normal. What any outline winds round is inside. */
void cyt_tessellator_begin (CytTessellator *self, CytVec3 normal);
void cyt_tessellator_add_vertex (CytTessellator *self, CytVec3 position, guint32 index);
void cyt_tessellator_next_outline (CytTessellator *self);
void cyt_tessellator_end (CytTessellator *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytTessellator, cyt_tessellator_free)

G_END_DECLS
