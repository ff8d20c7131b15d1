/* cytosol-tool snapshot */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "tool/cyt-tool.h"

#define MAX_SIDE 16384
#define STEPS_PER_SECOND 30
#define MAX_STEPS 1000

static gboolean
parse_size (const char *text, int *width, int *height)
{
  g_auto (GStrv) parts = g_strsplit_set (text, "xX", -1);
  gint64 sides[2];

  if (g_strv_length (parts) != 2
      || !g_ascii_string_to_signed (parts[0], 10, 1, MAX_SIDE, &sides[0], NULL)
      || !g_ascii_string_to_signed (parts[1], 10, 1, MAX_SIDE, &sides[1], NULL))
    return FALSE;

  *width = sides[0];
  *height = sides[1];
  return TRUE;
}

/* In steps, so that timers can start each other as they would in the window. */
static void
run_for (CytSpace *space, double seconds)
{
  guint steps = MIN (ceil (seconds * STEPS_PER_SECOND), MAX_STEPS);

  for (guint step = 1; step <= steps; step++)
    {
      cyt_space_freeze_time (space, CYT_TOOL_EPOCH + seconds * step / steps);
      cyt_tool_settle (space);
    }
}

static CytCamera
choose_camera (CytSpace *space, gboolean fit)
{
  CytCamera camera = cyt_space_get_camera (space);

  if (fit)
    {
      CytStage *stage = cyt_space_get_stage (space);

      cyt_camera_frame (&camera, cyt_stage_get_bounds (stage));

      CytMatrix viewer = cyt_camera_get_matrix (&camera);

      cyt_stage_update (stage, &viewer);
      stage->environment.far_limit = 0;
    }
  return camera;
}

int
cyt_tool_snapshot (int argc, char **argv)
{
  g_autofree char *size = NULL;
  g_autofree char *time = NULL;
  gboolean exact = FALSE, fit = FALSE;
  int width = CYT_TOOL_WIDTH, height = CYT_TOOL_HEIGHT;
  double seconds = 0;
  const GOptionEntry entries[] = {
    { "size", 0, 0, G_OPTION_ARG_STRING, &size, N_ ("The picture’s size (default: 1280x720)"),
      N_ ("WxH") },
    { "time", 0, 0, G_OPTION_ARG_STRING, &time, N_ ("Let the world run this long after loading"),
      N_ ("SECONDS") },
    { "exact", 0, 0, G_OPTION_ARG_NONE, &exact, N_ ("Turn off culling and detail levels") },
    { "fit", 0, 0, G_OPTION_ARG_NONE, &fit, N_ ("Frame the whole world") },
    G_OPTION_ENTRY_NULL,
  };

  cyt_program_parse (&argc, &argv, _ ("FILE OUT.png"), _ ("Draws a file from its first Viewpoint."),
                     entries);
  if (argc != 3)
    return cyt_program_misuse (_ ("give a file to read and a picture to write"));
  if (size != NULL && !parse_size (size, &width, &height))
    return cyt_program_misuse (_ ("--size must be like 640x480, with sides of at most %d"),
                               MAX_SIDE);
  if (time != NULL && !cyt_tool_parse_seconds (time, &seconds))
    return cyt_program_misuse (_ ("--time must be a number of seconds, such as 2.5"));

  g_autoptr (GError) error = NULL;
  g_autoptr (CytLocalWorld) world = cyt_tool_open (argv[1]);
  g_autoptr (CytOffscreen) offscreen = cyt_offscreen_begin (width, height);
  CytSpace *space = cyt_local_world_get_space (world);

  if (!cyt_tool_prepare_to_draw (world, offscreen, &error))
    return cyt_program_fail (error);

  if (exact || fit)
    cyt_space_see_everything (space);
  cyt_space_update_stage (space);
  run_for (space, seconds);
  if (exact)
    cyt_renderer_set_detail (cyt_offscreen_get_renderer (offscreen), CYT_DETAIL_EXACT);
  cyt_offscreen_draw_settled (offscreen, cyt_space_get_stage (space), choose_camera (space, fit));
  return cyt_tool_save_png (offscreen, argv[2], &error) ? EXIT_SUCCESS : cyt_program_fail (error);
}
