#include "config.h"

#include "server/players/cyt-player.h"

#include <glib/gi18n.h>
#include <math.h>

#include "server/items/cyt-carrying.h"
#include "server/items/cyt-uploads.h"
#include "server/language/cyt-directive-texts.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/players/cyt-progress.h"
#include "server/players/cyt-replies.h"
#include "wire/cyt-address.h"
#include "wire/cyt-message.h"

#define MAX_NAME_CHARACTERS 32
/* An arrival point with nobody this near is free. */
#define ELBOW_ROOM 0.9

/* Accounts */

char *
cyt_player_fold_name (const char *name)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);

  return g_utf8_normalize (g_strstrip (folded), -1, G_NORMALIZE_NFKC);
}

const char *
cyt_player_check_name (const char *name)
{
  g_autofree char *folded = cyt_player_fold_name (name);

  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isprint (g_utf8_get_char (at)))
      return _ ("A name may hold only characters that can be printed.");

  if (folded[0] == '\0' || g_utf8_strlen (name, -1) > MAX_NAME_CHARACTERS)
    return _ ("A name must have from 1 to 32 characters.");
  if (folded[0] == '#' || cyt_name_is_kept_for_guests (folded))
    return _ ("That name is reserved. Please choose another.");
  return NULL;
}

CytPlayer *
cyt_player_find (const CytRealm *realm, const char *name)
{
  g_autofree char *folded = cyt_player_fold_name (name);

  return g_hash_table_lookup (realm->accounts, folded);
}

static void
make_belongings (CytPlayer *self)
{
  CytRealm *realm = self->realm;

  for (guint i = 0; i < realm->personal_objects->len; i++)
    {
      CytObject *original = realm->personal_objects->pdata[i];
      g_autofree char *stored_key =
        g_strdup_printf ("%" G_GINT64_FORMAT "@%s/%s", self->body->id, realm->name, original->key);
      CytObject *copy =
        cyt_realm_create (realm, self->is_guest ? NULL : stored_key, original->key, original);

      copy->owner = self;
      copy->home = original->home;
      g_ptr_array_add (self->belongings, copy);
    }
}

CytPlayer *
cyt_player_new (CytRealm *realm, const char *name, const char *password_hash)
{
  CytPlayer *self = g_new (CytPlayer, 1);
  g_autofree char *folded = cyt_player_fold_name (name);
  g_autofree char *stored_key = g_strconcat ("@", folded, NULL);

  *self = (CytPlayer){
    .realm = realm,
    .body = cyt_realm_create (realm, password_hash != NULL ? stored_key : NULL, "player",
                              g_hash_table_lookup (realm->classes, "Player")),
    .is_guest = password_hash == NULL,
    .account = g_strdup (name),
    .password_hash = g_strdup (password_hash),
    .language = cyt_language_find (NULL),
    .watching = g_hash_table_new (NULL, NULL),
    .stale_poses = g_hash_table_new (NULL, NULL),
    .belongings = g_ptr_array_new (),
    .personal_tables =
      g_hash_table_new_full (NULL, NULL, (GDestroyNotify) g_hash_table_unref, NULL),
    .files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .progress = cyt_progress_new (self),
    .replies = cyt_replies_new (self),
  };
  self->body->player = self;
  cyt_object_define (self->body, "name", NULL, cyt_value_new_string (name));
  g_hash_table_insert (realm->accounts, g_steal_pointer (&folded), self);
  make_belongings (self);
  return self;
}

void
cyt_player_set_password (CytPlayer *self, const char *hash)
{
  g_free (self->password_hash);
  self->password_hash = g_strdup (hash);
  cyt_store_write (
    self->realm->store,
    "INSERT INTO accounts VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET password = ?3, is_wizard = ?4",
    "ossi", self->body->id, self->account, self->password_hash, self->is_wizard);
}

CytPlayer *
cyt_player_new_account (CytRealm *realm, const char *name, const char *password_hash)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (name));
  CytPlayer *self = cyt_player_new (realm, trimmed, password_hash);

  cyt_player_set_password (self, password_hash);
  return self;
}

CytPlayer *
cyt_player_new_guest (CytRealm *realm)
{
  for (guint number = 1;; number++)
    {
      char name[32];

      /* As it would be folded, since folding is slow and there may be a thousand guests. */
      g_snprintf (name, sizeof name, "guest %u", number);
      if (!g_hash_table_contains (realm->accounts, name))
        {
          name[0] = 'G';
          return cyt_player_new (realm, name, NULL);
        }
    }
}

void
cyt_player_free (CytPlayer *self)
{
  g_free (self->account);
  g_free (self->password_hash);
  g_hash_table_unref (self->watching);
  g_hash_table_unref (self->stale_poses);
  g_ptr_array_unref (self->belongings);
  g_hash_table_unref (self->personal_tables);
  g_hash_table_unref (self->files);
  cyt_progress_free (self->progress);
  cyt_replies_free (self->replies);
  g_free (self);
}

static void
forget (CytPlayer *self)
{
  g_autofree char *folded = cyt_player_fold_name (self->account);
  CytRealm *realm = self->realm;
  g_autoptr (GList) tables = g_hash_table_get_keys (self->personal_tables);

  for (const GList *link = tables; link != NULL; link = link->next)
    g_hash_table_remove (link->data, self);
  /* The latest first, since a clone comes after what it descends from. */
  while (self->belongings->len > 0)
    cyt_realm_destroy (realm, self->belongings->pdata[self->belongings->len - 1]);
  cyt_store_write (realm->store, "DELETE FROM files WHERE player = ?", "o", self->body->id);
  cyt_realm_destroy (realm, self->body);
  g_hash_table_remove (realm->accounts, folded);
}

void
cyt_player_delete (CytPlayer *self)
{
#define THEIR_OBJECTS                                                                              \
  "(SELECT ?1 UNION SELECT id FROM objects WHERE key LIKE ?1 || '@%' UNION SELECT id FROM clones WHERE owner = ?1)"
  static const char *const statements[] = {
    "DELETE FROM properties WHERE player = ?1 OR object IN " THEIR_OBJECTS,
    "DELETE FROM timers WHERE player = ?1 OR object IN " THEIR_OBJECTS,
    "DELETE FROM interests WHERE observer IN " THEIR_OBJECTS " OR object IN " THEIR_OBJECTS,
    "DELETE FROM objects WHERE id IN " THEIR_OBJECTS,
    "DELETE FROM clones WHERE owner = ?",
    "DELETE FROM goals WHERE player = ?",
    "DELETE FROM entries WHERE player = ?",
    "DELETE FROM replies WHERE player = ?",
    "DELETE FROM accounts WHERE player = ?",
  };
  CytRealm *realm = self->realm;
  CytObjectId id = self->body->id;
  g_autofree char *folded = cyt_player_fold_name (self->account),
                  *stored_key = g_strconcat ("@", folded, NULL);

  g_return_if_fail (self->outlet == NULL);

  cyt_carrying_drop_all (self);
  forget (self);
  g_hash_table_remove (realm->ids, stored_key);
  for (guint i = 0; i < G_N_ELEMENTS (statements); i++)
    cyt_store_write (realm->store, statements[i], "o", id);
  cyt_store_scrub (realm->store);
}

/* Coming and going */

static double
distance_to_nearest_player (const CytPlayer *self, const CytObject *room, const CytValue *position)
{
  double least = INFINITY, here[3], there[3];

  for (guint i = 0; i < room->contents->len; i++)
    {
      const CytObject *other = room->contents->pdata[i];

      if (other->player != NULL && other != self->body && cyt_value_get_floats (position, here, 3)
          && cyt_value_get_floats (cyt_object_get (other, "position", NULL), there, 3))
        least = fmin (least, cyt_places_get_distance (here, there));
    }
  return least;
}

void
cyt_player_go_to_any (CytPlayer *self, CytObject *location, const CytValue *poses)
{
  const CytValue *best = NULL;
  double most_room = -1;

  for (guint i = 0; i < cyt_value_get_length (poses) && most_room < ELBOW_ROOM; i++)
    {
      const CytValue *pose = cyt_value_get_item (poses, i);
      double room = distance_to_nearest_player (self, location, cyt_value_get_item (pose, 0));

      if (room > most_room)
        best = pose;
      most_room = MAX (most_room, room);
    }
  cyt_player_go (self, location, best);
}

void
cyt_player_go_to_start (CytPlayer *self)
{
  const CytRealm *realm = self->realm;

  cyt_player_go_to_any (self, cyt_realm_personalize (realm, realm->start, self), realm->arrivals);
}

void
cyt_player_take_pose (CytPlayer *self, CytValue *position, CytValue *orientation)
{
  cyt_realm_assign (self->body, "position", NULL, position);
  cyt_realm_assign (self->body, "orientation", NULL, orientation);
  if (self->unsaved_since == 0)
    self->unsaved_since = g_get_monotonic_time ();
}

void
cyt_player_save_pose (CytPlayer *self)
{
  if (self->unsaved_since == 0)
    return;

  cyt_realm_save (self->realm, self->body, "position", NULL,
                  cyt_object_get (self->body, "position", NULL));
  cyt_realm_save (self->realm, self->body, "orientation", NULL,
                  cyt_object_get (self->body, "orientation", NULL));
  self->unsaved_since = 0;
}

void
cyt_player_go (CytPlayer *self, CytObject *location, const CytValue *pose)
{
  cyt_realm_move (self->realm, self->body, location);

  /* As updates, which are never held back, so that the pose cannot lag behind the location. */
  cyt_realm_set (self->realm, self->body, "position", cyt_value_get_item (pose, 0), self, NULL);
  cyt_realm_set (self->realm, self->body, "orientation", cyt_value_get_item (pose, 1), self, NULL);
}

static gboolean
go_home (CytPlayer *self, CytObject *object)
{
  CytObject *home =
    cyt_realm_personalize (self->realm, cyt_realm_lookup (self->realm, object->home), self);

  if (home != NULL && !cyt_object_holds (object, home))
    cyt_realm_place (self->realm, object, home);
  return object->location != NULL;
}

void
cyt_player_enter (CytPlayer *self, CytOutlet *outlet)
{
  double position[3];

  self->outlet = outlet;
  for (guint i = 0; i < self->belongings->len; i++)
    go_home (self, self->belongings->pdata[i]);

  /* The world may have been edited while they were away. */
  if (!go_home (self, self->body)
      || !cyt_value_get_floats (cyt_object_get (self->body, "position", NULL), position, 3)
      || cyt_places_confine (self->body->location, position))
    cyt_player_go_to_start (self);
  cyt_realm_notify (self->realm, self->body, "entered", self, NULL);
}

void
cyt_player_leave (CytPlayer *self)
{
  cyt_realm_notify (self->realm, self->body, "leaving", self, NULL);
  self->outlet = NULL;
  cyt_interest_unwatch_all (self);
  cyt_player_save_pose (self);
  cyt_uploads_tidy (self, NULL);
  if (self->is_guest)
    cyt_carrying_drop_all (self);
  cyt_realm_place (self->realm, self->body, NULL);
  for (guint i = 0; i < self->belongings->len; i++)
    cyt_realm_place (self->realm, self->belongings->pdata[i], NULL);
  if (self->is_guest)
    forget (self);
}

/* Telling */

void
cyt_player_tell_written (CytPlayer *self, const char *directive, const GString *values)
{
  if (self->outlet != NULL)
    self->outlet->send (self->outlet, directive, values);
}

void
cyt_player_tell (CytPlayer *self, const char *directive, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  g_autoptr (CytValue) worded = cyt_language_is_translated (self->language)
                                  ? cyt_directive_translate (directive, values, self->language)
                                  : cyt_value_ref (values);
  g_autoptr (GString) written = g_string_new (NULL);

  cyt_message_write_values (written, worded);
  cyt_player_tell_written (self, directive, written);
}

GString *
cyt_player_write_pose (const CytObject *body)
{
  return cyt_message_pack_values ("ovv", body->id, cyt_object_get (body, "position", NULL),
                                  cyt_object_get (body, "orientation", NULL));
}

void
cyt_player_tell_pose (CytPlayer *self, const CytObject *body, const GString *values)
{
  if (!self->outlet->send_pose (self->outlet, values))
    g_hash_table_add (self->stale_poses, (gpointer) body);
}

static gboolean
tell_stale_pose (gpointer body, gpointer unused, gpointer self)
{
  g_autoptr (GString) values = cyt_player_write_pose (body);

  cyt_player_tell_written (self, "Pose", values);
  return TRUE;
}

void
cyt_player_flush_poses (CytPlayer *self)
{
  if (g_hash_table_size (self->stale_poses) > 0)
    g_hash_table_foreach_remove (self->stale_poses, tell_stale_pose, self);
}
