/* The world as a deed would leave it. */

#pragma once

#include "server/behaviours/cyt-deed.h"

G_BEGIN_DECLS

/* An object, or a clone that is yet to be made. It is good until the main loop runs. */
typedef struct
{
  CytObjectId id;
  CytObject *model; /* the object, or its nearest ancestor that has been made */
  CytPlayer *owner;
} CytSubject;

typedef struct
{
  CytRealm *realm;
  CytObject *object;
  CytPlayer *player; /* nullable: whose doing it is */
  const CytValue *values;
} CytEffect;

typedef gboolean (*CytEffectFunc) (const CytEffect *effect, GError **error);

CytRealm *cyt_deed_get_realm (const CytDeed *self);
/* Returns: (nullable): the player that @value is, or else the one whose doing this is */
CytPlayer *cyt_deed_find_player (CytDeed *self, const CytValue *value);
gboolean cyt_deed_find (CytDeed *self, const CytValue *value, CytSubject *subject, GError **error);

/* Returns: (nullable) */
CytValue *
cyt_deed_read (CytDeed *self, const CytSubject *subject, const char *name, const CytPlayer *player);
void cyt_deed_write (CytDeed *self,
                     const CytSubject *subject,
                     const char *name,
                     const CytPlayer *player,
                     CytValue *value);
gboolean cyt_deed_add_clone (
  CytDeed *self, const CytSubject *parent, const CytPlayer *owner, CytObjectId *id, GError **error);
gboolean cyt_deed_add_destruction (CytDeed *self, const CytSubject *subject, GError **error);
gboolean cyt_deed_add_entry (CytDeed *self, const CytPlayer *player, gsize size, GError **error);
/* Takes @values, which @apply is given when the deed is committed. */
gboolean cyt_deed_add_effect (
  CytDeed *self, CytEffectFunc apply, CytObjectId object, CytValue *values, GError **error);
void cyt_deed_refuse (CytDeed *self, const char *words);

G_END_DECLS
