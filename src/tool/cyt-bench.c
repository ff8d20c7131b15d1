/* cytosol-tool bench. docs/performance.md gives the method. */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "tool/cyt-tool.h"

#define WARM_UP_FRAMES 6
#define FEWEST_FRAMES 5
#define FRAMES_PER_SECOND 60.0
#define SWAY_RADIANS 0.15f
#define SWAY_PER_FRAME 0.1f

typedef struct
{
  double wall, cpu;
} Instant;

typedef struct
{
  CytSpace *space;
  CytOffscreen *offscreen;
  CytCamera home;
} Bench;

static double
read_clock (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

/* In milliseconds. */
static Instant
since (Instant start)
{
  return (Instant){ read_clock (CLOCK_MONOTONIC) - start.wall,
                    read_clock (CLOCK_PROCESS_CPUTIME_ID) - start.cpu };
}

static Instant
now (void)
{
  return since ((Instant){});
}

static CytFrameStats
draw_frame (const Bench *self, guint frame)
{
  CytQuat sway = cyt_quat_about (CYT_VEC3_UP, SWAY_RADIANS * sinf (frame * SWAY_PER_FRAME));
  CytMatrix eye = cyt_matrix_rigid (cyt_quat_apply (sway, self->home.position),
                                    cyt_quat_multiply (sway, self->home.orientation));
  CytNavigator *navigator = cyt_space_get_navigator (self->space);
  CytMatrix into_frame;

  cyt_matrix_invert (&navigator->frame, &into_frame);
  eye = cyt_matrix_multiply (&into_frame, &eye);
  cyt_navigator_place (navigator, eye.origin, cyt_quat_from_matrix (&eye));

  cyt_space_freeze_time (self->space, CYT_TOOL_EPOCH + frame / FRAMES_PER_SECOND);
  cyt_tool_settle (self->space);
  return cyt_offscreen_draw (self->offscreen, cyt_space_get_stage (self->space),
                             cyt_space_get_camera (self->space));
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
percentile (GArray *samples, double share)
{
  g_array_sort (samples, compare_numbers);
  return g_array_index (samples, double, (guint) ceil (share * samples->len) - 1);
}

static void
set_milliseconds (JsonObject *result, const char *key, double milliseconds)
{
  json_object_set_double_member (result, key, round (milliseconds * 100) / 100);
}

static void
time_frames (const Bench *self, double seconds, JsonObject *result)
{
  g_autoptr (GArray) wall = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) cpu = g_array_new (FALSE, FALSE, sizeof (double));
  guint frame = 1;
  struct rusage usage;

  while (frame <= WARM_UP_FRAMES)
    draw_frame (self, frame++);
  cyt_renderer_finish_levels (cyt_offscreen_get_renderer (self->offscreen));

  for (Instant start = now (); wall->len < FEWEST_FRAMES || since (start).wall < seconds * 1e3;)
    {
      Instant before = now ();

      draw_frame (self, frame++);

      Instant taken = since (before);

      g_array_append_val (wall, taken.wall);
      g_array_append_val (cpu, taken.cpu);
    }
  getrusage (RUSAGE_SELF, &usage);

  set_milliseconds (result, "frame_ms", percentile (wall, 0.5));
  set_milliseconds (result, "frame_p99_ms", percentile (wall, 0.99));
  set_milliseconds (result, "frame_cpu_ms", percentile (cpu, 0.5));
  json_object_set_int_member (result, "frames", wall->len);
  json_object_set_int_member (result, "triangles",
                              cyt_stage_count_triangles (cyt_space_get_stage (self->space)));
  json_object_set_int_member (result, "gl_primitives", draw_frame (self, frame).primitives);
  json_object_set_int_member (result, "peak_rss_kb", usage.ru_maxrss);
}

static void
note_time (Instant *instant)
{
  *instant = now ();
}

int
cyt_tool_bench (int argc, char **argv)
{
  /* Dynamic linking ran before main(), and its processor time stands in for its wall time. */
  const Instant process_start = { now ().wall - now ().cpu, 0 };
  g_autofree char *duration = NULL;
  g_autofree char *png = NULL;
  double seconds = 4;
  const GOptionEntry entries[] = {
    { "seconds", 0, 0, G_OPTION_ARG_STRING, &duration,
      N_ ("How long to draw frames for (default: 4)"), N_ ("S") },
    { "png", 0, 0, G_OPTION_ARG_FILENAME, &png,
      N_ ("Afterwards, draw the first frame again to this file"), N_ ("OUT") },
    G_OPTION_ENTRY_NULL,
  };

  cyt_program_parse (
    &argc, &argv, _ ("FILE"),
    _ ("Times loading a file and drawing it at 1280x720, and prints a line of JSON."), entries);
  if (argc != 2)
    return cyt_program_misuse (_ ("give one file"));
  if (duration != NULL && !cyt_tool_parse_seconds (duration, &seconds))
    return cyt_program_misuse (_ ("--seconds must be a number, such as 2.5"));

  Instant load_start = now (), loaded = load_start;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) result = json_object_new ();
  g_autoptr (CytLocalWorld) world = cyt_tool_open (argv[1]);
  g_autoptr (CytOffscreen) offscreen = cyt_offscreen_begin (CYT_TOOL_WIDTH, CYT_TOOL_HEIGHT);

  g_signal_connect_swapped (world, "loaded", G_CALLBACK (note_time), &loaded);
  if (!cyt_tool_prepare_to_draw (world, offscreen, &error))
    return cyt_program_fail (error);

  const Bench bench = { cyt_local_world_get_space (world), offscreen,
                        cyt_space_get_camera (cyt_local_world_get_space (world)) };

  draw_frame (&bench, 0);

  Instant first_frame = since (process_start);

  json_object_set_string_member (result, "peer", "cytosol");
  set_milliseconds (result, "load_ms", loaded.wall - load_start.wall);
  set_milliseconds (result, "load_cpu_ms", loaded.cpu - load_start.cpu);
  set_milliseconds (result, "first_frame_ms", first_frame.wall);
  set_milliseconds (result, "first_frame_cpu_ms", first_frame.cpu);
  time_frames (&bench, seconds, result);

  if (png != NULL)
    draw_frame (&bench, 0);
  if (png != NULL && !cyt_tool_save_png (offscreen, png, &error))
    return cyt_program_fail (error);
  cyt_tool_print_json (result);
  return EXIT_SUCCESS;
}
