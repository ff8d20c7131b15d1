#include "config.h"

#include "world/things/cyt-plugins.h"

#include <glib/gi18n-lib.h>

#include "world/things/cyt-thing.h"

#define KEY_FILE_SUFFIX ".plugin"
#define CLASS_GROUP_PREFIX "Class "

typedef struct
{
  char *key_file, *module, *parent;
  int abi;
  gboolean is_loading;
  GType type;
  GError *error;
} Class;

/* One for the process, as GTypes are. */
static GHashTable *classes;

static void
read_key_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *module = g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, &error)
                              ? g_key_file_get_string (keys, "Plugin", "Module", &error)
                              : NULL;

  if (module == NULL)
    {
      g_message ("%s: %s", path, error->message);
      return;
    }

  g_auto (GStrv) groups = g_key_file_get_groups (keys, NULL);

  for (char **group = groups; *group != NULL; group++)
    {
      if (!g_str_has_prefix (*group, CLASS_GROUP_PREFIX)
          || g_hash_table_contains (classes, *group + sizeof CLASS_GROUP_PREFIX - 1))
        continue;

      Class *class = g_new (Class, 1);

      *class = (Class){ g_strdup (path), g_build_filename (folder, module, NULL),
                        g_key_file_get_string (keys, *group, "Parent", NULL),
                        g_key_file_get_integer (keys, "Plugin", "ABI", NULL) };
      g_hash_table_insert (classes, g_strdup (*group + sizeof CLASS_GROUP_PREFIX - 1), class);
    }
}

static void
read_folder (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_str_has_suffix (name, KEY_FILE_SUFFIX))
      read_key_file (folder, name);
}

/* The first to claim a class has it. */
static void
read_all_folders (void)
{
  g_auto (GStrv) named =
    g_strsplit (g_getenv ("CYTOSOL_PLUGIN_PATH") ?: "", G_SEARCHPATH_SEPARATOR_S, -1);
  g_autofree char *personal = g_build_filename (g_get_user_data_dir (), "cytosol", "plugins", NULL);

  classes = g_hash_table_new (g_str_hash, g_str_equal);
  for (char **folder = named; *folder != NULL; folder++)
    read_folder (*folder);
  read_folder (personal);
  read_folder (CYT_EXTENSIONDIR);
  read_folder (CYT_PLUGINDIR);
}

static GType
fail (GError **error, const char *message)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, message);
  return G_TYPE_INVALID;
}

static GType
load_class (const Class *class, const char *name, GError **error)
{
  if (class->abi != CYT_PLUGIN_ABI)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("it is for plugin ABI %d, and this Cytosol has %d"), class->abi,
                   CYT_PLUGIN_ABI);
      return G_TYPE_INVALID;
    }

  GType parent = class->parent == NULL || g_str_equal (class->parent, "Thing")
                   ? CYT_TYPE_THING
                   : cyt_plugins_find_class (class->parent, error);
  GModule *module = parent != G_TYPE_INVALID
                      ? g_module_open_full (class->module, G_MODULE_BIND_LOCAL, error)
                      : NULL;
  g_autofree char *symbol = g_strconcat ("cyt_plugin_register_", name, NULL);
  GType (*register_class) (GType parent);

  if (module == NULL)
    return G_TYPE_INVALID;

  /* A static type's code can never be unloaded. */
  g_module_make_resident (module);
  if (!g_module_symbol (module, symbol, (gpointer *) &register_class))
    return fail (error, g_module_error ());

  GType type = register_class (parent);

  return g_type_is_a (type, parent)
           ? type
           : fail (error,
                   _ ("its structs do not begin with its parent’s, or its type name is taken"));
}

GType
cyt_plugins_find_class (const char *name, GError **error)
{
  if (classes == NULL)
    read_all_folders ();

  Class *class = g_hash_table_lookup (classes, name);

  if (class == NULL || class->is_loading)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   class == NULL ? _ ("no plugin has the class “%s”")
                                 : _ ("the class “%s” is its own ancestor"),
                   name);
      return G_TYPE_INVALID;
    }

  if (class->type == G_TYPE_INVALID && class->error == NULL)
    {
      class->is_loading = TRUE;
      class->type = load_class (class, name, &class->error);
      class->is_loading = FALSE;
      g_prefix_error (&class->error, _ ("%s: class “%s”: "), class->key_file, name);
    }

  if (class->error != NULL)
    g_propagate_error (error, g_error_copy (class->error));
  return class->type;
}
