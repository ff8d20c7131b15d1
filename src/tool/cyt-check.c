/* cytosol-tool check */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "tool/cyt-tool.h"

/* Exporters write lines of any length, so only this much is shown on each side of the place. */
#define CONTEXT_BYTES 70

/* Returns: (transfer none) (nullable) */
static const char *
get_text (GHashTable *texts, const char *path)
{
  if (!g_hash_table_contains (texts, path))
    {
      g_autoptr (GFile) file = g_file_new_for_path (path);
      GBytes *bytes = g_file_test (path, G_FILE_TEST_IS_REGULAR)
                        ? g_file_load_bytes (file, NULL, NULL, NULL)
                        : NULL;

      g_hash_table_insert (texts, g_strdup (path),
                           bytes != NULL ? cyt_document_unpack (bytes, NULL) : NULL);
    }
  return g_hash_table_lookup (texts, path);
}

static void
print_source (const char *text, guint64 line, guint64 column)
{
  for (guint64 at = 1; at < line && *text != '\0'; at++)
    {
      text += strcspn (text, "\r\n");
      text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }

  gsize length = strcspn (text, "\r\n"), place = MIN (column - 1, length),
        start = place - MIN (place, CONTEXT_BYTES);
  g_autofree char *shown = g_strndup (text + start, MIN (length, place + CONTEXT_BYTES) - start);
  g_autofree char *safe = cyt_text_for_terminal (shown);
  g_autofree char *before = g_utf8_make_valid (text + start, place - start);

  g_printerr ("%6" G_GUINT64_FORMAT " | %s\n       | %*s^\n", line, safe,
              (int) g_utf8_strlen (before, -1), "");
}

static void
report (GHashTable *texts, const char *problem)
{
  g_autofree char *here = g_get_current_dir ();
  g_autofree char *prefix = g_strconcat (here, G_DIR_SEPARATOR_S, NULL);
  g_autofree char *safe = cyt_text_for_terminal (
    g_str_has_prefix (problem, prefix) ? problem + strlen (prefix) : problem);
  g_auto (GStrv) parts =
    g_regex_split_simple (":([1-9][0-9]*):([1-9][0-9]*): ", problem, G_REGEX_RAW, 0);
  const char *text = g_strv_length (parts) > 3 ? get_text (texts, parts[0]) : NULL;

  g_printerr ("%s\n", safe);
  if (text != NULL)
    print_source (text, g_ascii_strtoull (parts[1], NULL, 10),
                  g_ascii_strtoull (parts[2], NULL, 10));
}

static gboolean
check (const char *path)
{
  g_autoptr (CytLocalWorld) world = cyt_tool_open (path);
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GError) error = NULL;
  GListModel *problems = cyt_space_get_problems (cyt_local_world_get_space (world));

  if (!cyt_tool_wait_for (world, &error))
    report (texts, error->message);
  for (guint i = 0; i < g_list_model_get_n_items (problems); i++)
    {
      g_autoptr (CytProblem) problem = g_list_model_get_item (problems, i);

      report (texts, problem->detail);
    }
  return error == NULL;
}

int
cyt_tool_check (int argc, char **argv)
{
  gboolean all_load = TRUE;

  cyt_program_parse (
    &argc, &argv, _ ("FILE…"),
    _ (
      "Shows each problem in a file, and in the files that it names, with its place.\nIt fails only if a file cannot be opened at all."),
    NULL);
  if (argc < 2)
    return cyt_program_misuse (_ ("give at least one file"));

  for (int i = 1; i < argc; i++)
    all_load &= check (argv[i]);
  return all_load ? EXIT_SUCCESS : EXIT_FAILURE;
}
