/* The variants of shape.glsl, each compiled when it is first needed. Software GL runs every
 * instruction for every pixel, so a draw gets a program with nothing that it does not use. */

#pragma once

#include <epoxy/gl.h>

#include "render/cyt-draw-list.h"

G_BEGIN_DECLS

enum
{
  CYT_ATTRIBUTE_POSITION,
  CYT_ATTRIBUTE_NORMAL,
  CYT_ATTRIBUTE_COLOR,
  CYT_ATTRIBUTE_TEX_SOURCE,
};

typedef struct
{
  GLuint id;
  GLint projection, object, material, tex_rows, lights, fog;
} CytProgram;

typedef struct _CytPrograms CytPrograms;

CytPrograms *cyt_programs_new (void);
void cyt_programs_free (CytPrograms *self);

/* Returns: (nullable): NULL if the driver cannot compile it */
const CytProgram *cyt_programs_get (CytPrograms *self, CytShading shading);

G_END_DECLS
