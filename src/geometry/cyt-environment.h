/* Lights, fog and background, in the form that is drawn. */

#pragma once

#include "vrml/run/cyt-scene.h"

G_BEGIN_DECLS

typedef struct _CytLight CytLight;

/* In world coordinates. */
struct _CytLight
{
  gboolean is_on;
  gboolean is_directional;
  CytVec3 color; /* times its intensity */
  CytVec3 ambient;
  CytVec3 direction;

  CytVec3 position;
  float radius;
  CytVec3 attenuation;
  float beam_width, cut_off; /* both beyond pi for a PointLight */

  const CytLight *next; /* the next DirectionalLight in scope */
};

typedef struct
{
  gboolean headlight;
  float near_limit; /* nothing nearer need be drawn */
  float far_limit;  /* 0 for none */

  CytVec3 fog_color;
  float fog_range; /* 0 for none */
  gboolean fog_is_exponential;

  /* Borrowed from the Background, and good until the next event. */
  const CytArray *sky_colors, *sky_angles, *ground_colors, *ground_angles;
  CytImage *panorama[CYT_PANORAMA_FACES]; /* front, back, left, right, top, bottom */
  CytQuat background_orientation;
} CytEnvironment;

/* Leaves @self->next alone. */
void cyt_light_fill (CytLight *self, const CytNode *node, const CytMatrix *world);

/* From the scene's bound nodes. */
void cyt_environment_fill (CytEnvironment *self, const CytScene *scene);

G_END_DECLS
