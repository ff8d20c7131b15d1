/* All the objects of a running world, and the changes to them that are stored and told. */

#pragma once

#include "server/objects/cyt-object.h"
#include "server/store/cyt-store.h"

G_BEGIN_DECLS

#define CYT_MAX_CLONES 100000

typedef struct _CytBehaviours CytBehaviours;
typedef struct _CytBlueprint CytBlueprint;
typedef struct _CytClass CytClass;
typedef struct _CytCourse CytCourse;
typedef struct _CytHistory CytHistory;
typedef struct _CytQueries CytQueries;
typedef struct _CytTimers CytTimers;

typedef struct
{
  const char *world_folder;
  const char *data_folder; /* nullable: it may hold the teacher's own lessons */
  gboolean is_solo;
  CytBlueprint *blueprint; /* nullable: for a trial, in place of the folder's and the store's */
} CytRealmOptions;

/* One object's property, passed on to another's. */
typedef struct
{
  char *output;
  CytObject *to;
  char *input;
} CytWorldRoute;

struct _CytRealm
{
  CytStore *store;
  GHashTable *objects;  /* by id */
  GHashTable *classes;  /* the built-in ones, by name */
  GHashTable *accounts; /* of CytPlayer, by folded name */
  GHashTable *ids;      /* by stored key */
  CytObjectId last_id;
  guint n_clones;
  CytBehaviours *behaviours;
  CytTimers *timers;
  CytQueries *queries;
  CytBlueprint *blueprint;
  CytHistory *history; /* of building */
  CytClass *class;
  CytCourse *course; /* nullable */

  /* From world.json. */
  char *folder, *name, *title;
  GHashTable *by_key;
  GHashTable *routes;          /* a GArray of CytWorldRoute, by the object that they leave */
  GPtrArray *personal_objects; /* each player has a copy of each, which starts at its home */
  GList *landmarks;            /* the Places, Paths and Portals */
  CytObject *start;
  CytValue *arrivals; /* {{position, orientation}, ...} */
  CytValue *goals;    /* {{id, text, points, event}, ...} */
};

/* Reads the world, and then what the store says has happened to it since. */
CytRealm *cyt_realm_new (CytStore *store, const CytRealmOptions *options, GError **error);
void cyt_realm_free (CytRealm *self);

/* With a @stored_key it has the same id on every run. No id is ever used for another object. */
CytObject *
cyt_realm_create (CytRealm *self, const char *stored_key, const char *key, CytObject *parent);
CytObjectId cyt_realm_reserve_id (CytRealm *self);
/* Makes an object that is nowhere, delegates to @parent, and lasts until it is destroyed. @id is a
 * reserved one. With an @owner, only that player can see it. */
CytObject *cyt_realm_clone (CytRealm *self, CytObjectId id, CytObject *parent, CytPlayer *owner);
/* Nothing may descend from it. What it holds is left nowhere, and players go to the start. */
void cyt_realm_destroy (CytRealm *self, CytObject *object);

/* Returns: (nullable) */
CytObject *cyt_realm_lookup (const CytRealm *self, CytObjectId id);
/* Returns: (nullable): the player whose body that is */
CytPlayer *cyt_realm_lookup_player (const CytRealm *self, CytObjectId id);
/* Returns: @object, or @player's own copy of it if each has one. Either may be NULL. */
CytObject *cyt_realm_personalize (const CytRealm *self, CytObject *object, const CytPlayer *player);

/* Checks the value, stores it, follows routes, and tells all who are interested. An input that has
 * no property is told and not stored. @player, who may be NULL, is whose doing it is. */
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
/* Only keeps the value in memory. @player is NULL unless the value is that player's own. */
void cyt_realm_assign (CytObject *object, const char *name, CytPlayer *player, CytValue *value);
/* Only writes it to the store. */
void cyt_realm_save (CytRealm *self,
                     const CytObject *object,
                     const char *name,
                     const CytPlayer *player,
                     const CytValue *value);

/* Stores the move and tells of it. What belongs to a player who is away moves when they are back.
 * @location may be NULL. */
void cyt_realm_move (CytRealm *self, CytObject *object, CytObject *location);
/* Only tells of it. */
void cyt_realm_place (CytRealm *self, CytObject *object, CytObject *location);

/* @from is the object itself or, to pass a call on, an ancestor. */
CytValue *cyt_realm_call (CytCall call, const CytObject *from, GError **error);
/* Calls a verb if the object has it, and logs a refusal. */
void cyt_realm_notify (CytRealm *self,
                       CytObject *object,
                       const char *verb,
                       CytPlayer *player,
                       const CytValue *arguments);

G_END_DECLS
