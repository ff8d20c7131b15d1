// Both stages of every program, in the dialect that GLSL 3.30 and ES 3.00 share.
// cyt-programs.c defines the switches. Everything is in the eye's coordinates.

#if VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#define LIT_PER_PIXEL (LIT == 1 && PER_PIXEL == 1)
#define LIT_PER_VERTEX (LIT == 1 && PER_PIXEL == 0)
#define LIGHTS (DIRECTIONAL_LIGHTS + LOCAL_LIGHTS)

// emissive, ambient intensity; specular, exponent; opacity
uniform vec4 u_material[3];

#if LIGHTS > 0
// colour, radius; ambient colour, beam width; direction, cut-off; position; attenuation
uniform vec4 u_lights[5 * LIGHTS];
#endif

// Without a texture, a vertex's lighting is one colour. With one, the part that multiplies the
// texture travels apart from the part that is added to it.
VARYING vec3 v_color;
#if LIT_PER_VERTEX && TWO_SIDED
VARYING vec3 v_back_color;
#endif
#if LIT_PER_VERTEX && TEXTURED
VARYING vec3 v_added;
#endif
#if LIT_PER_PIXEL
VARYING vec3 v_normal;
#endif
#if LIT_PER_PIXEL || FOG
VARYING vec3 v_position;
#endif
#if TEXTURED
VARYING vec2 v_tex_coord;
#endif

#if LIT
struct Lighting {
  vec3 diffuse;
  vec3 added;
};

void add_light(inout Lighting sum, int at, vec3 toward, float strength, vec3 normal, vec3 to_eye)
{
#if LIGHTS > 0
  float facing = max(dot(normal, toward), 0.0);

  sum.diffuse += strength * (u_lights[at + 1].rgb * u_material[0].a + u_lights[at].rgb * facing);
#if SPECULAR
  float glint = pow(max(dot(normal, normalize(toward + to_eye)), 1e-6), u_material[1].a);

  sum.added += strength * sign(facing) * glint * u_lights[at].rgb * u_material[1].rgb;
#endif
#endif
}

// The lighting equation of ISO/IEC 14772-1, 4.14.4.
Lighting light(vec3 position, vec3 normal)
{
  Lighting sum = Lighting(vec3(0.0), u_material[0].rgb);
  vec3 to_eye = -normalize(position);

#if DIRECTIONAL_LIGHTS > 0
  for (int i = 0; i < DIRECTIONAL_LIGHTS; i++)
    add_light(sum, 5 * i, -u_lights[5 * i + 2].xyz, 1.0, normal, to_eye);
#endif
#if LOCAL_LIGHTS > 0
  for (int i = DIRECTIONAL_LIGHTS; i < LIGHTS; i++) {
    vec3 toward = u_lights[5 * i + 3].xyz - position;
    float away = length(toward);
    float strength = step(away, u_lights[5 * i].a)
                     / max(dot(u_lights[5 * i + 4].xyz, vec3(1.0, away, away * away)), 1.0);

    toward /= away;
#if SPOT_LIGHTS
    float angle = acos(clamp(dot(-toward, u_lights[5 * i + 2].xyz), -1.0, 1.0));
    float cut_off = u_lights[5 * i + 2].a;

    strength *= clamp((cut_off - angle) / max(cut_off - u_lights[5 * i + 1].a, 1e-6), 0.0, 1.0);
#endif
    add_light(sum, 5 * i, toward, strength, normal, to_eye);
  }
#endif
  return sum;
}
#endif

#if VERTEX

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec3 a_color;
layout(location = 3) in vec3 a_tex_source; // the texture coordinate, or else the position

#if BATCHED == 0
// A CytPlacing
layout(location = 4) in mat3x4 a_to_eye;
layout(location = 7) in vec4 a_tint; // colour, inverse scale
layout(location = 8) in mat2x4 a_tex_rows;
#endif

uniform vec4 u_projection;

void main()
{
#if BATCHED
  vec3 position = a_position;
#else
  mat4x3 to_eye = mat4x3(a_to_eye[0], a_to_eye[1], a_to_eye[2]);
  vec3 position = to_eye * vec4(a_position, 1.0);
#endif

  gl_Position = vec4(position.xy * u_projection.xy, position.z * u_projection.z + u_projection.w, -position.z);
#if POINTS
  gl_PointSize = POINT_SIZE;
#endif
#if COLORED
  v_color = a_color;
#else
  v_color = a_tint.rgb;
#endif
#if LIT && BATCHED
  vec3 normal = normalize(a_normal);
#elif LIT
  mat3 axes = mat3(to_eye) * a_tint.w;
  mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  vec3 normal = normalize(cofactors * a_normal) * sign(a_tint.w);
#endif
#if LIT_PER_PIXEL
  v_normal = normal;
#endif
#if LIT_PER_VERTEX
  Lighting front = light(position, normal);
#if TWO_SIDED
  Lighting back = light(position, -normal);
#endif
#if TEXTURED
  v_added = front.added;
  front.added = vec3(0.0);
#if TWO_SIDED
  v_added = max(v_added, back.added);
  back.added = vec3(0.0);
#endif
#endif
#if TWO_SIDED
  v_back_color = v_color * back.diffuse + back.added;
#endif
  v_color = v_color * front.diffuse + front.added;
#endif
#if LIT_PER_PIXEL || FOG
  v_position = position;
#endif
#if TEXTURED && BATCHED
  v_tex_coord = a_tex_source.xy;
#elif TEXTURED
  v_tex_coord = vec4(a_tex_source, 1.0) * a_tex_rows;
#endif
}

#else

uniform sampler2D u_texture;
uniform vec4 u_fog; // colour, range

out vec4 o_color;

void main()
{
  vec4 color = vec4(v_color, u_material[2].x);

#if LIT_PER_VERTEX && TWO_SIDED
  color.rgb = gl_FrontFacing ? color.rgb : v_back_color;
#endif
#if TEXTURED
  color *= texture(u_texture, v_tex_coord);
#endif
#if CUTOUT
  if (color.a < 0.5)
    discard;
#endif
#if LIT_PER_VERTEX && TEXTURED
  color.rgb += v_added;
#endif
#if LIT_PER_PIXEL
  Lighting lighting = light(v_position, normalize(TWO_SIDED == 0 || gl_FrontFacing ? v_normal : -v_normal));

  color.rgb = color.rgb * lighting.diffuse + lighting.added;
#endif
#if FOG
  float away = length(v_position);
  float remaining = max(u_fog.a - away, u_fog.a * 1e-6);

  color.rgb = mix(u_fog.rgb, min(color.rgb, 1.0), EXPONENTIAL_FOG == 1 ? exp(-away / remaining) : remaining / u_fog.a);
#endif
  o_color = color;
}

#endif
