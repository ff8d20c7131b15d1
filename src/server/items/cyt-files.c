#include "config.h"

#include "server/items/cyt-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#include "server/items/cyt-carrying.h"
#include "server/items/cyt-uploads.h"
#include "server/objects/cyt-classes.h"

#define FOLDER "files/"
#define MAX_WORLD_FILE_BYTES ((goffset) 32 * 1000 * 1000)
/* So that what others send leaves room for a player's own snapshots. */
#define MAX_HELD_FILES 20
#define MAX_HELD_BYTES ((gint64) 16 * 1000 * 1000)
#define MAX_NAME_BYTES 200

/* Files of the world */

static gboolean
check_path (const CytObject *object, const CytValue *value, GError **error)
{
  const char *path = cyt_value_get_string (value) ?: "/";

  return path[0] == '\0' || (g_str_has_prefix (path, FOLDER) && strstr (path, "/.") == NULL)
         || cyt_refuse (error,
                        _ ("it must be in the world’s folder “files”, such as \"files/book.txt\""));
}

const char *
cyt_files_get_action (const CytObject *object)
{
  const char *path = cyt_object_get_string (object, "file") ?: "";
  g_autofree char *type = g_content_type_guess (path, NULL, 0, NULL);

  if (path[0] == '\0')
    return NULL;
  return g_str_has_prefix (type, "text/")    ? _ ("Read")
         : g_str_has_prefix (type, "image/") ? _ ("View")
         : g_str_has_prefix (type, "audio/") ? _ ("Play")
                                             : _ ("Open");
}

/* Returns: files/es/guide.txt for files/guide.txt, if the world has that in the player's language
 */
static char *
find_translation (const CytPlayer *player, const char *path)
{
  const char *code = cyt_language_get_code (player->language);
  g_autofree char *own = g_build_filename (FOLDER, code ?: "", path + strlen (FOLDER), NULL);
  g_autofree char *whole = g_build_filename (player->realm->folder, own, NULL);

  return g_strdup (code != NULL && g_file_test (whole, G_FILE_TEST_IS_REGULAR) ? own : path);
}

static gboolean
show (CytPlayer *player, const char *title, const CytValue *file, GError **error)
{
  const char *path = cyt_value_get_string (file) ?: "";

  if (path[0] == '\0')
    return cyt_refuse (error, _ ("“%s” has nothing to open."), T_ (title));
  if (!check_path (NULL, file, error))
    return FALSE;

  g_autofree char *chosen = find_translation (player, path);
  g_autofree char *whole = g_build_filename (player->realm->folder, chosen, NULL);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *url = g_uri_escape_string (chosen, "/", FALSE);
  GStatBuf status;

  if (g_stat (whole, &status) != 0)
    return cyt_refuse (error, _ ("The world’s file “%s” is missing."), path);
  if (status.st_size > MAX_WORLD_FILE_BYTES)
    return cyt_refuse (error, _ ("The world’s file “%s” is larger than 32 MB."), path);

  cyt_player_tell (player, "File", "sss", T_ (title), name, url);
  return TRUE;
}

CytValue *
cyt_files_open (const CytCall *call, GError **error)
{
  return cyt_verb_conclude (show (call->player, cyt_object_get_name (call->object),
                                  cyt_object_get (call->object, "file", call->player), error));
}

/* For behaviours: {title, path} */
static CytValue *
player_show_file (const CytCall *call, GError **error)
{
  return cyt_verb_conclude (show (
    call->object->player, cyt_value_get_string (cyt_value_get_item (call->arguments, 0)) ?: "",
    cyt_value_get_item (call->arguments, 1), error));
}

/* Files that players hold: {{upload, name, size, sender}, ...} */

static const CytValue *
get_held (const CytPlayer *player)
{
  return cyt_object_get (player->body, "files", NULL);
}

void
cyt_files_tell (CytPlayer *player)
{
  g_autoptr (GError) error = NULL;

  if (player->outlet == NULL)
    return;

  CYT_IN_LANGUAGE (player->language);

  cyt_uploads_check (player, &error);
  cyt_player_tell (player, "Bag", "fsv", cyt_carrying_get_capacity (player),
                   error != NULL ? error->message : "", get_held (player));
}

/* Takes @record, which may be NULL, in place of any for @upload. */
static void
replace_held (CytPlayer *player, const char *upload, CytValue *record)
{
  GPtrArray *kept = g_ptr_array_new ();
  const char *other;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (get_held (player), i), "s", &other); i++)
    if (!g_str_equal (other, upload))
      g_ptr_array_add (kept, cyt_value_ref (cyt_value_get_item (get_held (player), i)));
  if (record != NULL)
    g_ptr_array_add (kept, record);
  cyt_realm_put (player->realm, player->body, "files", cyt_value_new_list_take (kept));
  cyt_files_tell (player);
}

static gboolean
has_room (const CytPlayer *player, gint64 size)
{
  for (guint i = 0; i < cyt_value_get_length (get_held (player)); i++)
    size += cyt_value_get_int (cyt_value_get_item (cyt_value_get_item (get_held (player), i), 2));
  return size <= MAX_HELD_BYTES && cyt_value_get_length (get_held (player)) < MAX_HELD_FILES;
}

static gboolean
is_file_name (const char *name)
{
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isprint (g_utf8_get_char (at)) || *at == '/')
      return FALSE;
  return name[0] != '\0' && strlen (name) <= MAX_NAME_BYTES;
}

static gboolean
send_file (CytPlayer *from, CytPlayer *to, const char *upload, const char *name, GError **error)
{
  if (upload == NULL || !is_file_name (name))
    return cyt_refuse (error, _ ("That needs a file that you have uploaded, and a name for it."));

  gpointer size = g_hash_table_lookup (from->files, upload);

  if (!has_room (to, GPOINTER_TO_SIZE (size)))
    return cyt_refuse (error, _ ("%s has no room for that file."), cyt_object_get_name (to->body));

  cyt_store_write (
    to->realm->store,
    "INSERT OR IGNORE INTO files SELECT ?, name, content FROM files WHERE player = ? AND name = ?",
    "oos", to->body->id, from->body->id, upload);
  g_hash_table_insert (to->files, g_strdup (upload), size);
  replace_held (to, upload,
                cyt_value_pack ("ssxs", upload, name, (gint64) GPOINTER_TO_SIZE (size),
                                cyt_object_get_name (from->body)));
  cyt_player_notice (from, _ ("You sent “%s” to %s."), name, cyt_object_get_name (to->body));

  CYT_IN_LANGUAGE (to->language);

  cyt_player_notice (to, _ ("%s sent you the file “%s”. It is in your bag."),
                     cyt_object_get_name (from->body), name);
  cyt_uploads_tidy (from, upload);
  return TRUE;
}

/* {player, upload, name} */
static CytValue *
player_send_file (const CytCall *call, GError **error)
{
  CytPlayer *other =
    cyt_player_verbs_check_caller (call, error) && cyt_uploads_check (call->player, error)
      ? cyt_verb_find_other (call, error)
      : NULL;

  return cyt_verb_conclude (
    other != NULL
    && send_file (call->player, other,
                  cyt_uploads_find (call->player, cyt_value_get_item (call->arguments, 1), ".file"),
                  cyt_value_get_string (cyt_value_get_item (call->arguments, 2)) ?: "", error));
}

static CytValue *
player_delete_file (const CytCall *call, GError **error)
{
  if (!cyt_player_verbs_check_caller (call, error))
    return NULL;

  const char *upload =
    cyt_uploads_find (call->player, cyt_value_get_item (call->arguments, 0), ".file");

  if (upload == NULL)
    return cyt_verb_conclude (cyt_refuse (error, _ ("You do not have that file.")));
  replace_held (call->player, upload, NULL);
  cyt_uploads_tidy (call->player, upload);
  return cyt_verb_conclude (TRUE);
}

void
cyt_files_define (GHashTable *classes)
{
  static const CytPropertyRules path = { .check = check_path };
  CytObject *thing = g_hash_table_lookup (classes, "Thing"),
            *player = g_hash_table_lookup (classes, "Player");

  cyt_class_publish (thing, "file", "SFString", NULL)->rules = &path;
  cyt_object_define (thing, "allows_uploads", "SFBool", NULL);
  cyt_object_define_verb (thing, "open", (CytVerb){ cyt_files_open, .is_published = TRUE });

  cyt_object_define_sealed (player, "files", NULL, cyt_value_pack (""));
  cyt_object_define_verb (player, "show_file", (CytVerb){ player_show_file });
  cyt_object_define_verb (player, "send_file", (CytVerb){ player_send_file, .is_published = TRUE });
  cyt_object_define_verb (player, "delete_file",
                          (CytVerb){ player_delete_file, .is_published = TRUE });
}
