#include "vrml/cyt-math.h"

CytVec3
cyt_vec3_perpendicular (CytVec3 a)
{
  CytVec3 other = fabsf (a.x) > fabsf (a.y) ? CYT_VEC3_UP : CYT_VEC3 (1, 0, 0);

  return cyt_vec3_normalize (cyt_vec3_cross (a, other));
}

static CytQuat
normalize_quat (CytQuat q)
{
  float length = sqrtf (cyt_vec3_dot (q.v, q.v) + q.w * q.w);

  return length > 0 ? (CytQuat){ cyt_vec3_scale (q.v, 1 / length), q.w / length }
                    : CYT_QUAT_IDENTITY;
}

CytQuat
cyt_quat_about (CytVec3 axis, float angle)
{
  if (angle == 0 || cyt_vec3_equal (axis, CYT_VEC3_ZERO))
    return CYT_QUAT_IDENTITY;
  return (CytQuat){ cyt_vec3_scale (cyt_vec3_normalize (axis), sinf (angle / 2)),
                    cosf (angle / 2) };
}

CytQuat
cyt_quat_from_rotation (CytRotation rotation)
{
  return cyt_quat_about (rotation.axis, rotation.angle);
}

CytQuat
cyt_quat_between (CytVec3 from, CytVec3 to)
{
  from = cyt_vec3_normalize (from);
  to = cyt_vec3_normalize (to);

  float cosine = cyt_vec3_dot (from, to);

  if (cosine < -0.999999f)
    return (CytQuat){ cyt_vec3_perpendicular (from), 0 };
  return normalize_quat ((CytQuat){ cyt_vec3_cross (from, to), 1 + cosine });
}

CytQuat
cyt_quat_from_matrix (const CytMatrix *m)
{
  CytVec3 z = cyt_vec3_normalize (m->z);
  CytVec3 x = cyt_vec3_normalize (cyt_vec3_cross (m->y, z));
  CytVec3 y = cyt_vec3_cross (z, x);

  /* Each form is the same quaternion scaled; the one chosen is far from zero. */
  if (x.x + y.y + z.z > 0)
    return normalize_quat ((CytQuat){ { y.z - z.y, z.x - x.z, x.y - y.x }, 1 + x.x + y.y + z.z });
  if (x.x > y.y && x.x > z.z)
    return normalize_quat ((CytQuat){ { 1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z }, y.z - z.y });
  if (y.y > z.z)
    return normalize_quat ((CytQuat){ { y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z }, z.x - x.z });
  return normalize_quat ((CytQuat){ { z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y }, x.y - y.x });
}

CytRotation
cyt_quat_to_rotation (CytQuat q)
{
  float sine = cyt_vec3_length (q.v);

  if (sine == 0)
    return (CytRotation){ { 0, 0, 1 }, 0 };
  return (CytRotation){ cyt_vec3_scale (q.v, copysignf (1, q.w) / sine),
                        2 * atan2f (sine, fabsf (q.w)) };
}

CytQuat
cyt_quat_multiply (CytQuat outer, CytQuat inner)
{
  CytVec3 v = cyt_vec3_add_scaled (cyt_vec3_cross (outer.v, inner.v), inner.v, outer.w);

  return normalize_quat ((CytQuat){ cyt_vec3_add_scaled (v, outer.v, inner.w),
                                    outer.w * inner.w - cyt_vec3_dot (outer.v, inner.v) });
}

CytQuat
cyt_quat_invert (CytQuat q)
{
  return (CytQuat){ cyt_vec3_scale (q.v, -1), q.w };
}

CytQuat
cyt_quat_slerp (CytQuat a, CytQuat b, float t)
{
  float cosine = cyt_vec3_dot (a.v, b.v) + a.w * b.w;
  float of_a = 1 - t, of_b = t;

  if (fabsf (cosine) < 0.9999f)
    {
      float angle = acosf (fabsf (cosine));

      of_a = sinf (of_a * angle);
      of_b = sinf (of_b * angle);
    }
  if (cosine < 0)
    of_b = -of_b;
  return normalize_quat ((CytQuat){ cyt_vec3_add_scaled (cyt_vec3_scale (a.v, of_a), b.v, of_b),
                                    a.w * of_a + b.w * of_b });
}

CytVec3
cyt_quat_apply (CytQuat q, CytVec3 v)
{
  CytVec3 twice = cyt_vec3_scale (cyt_vec3_cross (q.v, v), 2);

  return cyt_vec3_add (cyt_vec3_add_scaled (v, twice, q.w), cyt_vec3_cross (q.v, twice));
}

CytMatrix
cyt_matrix_compose (CytVec3 translation, CytQuat rotation, CytVec3 scale)
{
  return (CytMatrix){ cyt_quat_apply (rotation, CYT_VEC3 (scale.x, 0, 0)),
                      cyt_quat_apply (rotation, CYT_VEC3 (0, scale.y, 0)),
                      cyt_quat_apply (rotation, CYT_VEC3 (0, 0, scale.z)), translation };
}

CytMatrix
cyt_matrix_rigid (CytVec3 translation, CytQuat rotation)
{
  return cyt_matrix_compose (translation, rotation, CYT_VEC3 (1, 1, 1));
}

double
cyt_matrix_determinant (const CytMatrix *m)
{
  CytVec3 across = cyt_vec3_cross (m->y, m->z);

  return (double) m->x.x * across.x + (double) m->x.y * across.y + (double) m->x.z * across.z;
}

/* The inverse's transpose, times the determinant, times @factor. */
static CytMatrix
cofactors (const CytMatrix *m, double factor)
{
  return (CytMatrix){ cyt_vec3_cross (cyt_vec3_scale (m->y, factor), m->z),
                      cyt_vec3_cross (cyt_vec3_scale (m->z, factor), m->x),
                      cyt_vec3_cross (cyt_vec3_scale (m->x, factor), m->y) };
}

gboolean
cyt_matrix_invert (const CytMatrix *m, CytMatrix *inverse)
{
  float factor = 1 / cyt_matrix_determinant (m);

  if (!isfinite (factor))
    {
      *inverse = CYT_MATRIX_IDENTITY;
      return FALSE;
    }

  CytMatrix rows = cofactors (m, factor);
  CytVec3 back = cyt_vec3_scale (m->origin, -1);

  inverse->x = CYT_VEC3 (rows.x.x, rows.y.x, rows.z.x);
  inverse->y = CYT_VEC3 (rows.x.y, rows.y.y, rows.z.y);
  inverse->z = CYT_VEC3 (rows.x.z, rows.y.z, rows.z.z);
  inverse->origin = cyt_matrix_apply_vector (inverse, back);
  return TRUE;
}

CytMatrix
cyt_matrix_for_normals (const CytMatrix *m)
{
  double scale = cyt_matrix_max_scale (m);

  return cofactors (m, copysign (1 / (scale * scale), cyt_matrix_determinant (m)));
}

float
cyt_matrix_max_scale (const CytMatrix *m)
{
  float x = cyt_vec3_dot (m->x, m->x), y = cyt_vec3_dot (m->y, m->y), z = cyt_vec3_dot (m->z, m->z);

  return sqrtf (MAX (x, MAX (y, z)));
}

CytMatrix
cyt_matrix_from_parts (const CytTransformParts *parts)
{
  CytQuat rotation = cyt_quat_from_rotation (parts->rotation),
          frame = cyt_quat_from_rotation (parts->scale_orientation);
  CytMatrix m = cyt_matrix_compose (
    CYT_VEC3_ZERO, frame.w == 1 ? rotation : cyt_quat_multiply (rotation, frame), parts->scale);

  if (frame.w != 1)
    {
      CytMatrix back = cyt_matrix_rigid (CYT_VEC3_ZERO, cyt_quat_invert (frame));

      m = cyt_matrix_multiply (&m, &back);
    }
  m.origin = cyt_vec3_sub (cyt_vec3_add (parts->translation, parts->center),
                           cyt_matrix_apply_vector (&m, parts->center));
  return m;
}

/* Turns two axes within their plane. */
static void
turn_pair (CytVec3 *a, CytVec3 *b, float angle)
{
  CytVec3 first = cyt_vec3_add_scaled (cyt_vec3_scale (*a, cosf (angle)), *b, sinf (angle));

  *b = cyt_vec3_add_scaled (cyt_vec3_scale (*b, cosf (angle)), *a, -sinf (angle));
  *a = first;
}

/* Jacobi's method: finds three axes at right angles that @m leaves at right angles. */
CytTransformParts
cyt_matrix_decompose (const CytMatrix *m)
{
  enum
  {
    SWEEPS = 8
  };
  CytVec3 axes[] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, images[] = { m->x, m->y, m->z };

  for (guint step = 0; step < 3 * SWEEPS; step++)
    {
      guint i = step % 3, j = (step + 1) % 3;
      float overlap = cyt_vec3_dot (images[i], images[j]), first = cyt_vec3_length (images[i]),
            second = cyt_vec3_length (images[j]);

      if (fabsf (overlap) <= 1e-6f * first * second)
        continue;

      float angle = atan2f (2 * overlap, first * first - second * second) / 2;

      turn_pair (&axes[i], &axes[j], angle);
      turn_pair (&images[i], &images[j], angle);
    }

  CytVec3 scale = CYT_VEC3 (copysignf (cyt_vec3_length (images[0]), cyt_matrix_determinant (m)),
                            cyt_vec3_length (images[1]), cyt_vec3_length (images[2]));

  /* A flattened axis still needs a direction. */
  for (guint i = 0; i < 3; i++)
    if (cyt_vec3_equal (images[i], CYT_VEC3_ZERO))
      images[i] = cyt_vec3_cross (images[(i + 1) % 3], images[(i + 2) % 3]);

  CytQuat frame = cyt_quat_from_matrix (&(CytMatrix){ axes[0], axes[1], axes[2] });
  CytQuat turned = cyt_quat_from_matrix (&(CytMatrix){ images[0], images[1], images[2] });

  return (CytTransformParts){
    m->origin, cyt_quat_to_rotation (cyt_quat_multiply (turned, cyt_quat_invert (frame))), scale,
    cyt_quat_to_rotation (frame)
  };
}
