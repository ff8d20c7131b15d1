/* cytosol-tool info */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "tool/cyt-tool.h"
#include "world/things/cyt-conversion.h"

static JsonArray *
describe_box (CytBox box)
{
  const float *corners = (const float *) &box;
  JsonArray *numbers = json_array_new ();

  for (guint i = 0; i < sizeof box / sizeof (float); i++)
    {
      g_autoptr (CytValue) shortest = cyt_value_from_field (CYT_SFFloat, &corners[i]);

      json_array_add_double_element (numbers, cyt_value_get_float (shortest));
    }
  return numbers;
}

static void
print_plainly (const char *file, guint64 triangles, CytBox box)
{
  g_autofree char *name = cyt_text_for_terminal (file);

  g_print (_ ("%s: %llu triangles"), name, (unsigned long long) triangles);
  if (!cyt_box_is_empty (box))
    g_print (_ (", from %g %g %g to %g %g %g"), box.min.x, box.min.y, box.min.z, box.max.x,
             box.max.y, box.max.z);
  g_print ("\n");
}

static void
print_as_json (
  const char *file, CytSpace *space, const GError *error, guint64 triangles, CytBox box)
{
  GListModel *problems = cyt_space_get_problems (space);
  g_autoptr (JsonObject) line = json_object_new ();
  JsonArray *warnings = json_array_new ();

  for (guint i = 0; i < g_list_model_get_n_items (problems); i++)
    {
      g_autoptr (CytProblem) problem = g_list_model_get_item (problems, i);

      json_array_add_string_element (warnings, problem->detail);
    }

  json_object_set_string_member (line, "file", file);
  json_object_set_boolean_member (line, "ok", error == NULL);
  json_object_set_string_member (line, "error", error != NULL ? error->message : NULL);
  json_object_set_array_member (line, "warnings", warnings);
  json_object_set_int_member (line, "triangles", triangles);
  json_object_set_array_member (line, "bbox", cyt_box_is_empty (box) ? NULL : describe_box (box));
  cyt_tool_print_json (line);
}

static gboolean
describe (const char *path, gboolean as_json)
{
  g_autoptr (CytLocalWorld) world = cyt_tool_open (path);
  g_autofree char *file = g_filename_display_name (path);
  g_autoptr (GError) error = NULL;
  CytSpace *space = cyt_local_world_get_space (world);
  gboolean ok = cyt_tool_wait_for (world, &error);
  guint64 triangles = cyt_stage_count_triangles (cyt_space_get_stage (space));
  CytBox box = cyt_stage_measure (cyt_space_get_stage (space));

  if (as_json)
    print_as_json (file, space, error, triangles, box);
  else if (ok)
    print_plainly (file, triangles, box);

  if (!as_json)
    cyt_tool_log_problems (space);
  if (!ok)
    cyt_program_fail (error);
  return ok;
}

int
cyt_tool_info (int argc, char **argv)
{
  gboolean as_json = FALSE, all_ok = TRUE;
  const GOptionEntry entries[] = { { "json", 0, 0, G_OPTION_ARG_NONE, &as_json,
                                     N_ ("Print a line of JSON for each file") },
                                   G_OPTION_ENTRY_NULL };

  cyt_program_parse (&argc, &argv, _ ("FILE…"),
                     _ ("Counts each file’s triangles, measures it and lists its problems."),
                     entries);
  if (argc < 2)
    return cyt_program_misuse (_ ("give at least one file"));

  for (int i = 1; i < argc; i++)
    all_ok &= describe (argv[i], as_json);
  return all_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
