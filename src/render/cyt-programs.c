#include "render/cyt-programs.h"

#include "render/cyt-program-cache.h"
#include "render/cyt-render-resources.h"

struct _CytPrograms
{
  GHashTable *by_shading;
  GBytes *source;
};

static void
free_program (gpointer data)
{
  CytProgram *program = data;

  glDeleteProgram (program->id);
  g_free (program);
}

CytPrograms *
cyt_programs_new (void)
{
  CytPrograms *self = g_new (CytPrograms, 1);

  self->by_shading = g_hash_table_new_full (NULL, NULL, NULL, free_program);
  self->source =
    g_resource_lookup_data (cyt_render_get_resource (), "/org/cytosol/render/shape.glsl",
                            G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  return self;
}

void
cyt_programs_free (CytPrograms *self)
{
  g_hash_table_unref (self->by_shading);
  g_bytes_unref (self->source);
  g_free (self);
}

static char *
write_preamble (CytShading shading, GLenum stage)
{
  GString *text = g_string_new (
    epoxy_is_desktop_gl () ? "#version 330 core\n" : "#version 300 es\nprecision highp float;\n");

#define DEFINE_SWITCH(name)                                                                        \
  g_string_append_printf (text, "#define " #name " %d\n", (shading & CYT_SHADING_##name) != 0);
  CYT_SHADING_SWITCHES (DEFINE_SWITCH)
#undef DEFINE_SWITCH

  g_string_append (text, "#define POINT_SIZE " G_STRINGIFY (CYT_POINT_SIZE) ".0\n");
  g_string_append_printf (
    text, "#define VERTEX %d\n#define DIRECTIONAL_LIGHTS %u\n#define LOCAL_LIGHTS %u\n",
    stage == GL_VERTEX_SHADER, shading / CYT_SHADING_DIRECTIONAL_LIGHT % 16,
    shading / CYT_SHADING_LOCAL_LIGHT % 16);
  return g_string_free (text, FALSE);
}

static void
attach_stage (const CytPrograms *self, GLuint program, CytShading shading, GLenum stage)
{
  g_autofree char *preamble = write_preamble (shading, stage);
  const char *parts[] = { preamble, g_bytes_get_data (self->source, NULL) };
  GLuint shader = glCreateShader (stage);
  GLint compiled;

  glShaderSource (shader, G_N_ELEMENTS (parts), parts, NULL);
  glCompileShader (shader);
  glGetShaderiv (shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled)
    {
      char log[1024];

      glGetShaderInfoLog (shader, sizeof log, NULL, log);
      g_warning ("Shader variant %#x does not compile: %s", shading, log);
    }
  glAttachShader (program, shader);
  glDeleteShader (shader);
}

/* That frees them, and with them much of what the compiler made. */
static void
detach_stages (GLuint program)
{
  GLuint stages[2];
  GLsizei count = 0;

  glGetAttachedShaders (program, G_N_ELEMENTS (stages), &count, stages);
  for (GLsizei i = 0; i < count; i++)
    glDetachShader (program, stages[i]);
}

static gboolean
compile (const CytPrograms *self, GLuint program, CytShading shading)
{
  GLint linked;

  attach_stage (self, program, shading, GL_VERTEX_SHADER);
  attach_stage (self, program, shading, GL_FRAGMENT_SHADER);
  glLinkProgram (program);
  detach_stages (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  if (!linked)
    {
      char log[1024];

      glGetProgramInfoLog (program, sizeof log, NULL, log);
      g_warning ("Shader variant %#x does not link: %s", shading, log);
    }
  return linked;
}

static gboolean
load_or_compile (const CytPrograms *self, GLuint program, CytShading shading)
{
  g_autofree char *preamble = write_preamble (shading, GL_VERTEX_SHADER);
  g_autofree char *path =
    cyt_program_cache_locate (preamble, g_bytes_get_data (self->source, NULL));

  if (path == NULL)
    return compile (self, program, shading);
  if (cyt_program_cache_load (path, program))
    return TRUE;

  glProgramParameteri (program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  if (!compile (self, program, shading))
    return FALSE;
  cyt_program_cache_save (path, program);
  return TRUE;
}

static CytProgram *
build (const CytPrograms *self, CytShading shading)
{
  CytProgram *program = g_new0 (CytProgram, 1);
  GLuint id = glCreateProgram ();

  if (!load_or_compile (self, id, shading))
    {
      glDeleteProgram (id);
      return program;
    }

  *program = (CytProgram){
    .id = id,
    .projection = glGetUniformLocation (id, "u_projection"),
    .material = glGetUniformLocation (id, "u_material"),
    .lights = glGetUniformLocation (id, "u_lights"),
    .fog = glGetUniformLocation (id, "u_fog"),
  };
  return program;
}

const CytProgram *
cyt_programs_get (CytPrograms *self, CytShading shading)
{
  CytProgram *program = g_hash_table_lookup (self->by_shading, GUINT_TO_POINTER (shading));

  if (program == NULL)
    {
      program = build (self, shading);
      g_hash_table_insert (self->by_shading, GUINT_TO_POINTER (shading), program);
    }
  return program->id != 0 ? program : NULL;
}
