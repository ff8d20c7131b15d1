/* A server object, as on a MOO: it has a parent to delegate to, properties, verbs, a location and
 * contents. This is the data alone. Changes that others must hear of go through the realm. */

#pragma once

#include "server/cyt-allowance.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_OBJECT_ERROR (cyt_object_error_quark ())

typedef enum
{
  CYT_OBJECT_ERROR_REFUSED
} CytObjectError;

GQuark cyt_object_error_quark (void);
/* Sets @error. Returns: FALSE */
gboolean cyt_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

typedef struct _CytObject CytObject;
typedef struct _CytPlayer CytPlayer;
typedef struct _CytRealm CytRealm;

typedef struct
{
  CytRealm *realm;
  CytObject *object;
  const CytObject *definer; /* the object or ancestor whose verb is running */
  CytPlayer *player;        /* nullable, unless the verb is published: whose doing it is */
  const char *verb;
  const CytValue *arguments;
} CytCall;

typedef struct
{
  CytValue *(*run) (const CytCall *call, GError **error);
  gboolean is_published; /* players may call it */
  CytValue *actions;     /* nullable: the steps that world.json gives */
  const char *file;      /* nullable: the behaviour that defines it, which runs later */
  gboolean works_while_paused;
} CytVerb;

/* What a built-in class may attach to a property. Each is nullable. */
typedef struct
{
  /* Works the value out when it is read. Such a property cannot be set. */
  CytValue *(*compute) (const CytObject *object, const CytPlayer *player);
  /* Refuses a value of the right type. */
  gboolean (*check) (const CytObject *object, const CytValue *value, GError **error);
  /* A side effect of setting it. */
  void (*apply) (CytRealm *realm, CytObject *object, const CytValue *value);
} CytPropertyRules;

typedef enum
{
  CYT_PROPERTY_PUBLISHED = 1 << 0, /* those who can see the object can read it */
  CYT_PROPERTY_PERSONAL = 1 << 1,  /* each player has a value of their own */
  CYT_PROPERTY_SEALED = 1 << 2,    /* the server's own record, which no world may read or set */
} CytPropertyFlags;

/* What an object leaves NULL or unset here, it inherits. */
typedef struct
{
  CytValue *value;
  const char *type;
  const CytPropertyRules *rules;
  CytPropertyFlags flags;

  GHashTable *personal_values; /* by CytPlayer */
  gconstpointer last_writer;   /* a CytPlayer or the realm; only compared */
  gboolean is_routing;
} CytProperty;

struct _CytObject
{
  CytObjectId id;
  char *key; /* its name in world.json, or that of what it was copied from */
  CytObject *parent;
  GPtrArray *children;
  gboolean is_clone; /* made in play, and so it can be destroyed */
  GHashTable *properties;
  GHashTable *verbs;

  CytObject *location;
  GPtrArray *contents;
  CytObjectId home; /* where it is put when the player that it is, or belongs to, comes back */

  CytPlayer *player; /* nullable: whose body it is */
  CytPlayer *owner;  /* nullable: the one player who can see it */

  GPtrArray *watchers;   /* the players who are interested in it */
  GPtrArray *observers;  /* the objects that are */
  GPtrArray *interests;  /* the objects that it observes */
  CytAllowance patience; /* for other objects' speech */
};

CytObject *cyt_object_new (CytObjectId id, const char *key, CytObject *parent);
void cyt_object_free (CytObject *self);
/* @parent may be NULL. */
void cyt_object_set_parent (CytObject *self, CytObject *parent);

/* Returns: the object's own record of the property, made if need be */
CytProperty *cyt_object_own_property (CytObject *self, const char *name);
/* Takes @value, and tells nobody. Returns: the object's record of it */
CytProperty *
cyt_object_define (CytObject *self, const char *name, const char *type, CytValue *value);
/* The same, for a sealed property. */
void
cyt_object_define_sealed (CytObject *self, const char *name, const char *type, CytValue *value);
gboolean cyt_object_is_sealed (const CytObject *self, const char *name);
void cyt_object_define_verb (CytObject *self, const char *name, CytVerb verb);

/* Returns: (nullable) */
const char *cyt_object_get_string (const CytObject *self, const char *name);
/* Returns: (transfer none) (nullable): the kept value as @player, who may be NULL, has it */
CytValue *cyt_object_get (const CytObject *self, const char *name, const CytPlayer *player);
/* Returns: (nullable): the same, or the computed value */
CytValue *cyt_object_read (const CytObject *self, const char *name, const CytPlayer *player);
/* Returns: {{name, value}, ...} for all that is published */
CytValue *cyt_object_represent (const CytObject *self, const CytPlayer *player);

/* Returns: (nullable): the type that a class declares, or that a GenericIO lists */
const char *cyt_object_get_type (const CytObject *self, const char *name);
const CytPropertyRules *cyt_object_get_rules (const CytObject *self, const char *name);
gboolean cyt_object_has_property (const CytObject *self, const char *name);
/* A property with no type keeps the kind of value that it has. */
gboolean cyt_object_check_value (const CytObject *self,
                                 const char *name,
                                 const CytValue *value,
                                 GError **error);
gboolean cyt_object_is_personal_value (const CytObject *self, const char *name);
gboolean cyt_object_is_published (const CytObject *self, const char *name);
gboolean cyt_object_has_input (const CytObject *self, const char *name);
gboolean cyt_object_has_output (const CytObject *self, const char *name);
const char *cyt_object_get_name (const CytObject *self);
/* Returns: its name in the present language or, if it has none, its key */
const char *cyt_object_get_label (const CytObject *self);

/* Returns: (nullable): the verb, and in *@definer, if that is not NULL, the object that has it */
const CytVerb *
cyt_object_find_verb (const CytObject *self, const char *name, const CytObject **definer);

/* Whether @self is @ancestor or descends from it. */
gboolean cyt_object_is_a (const CytObject *self, const CytObject *ancestor);
/* Returns: its outermost location, or itself */
const CytObject *cyt_object_get_scene (const CytObject *self);
gboolean cyt_object_holds (const CytObject *self, const CytObject *other);
/* Returns: (nullable): the player that it is, or belongs to */
CytPlayer *cyt_object_get_keeper (const CytObject *self);
/* Whether it is the own object of a player other than @player, who may be NULL. */
gboolean cyt_object_is_anothers (const CytObject *self, const CytPlayer *player);
/* Returns: the id, or CYT_NOTHING for NULL */
CytObjectId cyt_object_get_id (const CytObject *self);
/* A GCompareFunc. */
int cyt_object_compare_ids (gconstpointer a, gconstpointer b);
/* Returns: the ids of those @objects that are not another's */
CytValue *cyt_objects_to_value (const GPtrArray *objects, const CytPlayer *player);

G_END_DECLS
