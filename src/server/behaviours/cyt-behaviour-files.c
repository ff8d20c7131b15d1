#include "config.h"

#include "server/behaviours/cyt-behaviour-files.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/behaviours/cyt-script-values.h"
#include "server/objects/cyt-object.h"

struct _CytBehaviourFiles
{
  char *folder;
  GHashTable *dropped;
  GBytes *prelude;
  GHashTable *sources, *functions; /* by file name */
};

CytBehaviourFiles *
cyt_behaviour_files_new (const char *folder, GHashTable *dropped)
{
  CytBehaviourFiles *self = g_new (CytBehaviourFiles, 1);

  *self = (CytBehaviourFiles){
    g_strdup (folder),
    dropped,
    g_resources_lookup_data ("/org/cytosol/server/behaviour-prelude.js", 0, NULL),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cyt_value_unref),
  };
  return self;
}

void
cyt_behaviour_files_free (CytBehaviourFiles *self)
{
  g_free (self->folder);
  g_bytes_unref (self->prelude);
  g_hash_table_unref (self->sources);
  g_hash_table_unref (self->functions);
  g_free (self);
}

const char *
cyt_behaviour_files_get_prelude (CytBehaviourFiles *self)
{
  return g_bytes_get_data (self->prelude, NULL);
}

GVariant *
cyt_behaviour_files_answer (const char *request, GVariant *arguments, gpointer self, GError **error)
{
  const char *source =
    g_str_equal (request, "source") && g_variant_is_of_type (arguments, G_VARIANT_TYPE_STRING)
      ? g_hash_table_lookup (((CytBehaviourFiles *) self)->sources,
                             g_variant_get_string (arguments, NULL))
      : NULL;

  if (source == NULL)
    cyt_refuse (error, _ ("the world can be reached only from within a behaviour’s functions"));
  return source != NULL ? g_variant_new_string (source) : NULL;
}

static gboolean
read_source (CytBehaviourFiles *self, const char *file, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, file, NULL);
  g_autofree char *source = NULL;
  GBytes *dropped = g_hash_table_lookup (self->dropped, file);
  gsize size = dropped != NULL ? g_bytes_get_size (dropped) : 0;

  /* Anyone may fetch what is under scripts/, and a behaviour may hold answers. */
  if (!g_str_has_suffix (file, ".js") || file[0] == '.' || file[0] == '/'
      || strstr (file, "/.") != NULL || g_str_has_prefix (file, "scripts/"))
    return cyt_refuse (
      error,
      _ ("“%s” must be a .js file in the world’s folder, and not under scripts/, which is public"),
      file);
  if (dropped != NULL)
    source = g_strndup (g_bytes_get_data (dropped, NULL) ?: "", size);
  else if (!g_file_get_contents (path, &source, &size, error))
    return FALSE;
  if (!g_utf8_validate_len (source, size, NULL))
    return cyt_refuse (error, _ ("%s must be saved as UTF-8"), file);

  g_hash_table_insert (self->sources, g_strdup (file), g_steal_pointer (&source));
  return TRUE;
}

static CytValue *
list_functions (CytBehaviourFiles *self, const char *file, GError **error)
{
  CytScriptWorker *worker = cyt_script_worker_new (cyt_behaviour_files_get_prelude (self));
  CytScript *script = cyt_script_new (worker, cyt_behaviour_files_answer, self);
  g_autoptr (GVariant) list =
    cyt_script_call (script, "__list", g_variant_new_strv (&file, 1), error);

  cyt_script_free (script);
  cyt_script_worker_free (worker);
  if (list == NULL)
    g_prefix_error (error, "%s: ", file);
  return list != NULL ? cyt_value_from_script (list, error) : NULL;
}

const CytValue *
cyt_behaviour_files_load (CytBehaviourFiles *self, const char *file, GError **error)
{
  CytValue *functions = g_hash_table_lookup (self->functions, file);

  if (functions == NULL && read_source (self, file, error)
      && (functions = list_functions (self, file, error)) != NULL)
    g_hash_table_insert (self->functions, g_strdup (file), functions);
  return functions;
}
