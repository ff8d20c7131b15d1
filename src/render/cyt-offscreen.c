#include "config.h"

#include "render/cyt-offscreen.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <glib/gi18n-lib.h>
#include <string.h>

/* As many as GLib keeps. */
#define SPARE_THREADS 2

struct _CytOffscreen
{
  int width, height;
  GThread *starter;
  EGLDisplay display;
  EGLenum api;
  EGLContext context;
  CytRenderer *renderer;
};

static gboolean
create_context (CytOffscreen *self, EGLenum api, int minor_version)
{
  const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                minor_version, EGL_NONE };

  self->api = api;
  if (eglBindAPI (api))
    self->context = eglCreateContext (self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  return self->context != EGL_NO_CONTEXT;
}

static gpointer
start_gl (gpointer user_data)
{
  CytOffscreen *self = user_data;

  /* epoxy aborts on a call that the system cannot serve. */
  if (!epoxy_has_egl ()
      || !epoxy_has_egl_extension (EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
    return NULL;

  self->display =
    eglGetPlatformDisplayEXT (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (eglInitialize (self->display, NULL, NULL) && !create_context (self, EGL_OPENGL_API, 3))
    create_context (self, EGL_OPENGL_ES_API, 0);
  eglReleaseThread ();
  return NULL;
}

static void
attach_buffer (const CytOffscreen *self, GLenum attachment, GLenum format)
{
  GLuint buffer;

  glGenRenderbuffers (1, &buffer);
  glBindRenderbuffer (GL_RENDERBUFFER, buffer);
  glRenderbufferStorage (GL_RENDERBUFFER, format, self->width, self->height);
  glFramebufferRenderbuffer (GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void
do_nothing (gpointer data, gpointer user_data)
{
}

/* glibc starts no thread while a library is being loaded, and Mesa takes 30 ms. So the threads that
 * a world loads on are started first, and left idle where GLib's pools will find them. */
static void
start_spare_threads (void)
{
  g_thread_pool_free (g_thread_pool_new (do_nothing, NULL, SPARE_THREADS, TRUE, NULL), FALSE, TRUE);
}

CytOffscreen *
cyt_offscreen_begin (int width, int height)
{
  CytOffscreen *self = g_new0 (CytOffscreen, 1);

  self->width = width;
  self->height = height;
  start_spare_threads ();
  self->starter = g_thread_new ("start-gl", start_gl, self);
  return self;
}

gboolean
cyt_offscreen_wait (CytOffscreen *self, GError **error)
{
  GLuint framebuffer;

  g_clear_pointer (&self->starter, g_thread_join);
  if (self->context == EGL_NO_CONTEXT || !eglBindAPI (self->api)
      || !eglMakeCurrent (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context))
    {
      g_set_error_literal (
        error, CYT_RENDER_ERROR, CYT_RENDER_ERROR_NO_GL,
        _ ("There is no OpenGL 3.3 or ES 3.0 to draw with. Install Mesa’s EGL and DRI drivers."));
      return FALSE;
    }

  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  attach_buffer (self, GL_COLOR_ATTACHMENT0, GL_RGBA8);
  attach_buffer (self, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
  if (glCheckFramebufferStatus (GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    {
      g_set_error (error, CYT_RENDER_ERROR, CYT_RENDER_ERROR_SIZE,
                   _ ("The graphics driver cannot draw a picture of %d×%d."), self->width,
                   self->height);
      return FALSE;
    }

  self->renderer = cyt_renderer_new (error);
  return self->renderer != NULL;
}

CytOffscreen *
cyt_offscreen_new (int width, int height, GError **error)
{
  g_autoptr (CytOffscreen) self = cyt_offscreen_begin (width, height);

  return cyt_offscreen_wait (self, error) ? g_steal_pointer (&self) : NULL;
}

void
cyt_offscreen_free (CytOffscreen *self)
{
  g_clear_pointer (&self->starter, g_thread_join);
  g_clear_pointer (&self->renderer, cyt_renderer_free);
  if (self->context != EGL_NO_CONTEXT)
    {
      eglMakeCurrent (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
      eglDestroyContext (self->display, self->context);
    }
  g_free (self);
}

CytRenderer *
cyt_offscreen_get_renderer (CytOffscreen *self)
{
  return self->renderer;
}

float
cyt_offscreen_get_aspect (const CytOffscreen *self)
{
  return (float) self->width / self->height;
}

CytFrameStats
cyt_offscreen_draw (CytOffscreen *self, const CytStage *stage, CytCamera camera)
{
  camera.aspect = cyt_offscreen_get_aspect (self);

  CytFrameStats stats =
    cyt_renderer_draw (self->renderer, stage, &camera, self->width, self->height);

  glFinish ();
  return stats;
}

CytFrameStats
cyt_offscreen_draw_settled (CytOffscreen *self, const CytStage *stage, CytCamera camera)
{
  cyt_offscreen_draw (self, stage, camera);
  cyt_renderer_finish_levels (self->renderer);
  return cyt_offscreen_draw (self, stage, camera);
}

guint8 *
cyt_offscreen_read (CytOffscreen *self, int *width, int *height)
{
  gsize count = (gsize) self->width * self->height;
  g_autofree guint8 *rgba = g_malloc_n (count, 4);
  guint8 *rgb = g_malloc_n (count, 3), *out = rgb;

  /* RGBA is the one format that ES must be able to read. */
  glReadPixels (0, 0, self->width, self->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
  for (gsize row = self->height; row-- > 0;)
    for (int column = 0; column < self->width; column++, out += 3)
      memcpy (out, rgba + 4 * (row * self->width + column), 3);

  *width = self->width;
  *height = self->height;
  return rgb;
}
