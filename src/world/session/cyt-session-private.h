/* What stubs and Things need of their session. */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

const char *cyt_session_get_asset_base (CytSession *self);
/* A stub's geometry has arrived, or has failed to. */
void cyt_session_note_geometry (CytSession *self, const CytStub *stub);

G_END_DECLS
