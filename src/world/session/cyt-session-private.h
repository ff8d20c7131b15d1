/* What stubs and Things need of their session. */

#pragma once

#include "world/session/cyt-session.h"
#include "world/travel/cyt-preload.h"

G_BEGIN_DECLS

/* Returns: (nullable): where this login's private files are */
const char *cyt_session_get_private_base (CytSession *self);
CytPreload *cyt_session_get_preload (CytSession *self);
/* A stub's geometry has arrived, or has failed to. */
void cyt_session_note_geometry (CytSession *self, const CytStub *stub);

/* The session is not settled until @task's callback has run. */
void cyt_session_await_task (CytSession *self, GTask *task);

G_END_DECLS
