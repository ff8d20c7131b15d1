/* Smooth edges: a framebuffer of our own with several samples a pixel, since a toolkit's
 * has one. */

#pragma once

#include <epoxy/gl.h>
#include <glib.h>

G_BEGIN_DECLS

/* Ready for use when zeroed. */
typedef struct
{
  int width, height;
  GLuint framebuffers[2], renderbuffers[3];
  GLint target;
} CytMultisample;

/* What is drawn between these two ends up in the framebuffer that was bound before. */
void cyt_multisample_begin (CytMultisample *self, int width, int height);
void cyt_multisample_end (CytMultisample *self);

void cyt_multisample_clear (CytMultisample *self);

G_END_DECLS
