/* The NodeStub: the half of an object that is the same for every Class. It exists from the moment
 * the object is heard of, keeps its properties, and places it in the scene. */

#pragma once

#include "world/space/cyt-space.h"
#include "world/things/cyt-thing-private.h"

G_BEGIN_DECLS

typedef struct _CytSession CytSession;

typedef enum
{
  CYT_STUB_WANTED,
  CYT_STUB_REQUESTED,
  CYT_STUB_ANSWERED,
} CytStubRequest;

struct _CytStub
{
  CytObjectId id;
  CytSession *session;
  CytSpace *space;
  gboolean is_self;

  /* These three are set while it has a representation. */
  GHashTable *properties;
  CytSocket *socket;
  CytThing *thing;

  /* The graph's. */
  CytStubRequest request;
  CytObjectId hangs_from;
  gboolean is_shown, has_moved, holds_player, is_in_bag;
  guint visit;
  CytStub *first_held, *next_held;
};

CytStub *cyt_stub_new (CytSession *session, CytObjectId id, gboolean is_self);
void cyt_stub_free (CytStub *self);

/* @properties is {{name, value}, ...}. */
void cyt_stub_represent (CytStub *self, const CytValue *properties);
void cyt_stub_drop_representation (CytStub *self);
void cyt_stub_update (CytStub *self, const char *name, CytValue *value);
void cyt_stub_update_pose (CytStub *self, CytValue *position, CytValue *orientation);
/* Keeps a value without acting on it. */
void cyt_stub_store (CytStub *self, const char *name, CytValue *value);
/* Takes the player's pose from the camera. */
void cyt_stub_follow_camera (CytStub *self);

/* Returns: (transfer none) (nullable) */
CytValue *cyt_stub_get_value (const CytStub *self, const char *name);
gboolean cyt_stub_has_role (const CytStub *self, CytThingRoles role);

void cyt_stub_report (const CytStub *self, const char *cause);

G_END_DECLS
