#include "tool/cyt-tool.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Each round of loading can start scripts that ask for more. */
#define MAX_SETTLING_ROUNDS 8

CytLocalWorld *
cyt_tool_open (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (path);
  CytLocalWorld *world = cyt_local_world_new (file);

  cyt_space_freeze_time (cyt_local_world_get_space (world), CYT_TOOL_EPOCH);
  return world;
}

void
cyt_tool_settle (CytSpace *space)
{
  CytLoader *loader = cyt_space_get_loader (space);
  guint rounds = 0;

  do
    {
      while (cyt_loader_is_busy (loader))
        g_main_context_iteration (NULL, TRUE);
      cyt_space_start_all_scripts (space);
      cyt_space_advance (space);
    }
  while (cyt_loader_is_busy (loader) && ++rounds < MAX_SETTLING_ROUNDS);
}

gboolean
cyt_tool_wait_for (CytLocalWorld *world, GError **error)
{
  cyt_tool_settle (cyt_local_world_get_space (world));
  if (cyt_local_world_get_error (world) != NULL)
    g_propagate_error (error, g_error_copy (cyt_local_world_get_error (world)));
  return cyt_local_world_get_error (world) == NULL;
}

gboolean
cyt_tool_prepare_to_draw (CytLocalWorld *world, CytOffscreen *offscreen, GError **error)
{
  cyt_tool_log_problems (cyt_local_world_get_space (world));
  cyt_space_get_navigator (cyt_local_world_get_space (world))->aspect =
    cyt_offscreen_get_aspect (offscreen);
  return cyt_tool_wait_for (world, error) && cyt_offscreen_wait (offscreen, error);
}

static void
print_problems (GListModel *problems, guint position, guint removed, guint added)
{
  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (CytProblem) problem = g_list_model_get_item (problems, i);
      g_autofree char *detail = cyt_text_for_terminal (problem->detail);

      g_printerr ("%s\n", detail);
    }
}

void
cyt_tool_log_problems (CytSpace *space)
{
  GListModel *problems = cyt_space_get_problems (space);

  print_problems (problems, 0, 0, g_list_model_get_n_items (problems));
  g_signal_connect (problems, "items-changed", G_CALLBACK (print_problems), NULL);
}

gboolean
cyt_tool_parse_seconds (const char *text, double *seconds)
{
  char *end;

  *seconds = g_ascii_strtod (text, &end);
  return end != text && *end == '\0' && isfinite (*seconds) && *seconds >= 0;
}

static void
free_pixels (guchar *pixels, gpointer unused)
{
  g_free (pixels);
}

GdkPixbuf *
cyt_tool_read_picture (CytOffscreen *offscreen)
{
  int width, height;
  guint8 *pixels = cyt_offscreen_read (offscreen, &width, &height);

  return gdk_pixbuf_new_from_data (pixels, GDK_COLORSPACE_RGB, FALSE, 8, width, height, 3 * width,
                                   free_pixels, NULL);
}

gboolean
cyt_tool_save_png (CytOffscreen *offscreen, const char *path, GError **error)
{
  g_autoptr (GdkPixbuf) picture = cyt_tool_read_picture (offscreen);
  g_autofree char *png = NULL;
  gsize size;

  /* Written whole and then renamed, so that nobody reads half a picture. */
  return gdk_pixbuf_save_to_buffer (picture, &png, &size, "png", error, "compression", "3", NULL)
         && g_file_set_contents_full (
           path, png, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
           0666, error);
}

void
cyt_tool_print_json (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (node, FALSE);
  g_autofree char *safe = cyt_text_for_terminal (text);

  g_print ("%s\n", safe);
}
