#include "config.h"

#include "server/items/cyt-uploads.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/class/cyt-class.h"
#include "server/items/cyt-avatars.h"
#include "server/items/cyt-files.h"
#include "server/objects/cyt-places.h"

gboolean
cyt_uploads_get_allowed (const CytRealm *realm)
{
  return cyt_class_get_number (realm->class->record, "sharing") != 0;
}

static void
on_switched (CytRealm *realm, CytObject *record, const CytValue *value)
{
  g_autoptr (GList) players = g_hash_table_get_values (realm->accounts);

  for (const GList *link = players; link != NULL; link = link->next)
    {
      if (!cyt_uploads_get_allowed (realm))
        cyt_avatar_set_model (link->data, "");
      cyt_files_tell (link->data);
    }
}

static void
on_muted (CytRealm *realm, CytObject *body, const CytValue *value)
{
  cyt_files_tell (body->player);
}

void
cyt_uploads_start (CytRealm *realm)
{
  static const CytPropertyRules sharing = { .apply = on_switched }, muted = { .apply = on_muted };

  cyt_object_own_property (realm->class->record, "sharing")->rules = &sharing;
  cyt_object_own_property (g_hash_table_lookup (realm->classes, "Player"), "muted")->rules = &muted;
}

gboolean
cyt_uploads_check (const CytPlayer *player, GError **error)
{
  if (cyt_places_get_limit (player->body, "allows_uploads", FALSE) == 0)
    return cyt_refuse (error, _ ("This place does not take files from players."));
  if (cyt_class_get_number (player->body, "muted"))
    return cyt_refuse (error, _ ("Your teacher has muted you."));
  return cyt_uploads_get_allowed (player->realm)
         || cyt_refuse (error, _ ("Uploads are off in this class. Your teacher can turn them on."));
}

/* Not a compressed file, whose size would say nothing. */
gboolean
cyt_uploads_is_avatar (GBytes *content)
{
  gsize size;
  const char *bytes = g_bytes_get_data (content, &size);

  return size <= CYT_MAX_AVATAR_BYTES && size > strlen ("#VRML")
         && memcmp (bytes, "#VRML", strlen ("#VRML")) == 0;
}

const char *
cyt_uploads_judge (const char *kind, GBytes *content)
{
  if (g_str_equal (kind, "file"))
    return "file";
  return g_str_equal (kind, "avatar") && cyt_uploads_is_avatar (content) ? "wrl" : NULL;
}

const char *
cyt_uploads_find (const CytPlayer *player, const CytValue *name, const char *ending)
{
  const char *text = cyt_value_get_string (name);

  return text != NULL && g_str_has_suffix (text, ending)
             && g_hash_table_contains (player->files, text)
           ? text
           : NULL;
}

void
cyt_uploads_tidy (CytPlayer *player, const char *name)
{
  GHashTableIter iter;
  const char *held;

  for (g_hash_table_iter_init (&iter, player->files);
       g_hash_table_iter_next (&iter, (gpointer *) &held, NULL);)
    if ((name == NULL || g_str_equal (name, held))
        && (g_str_has_suffix (held, ".wrl")
              ? !g_str_equal (held, cyt_object_get_string (player->body, "avatar_model"))
              : g_str_has_suffix (held, ".file")
                  && cyt_value_lookup (cyt_object_get (player->body, "files", NULL), held) == NULL))
      {
        cyt_store_write (player->realm->store, "DELETE FROM files WHERE player = ? AND name = ?",
                         "os", player->body->id, held);
        g_hash_table_iter_remove (&iter);
      }
}
