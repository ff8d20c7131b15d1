/* A player: an account or a guest, with a body in the realm. */

#pragma once

#include "server/language/cyt-language.h"
#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

typedef struct _CytProgress CytProgress;
typedef struct _CytReplies CytReplies;

/* How a player's directives leave. The objects know no more than this of the network. */
typedef struct _CytOutlet CytOutlet;

struct _CytOutlet
{
  /* @values is as cyt_message_write_values() gives it. */
  void (*send) (CytOutlet *self, const char *directive, const GString *values);
  /* Returns: FALSE, having sent nothing, if the link is behind */
  gboolean (*send_pose) (CytOutlet *self, const GString *values);
  /* The player leaves at once, and is told not to come back by themselves. */
  void (*dismiss) (CytOutlet *self, const char *reason);
};

struct _CytPlayer
{
  CytRealm *realm;
  CytObject *body;
  gboolean is_guest, is_wizard;
  char *account; /* what they sign in as; their body has the name that others see */
  char *password_hash;
  CytOutlet *outlet; /* NULL while they are away */
  const CytLanguage *language;
  gint64 unsaved_since; /* when they first moved after their pose was stored, or 0 */

  GHashTable *watching;
  GHashTable *stale_poses;     /* objects whose pose was held back from a slow link */
  GPtrArray *belongings;       /* their copies of the personal objects, and then their own clones */
  GHashTable *personal_tables; /* each personal_values that has them as a key */

  GHashTable *files; /* the size of each that they have sent, by name */
  CytProgress *progress;
  CytReplies *replies;
};

/* Returns: what two names have in common if they differ only in letter case or spaces around */
char *cyt_player_fold_name (const char *name);
/* Returns: (nullable): why @name cannot be an account's */
const char *cyt_player_check_name (const char *name);
/* Returns: (nullable) */
CytPlayer *cyt_player_find (const CytRealm *realm, const char *name);

/* The realm owns it. With no @password_hash it is a guest, and is freed when it leaves. */
CytPlayer *cyt_player_new (CytRealm *realm, const char *name, const char *password_hash);
CytPlayer *cyt_player_new_account (CytRealm *realm, const char *name, const char *password_hash);
CytPlayer *cyt_player_new_guest (CytRealm *realm);
/* Stores it, and whether they are a wizard. */
void cyt_player_set_password (CytPlayer *self, const char *hash);
/* For one who is away. Frees them, and erases all that is theirs from the disk. */
void cyt_player_delete (CytPlayer *self);
void cyt_player_free (CytPlayer *self);

/* Puts them where they last were, or at the start. Their body's verb "entered" is then called, if
 * it has one, and likewise "greeted" after each hello and "leaving" before they leave. */
void cyt_player_enter (CytPlayer *self, CytOutlet *outlet);
void cyt_player_leave (CytPlayer *self);
/* @pose is {position, orientation}. */
void cyt_player_go (CytPlayer *self, CytObject *location, const CytValue *pose);
/* To the first of @poses that is free, or else the least crowded. */
void cyt_player_go_to_any (CytPlayer *self, CytObject *location, const CytValue *poses);
void cyt_player_go_to_start (CytPlayer *self);
/* Tells nobody, and is stored only by cyt_player_save_pose(). */
void cyt_player_take_pose (CytPlayer *self, CytValue *position, CytValue *orientation);
void cyt_player_save_pose (CytPlayer *self);

/* The values are as for cyt_value_pack(). A world's texts among them are put in the player's
 * language, which those that are already written are not. */
void cyt_player_tell (CytPlayer *self, const char *directive, const char *format, ...);
void cyt_player_tell_written (CytPlayer *self, const char *directive, const GString *values);
/* Returns: the values of a #Pose */
GString *cyt_player_write_pose (const CytObject *body);
/* On a slow link it is held back, and only the latest is sent, by cyt_player_flush_poses(). */
void cyt_player_tell_pose (CytPlayer *self, const CytObject *body, const GString *values);
void cyt_player_flush_poses (CytPlayer *self);

G_END_DECLS
