/* The variants of shape.glsl, each compiled when it is first needed. Software GL runs every
 * instruction for every pixel, so a draw gets a program with nothing that it does not use. */

#pragma once

#include <epoxy/gl.h>

#include "render/cyt-draw-list.h"

G_BEGIN_DECLS

typedef struct
{
  GLuint id;
  GLint projection, material, lights, fog;
} CytProgram;

typedef struct _CytPrograms CytPrograms;

CytPrograms *cyt_programs_new (void);
void cyt_programs_free (CytPrograms *self);

/* Returns: (nullable): NULL if the driver cannot compile it */
const CytProgram *cyt_programs_get (CytPrograms *self, CytShading shading);

G_END_DECLS
