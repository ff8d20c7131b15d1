#include "config.h"

#include "world/things/cyt-plugins.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

#include "world/things/cyt-thing.h"

#define KEY_FILE_SUFFIX ".plugin"
#define CLASS_GROUP_PREFIX "Class "
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* One for the process, as GTypes are. */
static GPtrArray *classes;

G_GNUC_PRINTF (2, 3)
static void
fail (CytPluginClass *class, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  class->error = g_error_new_valist (G_IO_ERROR, G_IO_ERROR_FAILED, format, args);
  va_end (args);
}

/* The first to claim a class has it. */
static CytPluginClass *
lookup (const char *name)
{
  for (guint i = 0; i < classes->len; i++)
    if (g_strcmp0 (((CytPluginClass *) classes->pdata[i])->name, name) == 0)
      return classes->pdata[i];
  return NULL;
}

/* Key files */

static CytPluginClass *
add_class (const char *name, const char *key_file, CytPluginOrigin origin)
{
  CytPluginClass *class = g_new (CytPluginClass, 1);

  *class = (CytPluginClass){ g_strdup (name), g_strdup (key_file), origin };
  g_ptr_array_add (classes, class);
  return class;
}

/* GKeyFile keeps the spaces that follow a value. */
static char *
get_word (GKeyFile *keys, const char *group, const char *key, GError **error)
{
  char *value = g_key_file_get_string (keys, group, key, error);

  return value != NULL ? g_strchomp (value) : NULL;
}

static gboolean
load_keys (GKeyFile *keys, const char *path, GError **error)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, error)
         && g_key_file_load_from_data (
           keys, text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0),
           -1, G_KEY_FILE_NONE, error);
}

static void
read_class (GKeyFile *keys, const char *group, CytPluginClass *class)
{
  g_autofree char *folder = g_path_get_dirname (class->key_file);
  g_autofree char *module = get_word (keys, "Plugin", "Module", NULL);
  g_autofree char *abi = get_word (keys, "Plugin", "ABI", NULL);

  class->parent = get_word (keys, group, "Parent", NULL) ?: g_strdup ("Thing");
  if (lookup (class->name) != class)
    fail (class, _ ("%s comes first, and has this class too"), lookup (class->name)->key_file);
  else if (module == NULL || abi == NULL)
    fail (class, _ ("its key file needs a [Plugin] group with Module= and ABI="));
  else if (!g_str_equal (abi, G_STRINGIFY (CYT_PLUGIN_ABI)))
    fail (class, _ ("it is for plugin ABI %s, and this Cytosol has %d"), abi, CYT_PLUGIN_ABI);
  else
    class->module = g_build_filename (folder, module, NULL);
}

static void
read_key_file (const char *path, CytPluginOrigin origin)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  GError *error = NULL;
  guint before = classes->len;

  if (!load_keys (keys, path, &error))
    {
      add_class (NULL, path, origin)->error = error;
      return;
    }

  g_auto (GStrv) groups = g_key_file_get_groups (keys, NULL);

  for (char **group = groups; *group != NULL; group++)
    if (g_str_has_prefix (*group, CLASS_GROUP_PREFIX))
      {
        g_autofree char *name = g_strstrip (g_strdup (*group + strlen (CLASS_GROUP_PREFIX)));

        read_class (keys, *group, add_class (name, path, origin));
      }
  if (classes->len == before)
    fail (add_class (NULL, path, origin), _ ("it has no [Class NAME] group"));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* In the order of their names, so that the same plugin wins on every computer. */
static void
read_folder (GHashTable *seen, const char *folder, CytPluginOrigin origin)
{
  char *real = realpath (folder, NULL);

  if (real == NULL || !g_hash_table_add (seen, real))
    return;

  g_autoptr (GDir) listing = g_dir_open (real, 0, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_str_has_suffix (name, KEY_FILE_SUFFIX) && name[0] != '.')
      g_ptr_array_add (paths, g_build_filename (real, name, NULL));
  g_ptr_array_sort (paths, compare_names);
  for (guint i = 0; i < paths->len; i++)
    read_key_file (paths->pdata[i], origin);
}

char *
cyt_plugins_get_user_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "cytosol", "plugins", NULL);
}

static void
read_all_folders (void)
{
  if (classes != NULL)
    return;

  g_auto (GStrv) named =
    g_strsplit (g_getenv ("CYTOSOL_PLUGIN_PATH") ?: "", G_SEARCHPATH_SEPARATOR_S, -1);
  g_autofree char *personal = cyt_plugins_get_user_folder ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, free, NULL);

  /* Every module needs it, and one that was built with no rpath could not find it. It stays open.
   */
  g_module_open (CYT_LIBDIR "/libcytosol.so." G_STRINGIFY (CYT_PLUGIN_ABI), G_MODULE_BIND_LOCAL);

  classes = g_ptr_array_new ();
  for (char **folder = named; *folder != NULL; folder++)
    read_folder (seen, *folder, CYT_PLUGIN_FROM_PATH);
  read_folder (seen, personal, CYT_PLUGIN_FROM_USER);
  read_folder (seen, CYT_EXTENSIONDIR, CYT_PLUGIN_FROM_EXTENSION);
  read_folder (seen, CYT_PLUGINDIR, CYT_PLUGIN_FROM_INSTALLATION);
}

/* Code */

static void
register_class (CytPluginClass *class, GType parent)
{
  GModule *module = g_module_open_full (class->module, G_MODULE_BIND_LOCAL, &class->error);
  g_autofree char *symbol = g_strconcat ("cyt_plugin_register_", class->name, NULL);
  GType (*register_type) (GType parent);

  if (module == NULL)
    return;

  /* A static type's code can never be unloaded. */
  g_module_make_resident (module);
  if (!g_module_symbol (module, symbol, (gpointer *) &register_type))
    {
      fail (class, _ ("%s has no %s, which CYT_DEFINE_THING_CLASS defines"), class->module, symbol);
      return;
    }

  GType type = register_type (parent);

  if (g_type_is_a (type, parent))
    class->type = type;
  else
    fail (class, _ ("its structs do not begin with its parent’s, or its type name is taken"));
}

static void
load (CytPluginClass *class)
{
  if (class->type != G_TYPE_INVALID || class->error != NULL)
    return;
  if (g_str_equal (class->parent, "Thing"))
    {
      register_class (class, CYT_TYPE_THING);
      return;
    }

  CytPluginClass *parent = lookup (class->parent);

  class->is_loading = TRUE;
  if (parent == NULL)
    fail (class, _ ("no plugin has its parent, the class “%s”"), class->parent);
  else if (parent->is_loading)
    fail (class, _ ("it is its own ancestor"));
  else
    {
      load (parent);
      if (parent->error != NULL)
        fail (class, _ ("its parent “%s” cannot be used: %s"), parent->name,
              parent->error->message);
      else
        register_class (class, parent->type);
    }
  class->is_loading = FALSE;
}

GType
cyt_plugins_find_class (const char *name, GError **error)
{
  read_all_folders ();

  CytPluginClass *class = lookup (name);

  if (class == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("no plugin has the class “%s”"),
                   name);
      return G_TYPE_INVALID;
    }

  load (class);
  if (class->error != NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("%s: class “%s”: %s"), class->key_file,
                 name, class->error->message);
  return class->type;
}

const GPtrArray *
cyt_plugins_list (void)
{
  read_all_folders ();
  for (guint i = 0; i < classes->len; i++)
    load (classes->pdata[i]);
  return classes;
}

const char *
cyt_plugin_origin_describe (CytPluginOrigin origin)
{
  static const char *const words[] = {
    [CYT_PLUGIN_FROM_PATH] = N_ ("From CYTOSOL_PLUGIN_PATH"),
    [CYT_PLUGIN_FROM_USER] = N_ ("Installed for you"),
    [CYT_PLUGIN_FROM_EXTENSION] = N_ ("Flatpak extension"),
    [CYT_PLUGIN_FROM_INSTALLATION] = N_ ("Installed with Cytosol"),
  };

  return _ (words[origin]);
}
