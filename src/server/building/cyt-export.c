#include "config.h"

#include "server/building/cyt-export.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "server/building/cyt-blueprint.h"
#include "server/data/cyt-queries.h"
#include "server/lessons/cyt-course.h"
#include "wire/cyt-json-file.h"
#include "wire/cyt-world-folder.h"

/* Links among folders may go round in a circle. */
#define MAX_FOLDER_DEPTH 8

/* Files that are written for the export */

static GBytes *
write_json (JsonNode *node)
{
  GString *text = g_string_new (NULL);

  cyt_json_write (node, text);
  return g_string_free_to_bytes (g_string_append_c (text, '\n'));
}

static gboolean
is_lesson_built_in (const char *name)
{
  g_autofree char *path = g_strconcat (CYT_LESSONDIR "/", name, ".json", NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* The world's own lessons hold their answers, so the course keeps only the built-in ones.
 * Returns: (nullable): NULL if there are none of those */
static GBytes *
write_course (const CytRealm *realm)
{
  g_autofree char *path = g_build_filename (realm->folder, "course.json", NULL);
  g_autoptr (JsonNode) file = realm->course != NULL ? cyt_json_file_read (path, NULL) : NULL;
  g_autofree char *text = file != NULL ? json_to_string (file, FALSE) : NULL;
  g_autoptr (JsonNode) course =
    text != NULL ? json_from_string (text, NULL) : NULL; /* not sealed */

  if (course == NULL || !JSON_NODE_HOLDS_OBJECT (course))
    return NULL;

  const GPtrArray *names = realm->course->plan->lesson_names;
  JsonArray *lessons = json_array_new ();

  for (guint i = 0; i < names->len; i++)
    if (is_lesson_built_in (names->pdata[i]))
      json_array_add_string_element (lessons, names->pdata[i]);
  json_object_set_array_member (json_node_get_object (course), "lessons", lessons);
  return json_array_get_length (lessons) > 0 ? write_json (course) : NULL;
}

/* Returns: (nullable): NULL for a file that is as it is on the disk, or is not there */
static GBytes *
make_file (const CytRealm *realm, const char *path)
{
  GBytes *dropped = g_hash_table_lookup (realm->blueprint->dropped, path);

  if (g_str_equal (path, "world.json"))
    {
      g_autoptr (JsonNode) world = cyt_blueprint_to_json (realm->blueprint);

      return write_json (world);
    }
  if (g_str_equal (path, "course.json"))
    return write_course (realm);
  return dropped != NULL ? g_bytes_ref (dropped) : NULL;
}

/* Which files go */

static gboolean
is_behaviour (const CytValue *world, const char *path)
{
  const CytValue *objects = cyt_value_lookup (world, "objects");
  const char *key;
  CytValue *fields;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (objects, i), "sv", &key, &fields); i++)
    if (g_strcmp0 (cyt_value_lookup_string (fields, "behaviour"), path) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
goes_from_disk (const CytServer *server, const CytValue *world, const char *path)
{
  return cyt_asset_server_has_own (server->assets, path) || is_behaviour (world, path)
         || (g_str_equal (path, "sites.json") && server->realm->course != NULL)
         || cyt_queries_may_share (server->realm->folder, path);
}

static void
gather (const CytServer *server,
        const CytValue *world,
        const char *within,
        guint depth,
        GHashTable *paths)
{
  g_autofree char *folder = g_build_filename (server->realm->folder, within, NULL);
  g_autofree char *store = g_build_filename (folder, CYT_STORE_FILE_NAME, NULL);
  gboolean is_a_class = depth > 0 && g_file_test (store, G_FILE_TEST_EXISTS);
  g_autoptr (GDir) listing =
    depth <= MAX_FOLDER_DEPTH && !is_a_class ? g_dir_open (folder, 0, NULL) : NULL;

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (within, name, NULL);
      g_autofree char *whole = g_build_filename (folder, name, NULL);

      if (name[0] == '.' || !g_utf8_validate (name, -1, NULL))
        continue;
      if (g_file_test (whole, G_FILE_TEST_IS_DIR))
        gather (server, world, path, depth + 1, paths);
      else if (goes_from_disk (server, world, path))
        g_hash_table_add (paths, g_steal_pointer (&path));
    }
}

/* Returns: {{path, ...}, a remark or ""} */
static CytValue *
list_files (const CytServer *server, const CytValue *world)
{
  const CytRealm *realm = server->realm;
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GList) dropped = g_hash_table_get_keys (realm->blueprint->dropped);
  g_autofree char *edits = cyt_value_to_text (realm->blueprint->edits);
  g_autofree char *lessons = g_build_filename (realm->folder, "lessons", NULL);
  g_autoptr (GBytes) course = write_course (realm);
  GPtrArray *list = g_ptr_array_new ();

  gather (server, world, "", 0, paths);
  for (const GList *link = dropped; link != NULL; link = link->next)
    if (strstr (edits, link->data) != NULL)
      g_hash_table_add (paths, g_strdup (link->data));
  if (course != NULL)
    g_hash_table_add (paths, g_strdup ("course.json"));

  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_keys (paths), (GCompareFunc) strcmp);

  for (const GList *link = sorted; link != NULL; link = link->next)
    g_ptr_array_add (list, cyt_value_new_string (link->data));
  /* Last, so that half an export is not taken for a world. */
  g_ptr_array_add (list, cyt_value_new_string ("world.json"));
  return cyt_value_pack ("Vs", cyt_value_new_list_take (list),
                         g_file_test (lessons, G_FILE_TEST_IS_DIR)
                           ? _ ("Its own lessons are left out, since they hold answers.")
                           : "");
}

/* Requests */

/* Takes @value. */
static void
answer (SoupServerMessage *message, CytValue *value)
{
  g_autoptr (CytValue) taken = value;
  char *text = cyt_value_to_text (taken);

  soup_server_message_set_response (message, "text/plain", SOUP_MEMORY_TAKE, text, strlen (text));
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
}

static void
take_file (CytServer *server, SoupServerMessage *message, const char *name)
{
  g_autoptr (GBytes) content =
    soup_message_body_flatten (soup_server_message_get_request_body (message));
  g_autoptr (GError) error = NULL;
  g_autofree char *path = cyt_blueprint_drop (server->realm->blueprint, name, content, &error);

  answer (message, cyt_value_pack ("ss", path ?: "", path != NULL ? "" : error->message));
}

static void
give_file (CytServer *server, SoupServerMessage *message, const char *path)
{
  g_autoptr (CytValue) world = cyt_blueprint_describe (server->realm->blueprint);
  g_autoptr (GBytes) made = make_file (server->realm, path);
  g_autofree char *whole = g_build_filename (server->realm->folder, path, NULL);

  soup_message_headers_append (soup_server_message_get_response_headers (message), "Cache-Control",
                               "no-store");
  if (path[0] == '\0')
    answer (message, list_files (server, world));
  else if (made != NULL)
    cyt_http_answer (cyt_http_hold (message), SOUP_STATUS_OK, made);
  else if (goes_from_disk (server, world, path))
    cyt_asset_server_send (server->assets, message, whole);
  else
    soup_server_message_set_status (message, SOUP_STATUS_NOT_FOUND, NULL);
}

void
cyt_export_serve (CytServer *server,
                  SoupServerMessage *message,
                  const CytPlayer *player,
                  const char *path)
{
  CYT_IN_LANGUAGE (player->language);

  if (!player->is_wizard)
    soup_server_message_set_status (message, SOUP_STATUS_FORBIDDEN, NULL);
  else if (soup_server_message_get_method (message) == SOUP_METHOD_POST)
    take_file (server, message, path);
  else
    give_file (server, message, path);
}
