/* All the objects of a running world, and the changes to them that are stored and told. */

#pragma once

#include "server/objects/cyt-object.h"
#include "server/store/cyt-store.h"

G_BEGIN_DECLS

/* One object's property, passed on to another's. */
typedef struct
{
  char *output;
  CytObject *to;
  char *input;
} CytWorldRoute;

/* An object of which each player has their own copy. */
typedef struct
{
  const CytObject *original;
  CytObject *location;
} CytPersonalObject;

struct _CytRealm
{
  CytStore *store;
  GHashTable *objects;  /* by id */
  GHashTable *classes;  /* the built-in ones, by name */
  GHashTable *accounts; /* of CytPlayer, by folded name */
  GHashTable *ids;      /* by stored key */
  CytObjectId last_id;

  /* From world.json. */
  char *name, *title;
  GHashTable *by_key;
  GHashTable *routes; /* a GArray of CytWorldRoute, by the object that they leave */
  GArray *personal_objects;
  CytObject *start;
  CytValue *arrivals; /* {{position, orientation}, ...} */
  CytValue *goals;    /* {{id, text, points, event}, ...} */
};

/* Reads the world in @folder, and then what the store says has happened to it since. */
CytRealm *cyt_realm_new (CytStore *store, const char *folder, GError **error);
void cyt_realm_free (CytRealm *self);

/* With a @stored_key it has the same id on every run. Without, it lasts for this one. */
CytObject *
cyt_realm_create (CytRealm *self, const char *stored_key, const char *key, const CytObject *parent);
void cyt_realm_destroy (CytRealm *self, CytObject *object);
/* Returns: (nullable) */
CytObject *cyt_realm_lookup (const CytRealm *self, CytObjectId id);
/* Returns: @object, or @player's own copy of it if each has one */
CytObject *cyt_realm_personalize (const CytRealm *self, CytObject *object, const CytPlayer *player);

/* Checks the type, stores the value, follows routes, and tells all who watch. An input that has no
 * property is told and not stored. @player is whose doing it is. */
gboolean cyt_realm_set (CytRealm *self,
                        CytObject *object,
                        const char *name,
                        CytValue *value,
                        CytPlayer *player,
                        GError **error);
/* Likewise, but @player already knows, and is told only if another may have written in between. */
gboolean cyt_realm_update (CytRealm *self,
                           CytObject *object,
                           const char *name,
                           CytValue *value,
                           CytPlayer *player,
                           GError **error);
/* Writes the present value to the store. @player is NULL unless the value is that player's own. */
void cyt_realm_save (CytRealm *self,
                     const CytObject *object,
                     const char *name,
                     const CytPlayer *player,
                     const CytValue *value);

/* @location may be NULL. */
void cyt_realm_move (CytRealm *self, CytObject *object, CytObject *location);

/* @from is the object itself or, to pass a call on, an ancestor. */
CytValue *cyt_realm_call (CytCall call, const CytObject *from, GError **error);

G_END_DECLS
