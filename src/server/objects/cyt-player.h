/* A player: an account or a guest, with a body in the realm, goals and a lab book. */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

/* How a player's directives leave. The objects know no more than this of the network. */
typedef struct _CytOutlet CytOutlet;

struct _CytOutlet
{
  /* @values is as cyt_message_write_values() gives it. */
  void (*send) (CytOutlet *self, const char *directive, const char *values);
  gboolean (*is_congested) (CytOutlet *self);
};

struct _CytPlayer
{
  CytRealm *realm;
  CytObject *body;
  gboolean is_guest;
  char *password_hash;
  CytOutlet *outlet; /* NULL while they are away */
  CytObjectId last_location;
  gboolean has_unsaved_pose;

  GHashTable *watching;
  GHashTable *stale_poses;     /* objects whose pose was held back from a slow link */
  GPtrArray *belongings;       /* their copies of the personal objects */
  GHashTable *personal_tables; /* each personal_values that has them as a key */

  GHashTable *goals_done;
  GPtrArray *entries;  /* each {{name, value}, ...} */
  GHashTable *replies; /* {directive, value}, by client and call number */
  GQueue reply_order;
};

/* Returns: (nullable): why @name cannot be an account's */
const char *cyt_player_check_name (const char *name);
/* Ignores letter case. Returns: (nullable) */
CytPlayer *cyt_player_find (const CytRealm *realm, const char *name);

/* The realm owns it. */
CytPlayer *cyt_player_new_account (CytRealm *realm, const char *name, const char *password_hash);
/* It is freed when it leaves. */
CytPlayer *cyt_player_new_guest (CytRealm *realm);
void cyt_player_free (CytPlayer *self);
gboolean cyt_player_restore_all (CytRealm *realm, GError **error);

/* Puts them where they last were, or at the start. */
void cyt_player_enter (CytPlayer *self, CytOutlet *outlet);
void cyt_player_leave (CytPlayer *self);
/* @pose is {position, orientation}. */
void cyt_player_go (CytPlayer *self, CytObject *location, const CytValue *pose);
void cyt_player_set_pose (CytPlayer *self, CytValue *position, CytValue *orientation);
void cyt_player_save_pose (CytPlayer *self);

/* The values are as for cyt_value_pack(). */
void cyt_player_tell (CytPlayer *self, const char *directive, const char *format, ...);
void cyt_player_tell_written (CytPlayer *self, const char *directive, const char *values);
/* On a slow link it is held back, and only the latest is sent, by cyt_player_flush_poses(). */
void cyt_player_tell_pose (CytPlayer *self, const CytObject *object, const char *values);
void cyt_player_flush_poses (CytPlayer *self);
/* Sends every goal and the whole lab book. */
void cyt_player_tell_progress (CytPlayer *self);

/* Completes any goal whose event is "@key.@what". */
void cyt_player_achieve (CytPlayer *self, const char *key, const char *what);
/* Returns: the entry's id, as a string value */
CytValue *
cyt_player_add_entry (CytPlayer *self, const char *title, const char *text, GError **error);

/* Returns: (transfer none) (nullable) */
CytValue *cyt_player_get_reply (const CytPlayer *self, const char *call);
void cyt_player_keep_reply (CytPlayer *self, const char *call, CytValue *reply);

G_END_DECLS
