/* cytosol-tool new-plugin: copies data/plugin-template, in which the plugin is called "my-thing".
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool/cyt-tool.h"
#include "world/things/cyt-plugins.h"

typedef struct
{
  char *dashed, *underscored, *class;
} Names;

static void
names_clear (Names *self)
{
  g_free (self->dashed);
  g_free (self->underscored);
  g_free (self->class);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Names, names_clear)

/* "pH meter", "ph-meter" and "PhMeter" all have two words. */
static Names
spell (const char *name)
{
  g_autoptr (GRegex) hump = g_regex_new ("([a-z0-9]{2}|[A-Z][a-z])([A-Z])", 0, 0, NULL);
  g_autofree char *parted = g_regex_replace (hump, name, -1, 0, "\\1-\\2", 0, NULL);
  g_auto (GStrv) words = g_strsplit_set (parted, "-_ ", -1);
  g_autofree char *dashed = g_strjoinv ("-", words);
  Names names = { .dashed = g_ascii_strdown (dashed, -1) };

  for (char **word = words; *word != NULL; word++)
    **word = g_ascii_toupper (**word);
  names.underscored = g_strdelimit (g_strdup (names.dashed), "-", '_');
  names.class = g_strjoinv ("", words);
  return names;
}

static gboolean
respell (const GMatchInfo *match, GString *result, gpointer user_data)
{
  const Names *names = user_data;
  g_autofree char *found = g_match_info_fetch (match, 0);

  g_string_append (result, strchr (found, '-') != NULL   ? names->dashed
                           : strchr (found, '_') != NULL ? names->underscored
                                                         : names->class);
  return FALSE;
}

static char *
rename_all (const char *text, const Names *names)
{
  g_autoptr (GRegex) template_names = g_regex_new ("my[-_]thing|MyThing", 0, 0, NULL);

  return g_regex_replace_eval (template_names, text, -1, 0, 0, respell, (gpointer) names, NULL);
}

static gboolean
copy (const char *from, const char *to, const Names *names, GError **error)
{
  if (!g_file_test (from, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *text = NULL;
      g_autofree char *renamed =
        g_file_get_contents (from, &text, NULL, error) ? rename_all (text, names) : NULL;

      return renamed != NULL
             && g_file_set_contents_full (to, renamed, -1, G_FILE_SET_CONTENTS_NONE,
                                          g_str_has_prefix (renamed, "#!") ? 0777 : 0666, error);
    }

  g_autoptr (GFile) folder = g_file_new_for_path (to);
  g_autoptr (GDir) listing = g_dir_open (from, 0, error);

  /* This fails if it exists, so nobody's work is written over. */
  if (listing == NULL || !g_file_make_directory (folder, NULL, error))
    return FALSE;

  for (const char *name; (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *renamed = rename_all (name, names);
      g_autofree char *source = g_build_filename (from, name, NULL);
      g_autofree char *target = g_build_filename (to, renamed, NULL);

      if (!copy (source, target, names, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_taken (const char *class)
{
  const GPtrArray *classes = cyt_plugins_list ();

  for (guint i = 0; i < classes->len; i++)
    if (g_strcmp0 (((CytPluginClass *) classes->pdata[i])->name, class) == 0
        && ((CytPluginClass *) classes->pdata[i])->origin == CYT_PLUGIN_FROM_INSTALLATION)
      return TRUE;
  return g_str_equal (class, "Thing");
}

int
cyt_tool_new_plugin (int argc, char **argv)
{
  cyt_program_parse (
    &argc, &argv, _ ("NAME"),
    _ ("Makes a folder with a small plugin, a world that shows it, a test and a Flatpak manifest."),
    NULL);
  if (argc != 2
      || !g_regex_match_simple ("^[A-Za-z][A-Za-z0-9]*([-_ ][A-Za-z0-9]+)*$", argv[1],
                                G_REGEX_DOLLAR_ENDONLY, 0))
    return cyt_program_misuse (
      _ ("give one name of English letters, digits and hyphens, such as weather-vane"));

  g_auto (Names) names = spell (argv[1]);
  g_autoptr (GError) error = NULL;

  if (is_taken (names.class))
    return cyt_program_misuse (_ ("Cytosol already has a class “%s”; choose another name"),
                               names.class);
  if (!copy (CYT_TEMPLATEDIR, argv[1], &names, &error))
    return cyt_program_fail (error);

  g_print (
    _ ("Made the class %s in the folder “%s”. Its README.md says how to build and try it.\n"),
    names.class, argv[1]);
  return EXIT_SUCCESS;
}
