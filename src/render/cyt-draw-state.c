#include "render/cyt-draw-state.h"

guint
cyt_draw_state_hash (gconstpointer state)
{
  const CytDrawState *self = state;
  const CytSurface *surface = self->surface;
  double sum =
    surface->ambient + surface->shininess
    + cyt_vec3_dot (cyt_vec3_add (surface->emissive, surface->specular), CYT_VEC3 (3, 50, 700));

  return (self->shading + 31 * self->light_set) ^ g_direct_hash (surface->image)
         ^ (guint) (sum * 1e5);
}

gboolean
cyt_draw_state_equal (gconstpointer first, gconstpointer second)
{
  const CytDrawState *a = first, *b = second;
  const CytSurface *s = a->surface, *t = b->surface;

  return a->shading == b->shading && a->light_set == b->light_set
         && (s == t
             || (s->image == t->image && s->repeat_s == t->repeat_s && s->repeat_t == t->repeat_t
                 && s->ambient == t->ambient && s->shininess == t->shininess
                 && s->opacity == t->opacity && cyt_vec3_equal (s->emissive, t->emissive)
                 && cyt_vec3_equal (s->specular, t->specular)));
}

CytShading
cyt_shading_for_surface (const CytMesh *mesh, const CytSurface *surface)
{
  const CytImage *image = mesh->kind == CYT_MESH_TRIANGLES ? surface->image : NULL;
  CytShading shading = mesh->kind == CYT_MESH_POINTS ? CYT_SHADING_POINTS : 0;

  if (mesh->colors != NULL && (image == NULL || image->is_grey))
    shading |= CYT_SHADING_COLORED;
  if (image != NULL)
    shading |= CYT_SHADING_TEXTURED;
  if (image != NULL && image->alpha == CYT_ALPHA_CUTOUT)
    shading |= CYT_SHADING_CUTOUT;
  return shading;
}
