/* A GL vertex array with its two buffers, and the attributes of shape.glsl. */

#pragma once

#include <epoxy/gl.h>
#include <glib.h>

G_BEGIN_DECLS

#define CYT_PLACING_VECTORS 6

enum
{
  CYT_ATTRIBUTE_POSITION,
  CYT_ATTRIBUTE_NORMAL,
  CYT_ATTRIBUTE_COLOR,
  CYT_ATTRIBUTE_TEX_SOURCE,
  CYT_ATTRIBUTE_PLACING, /* the first of its vectors */
};

typedef struct
{
  GLuint id, indices, vertices;
} CytVertexArray;

/* Leaves it bound. */
void cyt_vertex_array_init (CytVertexArray *self);
void cyt_vertex_array_clear (CytVertexArray *self);

/* Binds both buffers too. */
void cyt_vertex_array_bind (const CytVertexArray *self);
/* Has the bound array take @attribute, of @width floats, from the bound buffer. */
void cyt_vertex_array_point (GLuint attribute, int width, gsize stride, gsize offset);

G_END_DECLS
