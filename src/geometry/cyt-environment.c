#include "geometry/cyt-environment.h"

#include "geometry/cyt-stage.h"

void
cyt_light_fill (CytLight *self, const CytNode *node, const CytMatrix *world)
{
  const CytDirectionalLightNode *common = (const CytDirectionalLightNode *) node;
  const CytPointLightNode *point = (const CytPointLightNode *) node;
  const CytSpotLightNode *spot = CYT_NODE_AS (SpotLight, node);

  self->is_on = common->on;
  self->is_directional = node->type->kind == CYT_NODE_DirectionalLight;
  self->color = cyt_vec3_scale (common->color, CLAMP (common->intensity, 0, 1));
  self->ambient = cyt_vec3_scale (common->color, CLAMP (common->ambientIntensity, 0, 1));
  if (self->is_directional)
    {
      self->direction = cyt_vec3_normalize (cyt_matrix_apply_vector (world, common->direction));
      return;
    }

  float scale = cyt_matrix_max_scale (world);
  CytVec3 attenuation = cyt_vec3_max (point->attenuation, CYT_VEC3_ZERO);

  self->position = cyt_matrix_apply (world, point->location);
  self->radius = point->radius * scale;
  self->attenuation =
    CYT_VEC3 (attenuation.x, attenuation.y / scale, attenuation.z / scale / scale);
  self->direction = spot != NULL
                      ? cyt_vec3_normalize (cyt_matrix_apply_vector (world, spot->direction))
                      : CYT_VEC3_ZERO;
  self->cut_off = spot != NULL ? spot->cutOffAngle : 2 * CYT_PI;
  self->beam_width = spot != NULL ? MIN (spot->beamWidth, spot->cutOffAngle) : 2 * CYT_PI;
}

static void
fill_background (CytEnvironment *self, const CytNode *bound)
{
  const CytBackgroundNode *background = CYT_NODE_OR_DEFAULT (Background, bound);
  CytMatrix world = cyt_node_get_world_matrix (bound);

  self->sky_colors = background->skyColor;
  self->sky_angles = background->skyAngle;
  self->ground_colors = background->groundColor;
  self->ground_angles = background->groundAngle;
  self->background_orientation = cyt_quat_from_matrix (&world);
  for (guint i = 0; i < CYT_PANORAMA_FACES; i++)
    self->panorama[i] = CYT_NODE_OR_DEFAULT (ImageTexture, background->panorama[i])->image;
}

void
cyt_environment_fill (CytEnvironment *self, const CytScene *scene)
{
  const CytNavigationInfoNode *navigation =
    CYT_NODE_OR_DEFAULT (NavigationInfo, cyt_scene_get_bound (scene, CYT_NODE_NavigationInfo));
  const CytFogNode *fog = CYT_NODE_OR_DEFAULT (Fog, cyt_scene_get_bound (scene, CYT_NODE_Fog));
  CytMatrix fog_world = cyt_node_get_world_matrix (cyt_scene_get_bound (scene, CYT_NODE_Fog));
  CytMatrix viewpoint_world =
    cyt_node_get_world_matrix (cyt_scene_get_bound (scene, CYT_NODE_Viewpoint));
  float viewer_scale = cyt_matrix_max_scale (&viewpoint_world);
  float radius = cyt_array_length (navigation->avatarSize) > 0
                   ? cyt_array_index (navigation->avatarSize, float, 0)
                   : 0;

  self->headlight = navigation->headlight;
  self->near_limit = (radius > 0 ? radius : 0.25f) / 2 * viewer_scale;
  self->far_limit = MAX (navigation->visibilityLimit, 0) * viewer_scale;

  self->fog_color = fog->color;
  self->fog_range = MAX (fog->visibilityRange, 0) * cyt_matrix_max_scale (&fog_world);
  self->fog_is_exponential = g_strcmp0 (fog->fogType, "EXPONENTIAL") == 0;

  fill_background (self, cyt_scene_get_bound (scene, CYT_NODE_Background));
}
