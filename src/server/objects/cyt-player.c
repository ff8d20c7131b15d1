#include "config.h"

#include "server/objects/cyt-player.h"

#include <glib/gi18n.h>
#include <math.h>

#include "server/objects/cyt-interest.h"
#include "wire/cyt-message.h"

#define MAX_NAME_CHARACTERS 32
#define MAX_ENTRIES 10000
#define MAX_REPLIES 1000
/* An arrival point with nobody this near is free. */
#define ELBOW_ROOM 0.9

/* Accounts */

static char *
fold_name (const char *name)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);

  return g_utf8_normalize (g_strstrip (folded), -1, G_NORMALIZE_NFKC);
}

const char *
cyt_player_check_name (const char *name)
{
  g_autofree char *folded = fold_name (name);

  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isprint (g_utf8_get_char (at)))
      return _ ("A name may hold only characters that can be printed.");

  if (folded[0] == '\0' || g_utf8_strlen (name, -1) > MAX_NAME_CHARACTERS)
    return _ ("A name must have from 1 to 32 characters.");
  if (folded[0] == '#' || g_regex_match_simple ("^guest *[0-9]*$", folded, 0, 0))
    return _ ("That name is reserved. Please choose another.");
  return NULL;
}

CytPlayer *
cyt_player_find (const CytRealm *realm, const char *name)
{
  g_autofree char *folded = fold_name (name);

  return g_hash_table_lookup (realm->accounts, folded);
}

static void
make_belongings (CytPlayer *self)
{
  CytRealm *realm = self->realm;

  for (guint i = 0; i < realm->personal_objects->len; i++)
    {
      const CytObject *original =
        g_array_index (realm->personal_objects, CytPersonalObject, i).original;
      g_autofree char *stored_key =
        g_strdup_printf ("%" G_GINT64_FORMAT "@%s/%s", self->body->id, realm->name, original->key);
      CytObject *copy =
        cyt_realm_create (realm, self->is_guest ? NULL : stored_key, original->key, original);

      copy->owner = self;
      g_ptr_array_add (self->belongings, copy);
    }
}

static CytPlayer *
player_new (CytRealm *realm, const char *name, const char *password_hash)
{
  CytPlayer *self = g_new (CytPlayer, 1);
  g_autofree char *folded = fold_name (name);
  g_autofree char *stored_key = g_strconcat ("@", folded, NULL);

  *self = (CytPlayer){
    .realm = realm,
    .body = cyt_realm_create (realm, password_hash != NULL ? stored_key : NULL, "player",
                              g_hash_table_lookup (realm->classes, "Player")),
    .is_guest = password_hash == NULL,
    .password_hash = g_strdup (password_hash),
    .last_location = CYT_NOTHING,
    .watching = g_hash_table_new (NULL, NULL),
    .stale_poses = g_hash_table_new (NULL, NULL),
    .belongings = g_ptr_array_new (),
    .personal_tables = g_hash_table_new (NULL, NULL),
    .goals_done = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .entries = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref),
    .replies =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cyt_value_unref),
  };
  self->body->player = self;
  cyt_object_define (self->body, "name", NULL, cyt_value_new_string (name));
  g_hash_table_insert (realm->accounts, g_steal_pointer (&folded), self);
  make_belongings (self);
  return self;
}

CytPlayer *
cyt_player_new_account (CytRealm *realm, const char *name, const char *password_hash)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (name));
  CytPlayer *self = player_new (realm, trimmed, password_hash);

  cyt_store_write (realm->store, "INSERT INTO accounts VALUES (?, ?, ?)", "oss", self->body->id,
                   trimmed, password_hash);
  return self;
}

CytPlayer *
cyt_player_new_guest (CytRealm *realm)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *name = g_strdup_printf ("Guest %u", number);

      if (cyt_player_find (realm, name) == NULL)
        return player_new (realm, name, NULL);
    }
}

void
cyt_player_free (CytPlayer *self)
{
  g_free (self->password_hash);
  g_hash_table_unref (self->watching);
  g_hash_table_unref (self->stale_poses);
  g_ptr_array_unref (self->belongings);
  g_hash_table_unref (self->personal_tables);
  g_hash_table_unref (self->goals_done);
  g_ptr_array_unref (self->entries);
  g_hash_table_unref (self->replies);
  g_queue_clear (&self->reply_order);
  g_free (self);
}

static void
forget_guest (CytPlayer *self)
{
  g_autofree char *folded = fold_name (cyt_object_get_name (self->body));
  g_autoptr (GList) tables = g_hash_table_get_keys (self->personal_tables);

  for (const GList *link = tables; link != NULL; link = link->next)
    g_hash_table_remove (link->data, self);
  for (guint i = 0; i < self->belongings->len; i++)
    cyt_realm_destroy (self->realm, self->belongings->pdata[i]);
  cyt_realm_destroy (self->realm, self->body);
  g_hash_table_remove (self->realm->accounts, folded);
}

/* Coming and going */

static double
distance_to_nearest_player (const CytObject *room, const CytValue *position)
{
  double least = INFINITY, here[3], there[3];

  for (guint i = 0; i < room->contents->len; i++)
    {
      const CytObject *other = room->contents->pdata[i];

      if (other->player != NULL && cyt_value_get_floats (position, here, 3)
          && cyt_value_get_floats (cyt_object_get (other, "position", NULL), there, 3))
        least =
          MIN (least, hypot (hypot (here[0] - there[0], here[1] - there[1]), here[2] - there[2]));
    }
  return least;
}

static const CytValue *
choose_arrival (const CytRealm *realm)
{
  const CytValue *best = NULL;
  double most_room = -1;

  for (guint i = 0; i < cyt_value_get_length (realm->arrivals) && most_room < ELBOW_ROOM; i++)
    {
      const CytValue *pose = cyt_value_get_item (realm->arrivals, i);
      double room = distance_to_nearest_player (realm->start, cyt_value_get_item (pose, 0));

      if (room > most_room)
        best = pose;
      most_room = MAX (most_room, room);
    }
  return best;
}

static void
take_pose (CytPlayer *self, CytValue *position, CytValue *orientation)
{
  cyt_object_define (self->body, "position", NULL, cyt_value_ref (position));
  cyt_object_define (self->body, "orientation", NULL, cyt_value_ref (orientation));
  self->has_unsaved_pose = TRUE;
}

void
cyt_player_set_pose (CytPlayer *self, CytValue *position, CytValue *orientation)
{
  take_pose (self, position, orientation);
  cyt_interest_tell_pose (self->body, self);
}

void
cyt_player_save_pose (CytPlayer *self)
{
  if (!self->has_unsaved_pose)
    return;

  g_autoptr (CytValue) location = cyt_value_new_object (self->last_location);

  cyt_realm_save (self->realm, self->body, "location", NULL, location);
  cyt_realm_save (self->realm, self->body, "position", NULL,
                  cyt_object_get (self->body, "position", NULL));
  cyt_realm_save (self->realm, self->body, "orientation", NULL,
                  cyt_object_get (self->body, "orientation", NULL));
  self->has_unsaved_pose = FALSE;
}

void
cyt_player_go (CytPlayer *self, CytObject *location, const CytValue *pose)
{
  take_pose (self, cyt_value_get_item (pose, 0), cyt_value_get_item (pose, 1));
  self->last_location = location->id;
  cyt_player_save_pose (self);
  cyt_realm_move (self->realm, self->body, location);

  /* As updates, which are never held back, so that the pose cannot lag behind the location. */
  cyt_interest_tell_update (self->body, "position", cyt_value_get_item (pose, 0), NULL, NULL);
  cyt_interest_tell_update (self->body, "orientation", cyt_value_get_item (pose, 1), NULL, NULL);
}

void
cyt_player_enter (CytPlayer *self, CytOutlet *outlet)
{
  CytRealm *realm = self->realm;
  CytObject *last = cyt_realm_lookup (realm, self->last_location);

  self->outlet = outlet;
  for (guint i = 0; i < self->belongings->len; i++)
    cyt_realm_move (
      realm, self->belongings->pdata[i],
      cyt_realm_personalize (
        realm, g_array_index (realm->personal_objects, CytPersonalObject, i).location, self));

  if (last != NULL)
    cyt_realm_move (realm, self->body, last);
  else
    cyt_player_go (self, cyt_realm_personalize (realm, realm->start, self), choose_arrival (realm));
}

void
cyt_player_leave (CytPlayer *self)
{
  self->outlet = NULL;
  cyt_interest_unwatch_all (self);
  cyt_player_save_pose (self);
  cyt_realm_move (self->realm, self->body, NULL);
  for (guint i = 0; i < self->belongings->len; i++)
    cyt_realm_move (self->realm, self->belongings->pdata[i], NULL);
  if (self->is_guest)
    forget_guest (self);
}

/* Telling */

void
cyt_player_tell_written (CytPlayer *self, const char *directive, const char *values)
{
  if (self->outlet != NULL)
    self->outlet->send (self->outlet, directive, values);
}

static void
tell_values (CytPlayer *self, const char *directive, const CytValue *values)
{
  g_autoptr (GString) text = g_string_new (NULL);

  cyt_message_write_values (text, values);
  cyt_player_tell_written (self, directive, text->str);
}

void
cyt_player_tell (CytPlayer *self, const char *directive, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  tell_values (self, directive, values);
}

void
cyt_player_tell_pose (CytPlayer *self, const CytObject *object, const char *values)
{
  if (self->outlet->is_congested (self->outlet))
    g_hash_table_add (self->stale_poses, (gpointer) object);
  else
    cyt_player_tell_written (self, "Pose", values);
}

static gboolean
tell_stale_pose (gpointer object, gpointer unused, gpointer self)
{
  g_autoptr (CytValue) pose = cyt_object_get_pose (object);

  tell_values (self, "Pose", pose);
  return TRUE;
}

void
cyt_player_flush_poses (CytPlayer *self)
{
  g_hash_table_foreach_remove (self->stale_poses, tell_stale_pose, self);
}

/* Goals and the lab book */

static char *
stored_goal (const CytPlayer *self, const CytValue *goal)
{
  return g_strconcat (self->realm->name, "/", cyt_value_get_string (cyt_value_get_item (goal, 0)),
                      NULL);
}

static void
tell_goal (CytPlayer *self, const CytValue *goal)
{
  g_autofree char *stored = stored_goal (self, goal);
  gboolean is_done = g_hash_table_contains (self->goals_done, stored);
  const char *id, *text;
  gint64 points;

  if (cyt_value_unpack (goal, "ssx", &id, &text, &points))
    cyt_player_tell (self, "Goal", "sssxx", id, text, is_done ? "done" : "open",
                     is_done ? points : 0, points);
}

static CytValue *
tell_entry (CytPlayer *self, guint index)
{
  g_autofree char *id = g_strdup_printf ("%u", index + 1);

  cyt_player_tell (self, "Entry", "sv", id, self->entries->pdata[index]);
  return cyt_value_new_string (id);
}

void
cyt_player_tell_progress (CytPlayer *self)
{
  for (guint i = 0; i < cyt_value_get_length (self->realm->goals); i++)
    tell_goal (self, cyt_value_get_item (self->realm->goals, i));
  for (guint i = 0; i < self->entries->len; i++)
    cyt_value_unref (tell_entry (self, i));
}

void
cyt_player_achieve (CytPlayer *self, const char *key, const char *what)
{
  g_autofree char *event = g_strconcat (key, ".", what, NULL);

  for (guint i = 0; i < cyt_value_get_length (self->realm->goals); i++)
    {
      const CytValue *goal = cyt_value_get_item (self->realm->goals, i);
      g_autofree char *stored =
        g_str_equal (cyt_value_get_string (cyt_value_get_item (goal, 3)), event)
          ? stored_goal (self, goal)
          : NULL;

      if (stored == NULL || g_hash_table_contains (self->goals_done, stored))
        continue;
      if (!self->is_guest)
        cyt_store_write (self->realm->store, "INSERT INTO goals VALUES (?, ?)", "os",
                         self->body->id, stored);
      g_hash_table_add (self->goals_done, g_steal_pointer (&stored));
      tell_goal (self, goal);
    }
}

CytValue *
cyt_player_add_entry (CytPlayer *self, const char *title, const char *text, GError **error)
{
  if (self->entries->len >= MAX_ENTRIES)
    {
      g_set_error (error, CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED,
                   _ ("Your lab book is full: it holds %d entries."), MAX_ENTRIES);
      return NULL;
    }

  CytValue *fields = cyt_value_pack ("{ss}{ss}{sx}", "title", title, "text", text, "time",
                                     g_get_real_time () / G_USEC_PER_SEC);
  g_autofree char *written = cyt_value_to_text (fields);

  g_ptr_array_add (self->entries, fields);
  if (!self->is_guest)
    cyt_store_write (self->realm->store, "INSERT INTO entries VALUES (?, ?, ?)", "ois",
                     self->body->id, self->entries->len, written);
  return tell_entry (self, self->entries->len - 1);
}

/* Replies */

CytValue *
cyt_player_get_reply (const CytPlayer *self, const char *call)
{
  return g_hash_table_lookup (self->replies, call);
}

static void
remember_reply (CytPlayer *self, const char *call, CytValue *reply)
{
  g_queue_push_tail (&self->reply_order, g_strdup (call));
  g_hash_table_insert (self->replies, g_queue_peek_tail (&self->reply_order),
                       cyt_value_ref (reply));
}

void
cyt_player_keep_reply (CytPlayer *self, const char *call, CytValue *reply)
{
  g_autofree char *written = cyt_value_to_text (reply);

  remember_reply (self, call, reply);
  if (!self->is_guest)
    cyt_store_write (self->realm->store, "INSERT INTO replies VALUES (?, ?, ?)", "oss",
                     self->body->id, call, written);
  if (self->reply_order.length <= MAX_REPLIES)
    return;

  const char *oldest = g_queue_pop_head (&self->reply_order);

  if (!self->is_guest)
    cyt_store_write (self->realm->store, "DELETE FROM replies WHERE player = ? AND call = ?", "os",
                     self->body->id, oldest);
  g_hash_table_remove (self->replies, oldest);
}

/* Restoring */

static void
restore_goal (CytPlayer *self, const char *goal, CytValue *unused)
{
  g_hash_table_add (self->goals_done, g_strdup (goal));
}

static void
restore_entry (CytPlayer *self, const char *unused, CytValue *fields)
{
  g_ptr_array_add (self->entries, cyt_value_ref (fields));
}

/* @sql gives a player, a string and a written value. */
static gboolean
restore_rows (CytRealm *realm,
              const char *sql,
              void (*restore) (CytPlayer *self, const char *text, CytValue *value),
              GError **error)
{
  g_autoptr (CytValue) rows = cyt_store_read (realm->store, sql, error);
  const char *text, *written;
  gint64 id;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (rows, i), "xss", &id, &text, &written);
       i++)
    {
      const CytObject *body = cyt_realm_lookup (realm, id);
      g_autoptr (CytValue) value = cyt_value_parse (written, error);

      if (value == NULL)
        {
          g_prefix_error (error, _ ("The class’s records are damaged: "));
          return FALSE;
        }
      if (body != NULL && body->player != NULL)
        restore (body->player, text, value);
    }
  return rows != NULL;
}

gboolean
cyt_player_restore_all (CytRealm *realm, GError **error)
{
  g_autoptr (CytValue) rows =
    cyt_store_read (realm->store, "SELECT name, password FROM accounts", error);
  const char *name, *hash;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (rows, i), "ss", &name, &hash); i++)
    player_new (realm, name, hash);

  return rows != NULL
         && restore_rows (realm, "SELECT player, goal, '{}' FROM goals", restore_goal, error)
         && restore_rows (realm, "SELECT player, '', fields FROM entries ORDER BY number",
                          restore_entry, error)
         && restore_rows (realm, "SELECT player, call, reply FROM replies ORDER BY rowid",
                          remember_reply, error);
}
