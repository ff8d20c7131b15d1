/* A server object, as on a MOO: it has a parent to delegate to, properties, verbs, a location and
 * contents. This is the data alone. Changes that others must hear of go through the realm. */

#pragma once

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
  CytPlayer *player;
  const char *verb;
  const CytValue *arguments;
} CytCall;

/* A built-in class's verb is C. A world's is a list of actions. */
typedef struct
{
  CytValue *(*run) (const CytCall *call, GError **error);
  CytValue *actions;
} CytVerb;

typedef struct
{
  CytValue *value;             /* nullable: then it is inherited */
  const char *type;            /* nullable: likewise */
  gboolean is_personal;        /* each player has a value of their own */
  GHashTable *personal_values; /* by CytPlayer */
  gconstpointer last_writer;   /* a CytPlayer or the realm; only compared */
  gboolean is_routing;
} CytProperty;

struct _CytObject
{
  CytObjectId id;
  char *key; /* nullable: its name in world.json, or that of what it was copied from */
  const CytObject *parent;
  GHashTable *properties;
  GHashTable *verbs;

  CytObject *location;
  GPtrArray *contents;

  CytPlayer *player;    /* nullable: whose body it is */
  CytPlayer *owner;     /* nullable: the one player who can see it */
  GHashTable *watchers; /* of CytPlayer */
};

CytObject *cyt_object_new (CytObjectId id, const char *key, const CytObject *parent);
void cyt_object_free (CytObject *self);

/* Returns: the object's own record of the property, made if need be */
CytProperty *cyt_object_own_property (CytObject *self, const char *name);
/* Takes @value, and tells nobody. */
void cyt_object_define (CytObject *self, const char *name, const char *type, CytValue *value);
void cyt_object_define_verb (CytObject *self, const char *name, CytVerb verb);

/* Returns: (transfer none) (nullable): the value as @player, who may be NULL, has it */
CytValue *cyt_object_get (const CytObject *self, const char *name, const CytPlayer *player);
/* Returns: (nullable): the type that a class declares, or that a GenericIO lists */
const char *cyt_object_get_type (const CytObject *self, const char *name);
/* A property that no class declares keeps the kind of value that it has. */
gboolean cyt_object_check_value (const CytObject *self,
                                 const char *name,
                                 const CytValue *value,
                                 GError **error);
gboolean cyt_object_is_personal_value (const CytObject *self, const char *name);
gboolean cyt_object_has_input (const CytObject *self, const char *name);
gboolean cyt_object_has_output (const CytObject *self, const char *name);
const char *cyt_object_get_name (const CytObject *self);

/* Returns: (nullable): the verb, and in *@definer the object that has it */
const CytVerb *
cyt_object_find_verb (const CytObject *self, const char *name, const CytObject **definer);

/* Returns: its outermost location, or itself */
const CytObject *cyt_object_get_scene (const CytObject *self);
gboolean cyt_object_holds (const CytObject *self, const CytObject *other);

G_END_DECLS
