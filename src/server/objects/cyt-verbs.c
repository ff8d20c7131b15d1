#include "config.h"

#include "server/objects/cyt-verbs.h"

#include <glib/gi18n.h>

#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"

CytValue *
cyt_verb_conclude (gboolean is_done)
{
  return is_done ? cyt_value_new_int (0) : NULL;
}

CytPlayer *
cyt_verb_find_other (const CytCall *call, GError **error)
{
  const CytObject *body =
    cyt_realm_lookup (call->realm, cyt_value_get_object (cyt_value_get_item (call->arguments, 0)));

  if (!cyt_interest_can_see (call->player, body) || body->player == NULL
      || body->player == call->player)
    cyt_refuse (error, _ ("That needs another player who is here."));
  else if (!cyt_places_can_reach (call->player->body, body))
    cyt_refuse (error, _ ("“%s” is too far away. Go closer."), cyt_object_get_name (body));
  else
    return body->player;
  return NULL;
}

void
cyt_realm_put (CytRealm *self, CytObject *object, const char *name, CytValue *value)
{
  g_autoptr (CytValue) taken = value;

  g_warn_if_fail (cyt_realm_set (self, object, name, taken, NULL, NULL));
}

gboolean
cyt_realm_is_a (const CytRealm *self, const CytObject *object, const char *class)
{
  return cyt_object_is_a (object, g_hash_table_lookup (self->classes, class));
}

CytObject *
cyt_realm_lookup_stored (const CytRealm *self, const char *stored_key)
{
  const CytObjectId *id = g_hash_table_lookup (self->ids, stored_key);

  return id != NULL ? cyt_realm_lookup (self, *id) : NULL;
}

void
cyt_player_notice (CytPlayer *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  cyt_player_tell (self, "Notice", "s", text);
}
