/* Linked programs, kept on disk. A driver that is given one need not start its GLSL compiler. */

#pragma once

#include <epoxy/gl.h>
#include <glib.h>

G_BEGIN_DECLS

/* Returns: (nullable): where the present driver's program for this source belongs, if it can give
 * any */
char *cyt_program_cache_locate (const char *preamble, const char *source);
/* Returns: whether @program is now linked */
gboolean cyt_program_cache_load (const char *path, GLuint program);
void cyt_program_cache_save (const char *path, GLuint program);

G_END_DECLS
