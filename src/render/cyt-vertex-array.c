#include "render/cyt-vertex-array.h"

void
cyt_vertex_array_init (CytVertexArray *self)
{
  glGenVertexArrays (1, &self->id);
  glGenBuffers (1, &self->indices);
  glGenBuffers (1, &self->vertices);
  cyt_vertex_array_bind (self);
  glBindBuffer (GL_ELEMENT_ARRAY_BUFFER, self->indices);
}

void
cyt_vertex_array_clear (CytVertexArray *self)
{
  glDeleteVertexArrays (1, &self->id);
  glDeleteBuffers (1, &self->indices);
  glDeleteBuffers (1, &self->vertices);
}

void
cyt_vertex_array_bind (const CytVertexArray *self)
{
  glBindVertexArray (self->id);
  glBindBuffer (GL_ARRAY_BUFFER, self->vertices);
}

void
cyt_vertex_array_point (GLuint attribute, int width, gsize stride, gsize offset)
{
  glVertexAttribPointer (attribute, width, GL_FLOAT, GL_FALSE, stride, GSIZE_TO_POINTER (offset));
  glEnableVertexAttribArray (attribute);
}
