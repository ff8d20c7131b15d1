#include "geometry/cyt-surface.h"

const CytSurface cyt_surface_default = { .diffuse = { 1, 1, 1 },
                                         .opacity = 1,
                                         .tex_rows = { { 1, 0, 0 }, { 0, 1, 0 } } };

static CytVec3
clamp_color (CytVec3 color)
{
  return cyt_vec3_min (cyt_vec3_max (color, CYT_VEC3_ZERO), CYT_VEC3 (1, 1, 1));
}

static void
fill_material (CytSurface *self, const CytMaterialNode *material)
{
  self->is_lit = TRUE;
  self->diffuse = clamp_color (material->diffuseColor);
  self->emissive = clamp_color (material->emissiveColor);
  self->specular = clamp_color (material->specularColor);
  self->ambient = CLAMP (material->ambientIntensity, 0, 1);
  self->shininess = CLAMP (material->shininess, 0, 1);
  self->opacity = 1 - CLAMP (material->transparency, 0, 1);
}

static void
fill_texture (CytSurface *self, CytImage *image, gboolean repeat_s, gboolean repeat_t)
{
  g_set_object (&self->image, image);
  self->repeat_s = repeat_s;
  self->repeat_t = repeat_t;
}

/* Translate, then rotate and scale about the centre (6.49). */
static void
fill_texture_transform (CytSurface *self, const CytTextureTransformNode *node)
{
  float cosine = cosf (node->rotation), sine = sinf (node->rotation);
  CytVec2 shift = { node->translation.x + node->center.x, node->translation.y + node->center.y };

  self->tex_rows[0] =
    cyt_vec3_scale (CYT_VEC3 (cosine, -sine, cosine * shift.x - sine * shift.y), node->scale.x);
  self->tex_rows[1] =
    cyt_vec3_scale (CYT_VEC3 (sine, cosine, sine * shift.x + cosine * shift.y), node->scale.y);
  self->tex_rows[0].z -= node->center.x;
  self->tex_rows[1].z -= node->center.y;
}

void
cyt_surface_fill (CytSurface *self, const CytAppearanceNode *appearance)
{
  const CytMaterialNode *material = CYT_NODE_AS (Material, appearance->material);
  const CytImageTextureNode *fetched = CYT_NODE_AS (ImageTexture, appearance->texture);
  const CytMovieTextureNode *movie = CYT_NODE_AS (MovieTexture, appearance->texture);
  CytPixelTextureNode *written = CYT_NODE_AS (PixelTexture, appearance->texture);

  cyt_surface_clear (self);
  *self = cyt_surface_default;
  if (material != NULL)
    fill_material (self, material);

  if (written != NULL && written->node.compiled == NULL)
    written->node.compiled = cyt_image_new_from_field (written->image);
  if (written != NULL)
    fill_texture (self, written->node.compiled, written->repeatS, written->repeatT);
  if (fetched != NULL)
    fill_texture (self, fetched->image, fetched->repeatS, fetched->repeatT);
  if (movie != NULL)
    fill_texture (self, movie->image, movie->repeatS, movie->repeatT);
  if (self->image != NULL)
    fill_texture_transform (self,
                            CYT_NODE_OR_DEFAULT (TextureTransform, appearance->textureTransform));
}

CytVec3
cyt_surface_get_color (const CytSurface *self, CytMeshKind kind)
{
  /* Lines and points take no light, and show the emissive colour (6.24). */
  if (kind != CYT_MESH_TRIANGLES)
    return self->is_lit ? self->emissive : self->diffuse;
  return self->image != NULL && !self->image->is_grey ? CYT_VEC3 (1, 1, 1) : self->diffuse;
}

CytTextureMapping
cyt_surface_get_mapping (const CytSurface *self, const CytMesh *mesh)
{
  CytVec3 axes[2] = { { 1, 0, 0 }, { 0, 1, 0 } };
  float offsets[2] = { 0, 0 };
  CytTextureMapping mapping;

  if (mesh->tex_coords == NULL)
    cyt_mesh_get_default_mapping (mesh, axes, offsets);
  for (guint i = 0; i < 2; i++)
    {
      CytVec3 row = self->tex_rows[i];

      mapping.rows[i].axis = cyt_vec3_add_scaled (cyt_vec3_scale (axes[0], row.x), axes[1], row.y);
      mapping.rows[i].offset = row.x * offsets[0] + row.y * offsets[1] + row.z;
    }
  return mapping;
}

void
cyt_surface_clear (CytSurface *self)
{
  g_clear_object (&self->image);
}
