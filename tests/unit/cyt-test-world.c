#include "cyt-test-world.h"

#include <string.h>

#include "vrml/parse/cyt-lexer.h"

typedef struct
{
  const CytField *field;
  GString *log;
} Recorder;

/* The tests run with G_TEST_OPTION_ISOLATE_DIRS, so this is theirs alone. */
static char *
path_for (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), name, NULL);
}

void
cyt_test_write (const char *name, const char *bytes, gssize length)
{
  g_autofree char *path = path_for (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (
    g_file_set_contents_full (path, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

void
cyt_test_run_to (CytLocalWorld *world, double seconds)
{
  CytSpace *space = cyt_local_world_get_space (world);

  cyt_space_freeze_time (space, CYT_TEST_EPOCH + seconds);
  while (cyt_loader_is_busy (cyt_space_get_loader (space)))
    g_main_context_iteration (NULL, TRUE);
  cyt_space_advance (space);
}

CytLocalWorld *
cyt_test_world_new_raw (const char *bytes, gssize length)
{
  g_autofree char *path = path_for ("test.wrl");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  cyt_test_write ("test.wrl", bytes, length);

  CytLocalWorld *world = cyt_local_world_new (file);

  cyt_test_run_to (world, 0);
  return world;
}

CytLocalWorld *
cyt_test_world_new (const char *vrml)
{
  g_autofree char *text = g_strconcat ("#VRML V2.0 utf8\n", vrml, NULL);
  CytLocalWorld *world = cyt_test_world_new_raw (text, -1);

  g_assert_no_error (cyt_local_world_get_error (world));
  return world;
}

CytStage *
cyt_test_stage (CytLocalWorld *world)
{
  cyt_space_update_stage (cyt_local_world_get_space (world));
  return cyt_space_get_stage (cyt_local_world_get_space (world));
}

static const CytField *
find (CytLocalWorld *world, const char *path, CytAccess access, CytNode **node)
{
  g_auto (GStrv) parts = g_strsplit (path, ".", 2);

  *node = cyt_model_find_node (cyt_local_world_get_model (world), parts[0]);
  if (*node == NULL)
    g_error ("no node for %s", path);

  const CytField *field =
    cyt_node_type_find_field ((*node)->type, parts[1], strlen (parts[1]), access);

  if (field == NULL)
    g_error ("no field for %s", path);
  return field;
}

void
cyt_test_send (CytLocalWorld *world, const char *path, const char *value)
{
  CytNode *node;
  const CytField *in = find (world, path, CYT_ACCESS_IN, &node);
  CytNode *named = cyt_model_find_node (node->model, value);
  CytFieldValue parsed = { .node = named };
  CytLexer lexer;

  cyt_lexer_init (&lexer, value, NULL);
  if (in->type == CYT_MFNode)
    parsed.array = cyt_array_new_from (CYT_MFNode, &named, named != NULL);
  else if (in->type != CYT_SFNode)
    g_assert_true (cyt_lexer_read_value (&lexer, in->type, &parsed));
  cyt_node_send (node, in, &parsed);
  cyt_field_clear (in->type, &parsed);
}

static void
append_number (GString *text, double number)
{
  g_string_append_printf (text, "%.12g", round (number * 1000) / 1000 + 0.0);
}

char *
cyt_test_format (gconstpointer floats, guint count)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    append_number (g_string_append (text, i > 0 ? " " : ""), ((const float *) floats)[i]);
  return g_string_free (text, FALSE);
}

/* Times are given from the epoch, and nodes by their type. */
static void
append_value (GString *text, CytFieldType type, gconstpointer value)
{
  CytScalar scalar = cyt_field_types[type].scalar;
  gsize count;
  gconstpointer scalars = cyt_field_get_scalars (type, value, &count);

  for (gsize i = 0; i < count; i++)
    {
      const CytNode *node = scalar == CYT_SCALAR_NODE ? ((CytNode *const *) scalars)[i] : NULL;
      double number = scalar < CYT_SCALAR_STRING ? cyt_scalar_get_number (scalar, scalars, i) : 0;

      g_string_append (text, i > 0 ? " " : "");
      if (scalar == CYT_SCALAR_STRING)
        g_string_append (text, ((char *const *) scalars)[i] ?: "");
      else if (scalar == CYT_SCALAR_NODE)
        g_string_append (text, node != NULL ? node->type->name : "NULL");
      else
        append_number (text, scalar == CYT_SCALAR_TIME && number > CYT_TEST_EPOCH / 2
                               ? number - CYT_TEST_EPOCH
                               : number);
    }
}

char *
cyt_test_get (CytLocalWorld *world, const char *path)
{
  CytNode *node;
  const CytField *field = find (world, path, 0, &node);
  GString *text = g_string_new (NULL);

  append_value (text, field->type, cyt_node_slot (node, field));
  return g_string_free (text, FALSE);
}

static void
on_event (gconstpointer value, gpointer user_data)
{
  const Recorder *recorder = user_data;

  g_string_append_printf (recorder->log, "%s=", recorder->field->name);
  append_value (recorder->log, recorder->field->type, value);
  g_string_append_c (recorder->log, ';');
}

void
cyt_test_record (CytLocalWorld *world, const char *path, GString *log)
{
  CytNode *node;
  const CytField *out = find (world, path, CYT_ACCESS_OUT, &node);
  Recorder *recorder = cyt_arena_new (&node->model->arena, Recorder);

  *recorder = (Recorder){ out, log };
  cyt_node_listen (node, out, on_event, recorder);
}

char *
cyt_test_problems (CytLocalWorld *world)
{
  GListModel *problems = cyt_space_get_problems (cyt_local_world_get_space (world));
  const GError *error = cyt_local_world_get_error (world);
  g_autofree char *folder = g_strconcat (g_get_user_data_dir (), "/", NULL);
  GString *text = g_string_new (error != NULL ? error->message : NULL);

  for (guint i = 0; i < g_list_model_get_n_items (problems); i++)
    {
      g_autoptr (CytProblem) problem = g_list_model_get_item (problems, i);

      g_string_append_printf (text, "%s\n", problem->detail);
    }
  g_string_replace (text, folder, "", 0);
  return g_string_free (text, FALSE);
}
