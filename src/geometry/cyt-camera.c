#include "geometry/cyt-camera.h"

CytMatrix
cyt_camera_get_matrix (const CytCamera *self)
{
  return cyt_matrix_rigid (self->position, self->orientation);
}

CytVec3
cyt_camera_get_forward (const CytCamera *self)
{
  return cyt_quat_apply (self->orientation, CYT_VEC3 (0, 0, -1));
}

CytVec2
cyt_camera_get_extent (const CytCamera *self)
{
  float smaller = tanf (self->field_of_view / 2);

  return self->aspect >= 1 ? (CytVec2){ smaller * self->aspect, smaller }
                           : (CytVec2){ smaller, smaller / self->aspect };
}

CytRay
cyt_camera_get_ray (const CytCamera *self, CytVec2 point)
{
  CytVec2 extent = cyt_camera_get_extent (self);

  return (CytRay){ self->position,
                   cyt_quat_apply (
                     self->orientation,
                     cyt_vec3_normalize (CYT_VEC3 (point.x * extent.x, point.y * extent.y, -1))) };
}

CytFrustum
cyt_camera_get_frustum (const CytCamera *self)
{
  CytVec2 extent = cyt_camera_get_extent (self);
  CytFrustum frustum = {
    self->position,
    { { 1, 0, -extent.x }, { -1, 0, -extent.x }, { 0, 1, -extent.y }, { 0, -1, -extent.y } }
  };

  for (guint i = 0; i < G_N_ELEMENTS (frustum.normals); i++)
    frustum.normals[i] = cyt_quat_apply (self->orientation, frustum.normals[i]);
  return frustum;
}

gboolean
cyt_frustum_equal (const CytFrustum *a, const CytFrustum *b)
{
  for (guint i = 0; i < G_N_ELEMENTS (a->normals); i++)
    if (!cyt_vec3_equal (a->normals[i], b->normals[i]))
      return FALSE;
  return cyt_vec3_equal (a->eye, b->eye);
}

void
cyt_camera_frame (CytCamera *self, CytBox box)
{
  if (cyt_box_is_empty (box))
    return;

  float radius = cyt_vec3_length (cyt_box_half_size (box));

  self->position =
    cyt_vec3_add_scaled (cyt_box_center (box), cyt_camera_get_forward (self),
                         -(radius > 0 ? radius : 1) / sinf (self->field_of_view / 2));
}
