#include "geometry/mesh/cyt-tessellator.h"

#include <GL/glu.h>

struct _CytTessellator
{
  GLUtesselator *glu;
  GArray *indices;
  CytCrossingFunc crossing;
  gpointer user_data;
};

/* GLU takes NULL to mean "no vertex", so indices travel plus one. */
#define TO_TAG(index) GUINT_TO_POINTER ((index) + 1)
#define FROM_TAG(tag) (GPOINTER_TO_UINT (tag) - 1)

static void
on_vertex (void *tag, CytTessellator *self)
{
  guint32 index = FROM_TAG (tag);

  g_array_append_val (self->indices, index);
}

static void
on_crossing (
  const GLdouble at[3], void *tags[4], const GLfloat weights[4], void **tag, CytTessellator *self)
{
  *tag =
    TO_TAG (self->crossing (CYT_VEC3 (at[0], at[1], at[2]), FROM_TAG (tags[0]), self->user_data));
}

/* Having this callback is what makes GLU give separate triangles rather than fans and strips. */
static void
on_edge_flag (GLboolean is_boundary)
{
}

CytTessellator *
cyt_tessellator_new (GArray *indices, CytCrossingFunc crossing, gpointer user_data)
{
  CytTessellator *self = g_new (CytTessellator, 1);

  *self = (CytTessellator){ gluNewTess (), indices, crossing, user_data };
  gluTessProperty (self->glu, GLU_TESS_WINDING_RULE, GLU_TESS_WINDING_NONZERO);
  gluTessCallback (self->glu, GLU_TESS_VERTEX_DATA, (_GLUfuncptr) on_vertex);
  gluTessCallback (self->glu, GLU_TESS_COMBINE_DATA, (_GLUfuncptr) on_crossing);
  gluTessCallback (self->glu, GLU_TESS_EDGE_FLAG, (_GLUfuncptr) on_edge_flag);
  return self;
}

void
cyt_tessellator_free (CytTessellator *self)
{
  gluDeleteTess (self->glu);
  g_free (self);
}

void
cyt_tessellator_begin (CytTessellator *self, CytVec3 normal)
{
  gluTessNormal (self->glu, normal.x, normal.y, normal.z);
  gluTessBeginPolygon (self->glu, self);
  gluTessBeginContour (self->glu);
}

void
cyt_tessellator_add_vertex (CytTessellator *self, CytVec3 position, guint32 index)
{
  gluTessVertex (self->glu, (GLdouble[]){ position.x, position.y, position.z }, TO_TAG (index));
}

void
cyt_tessellator_next_outline (CytTessellator *self)
{
  gluTessEndContour (self->glu);
  gluTessBeginContour (self->glu);
}

void
cyt_tessellator_end (CytTessellator *self)
{
  gluTessEndContour (self->glu);
  gluTessEndPolygon (self->glu);
}
