/* What a player's properties say of how they look. */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

typedef struct
{
  guint shape; /* among cyt_avatar_shapes */
  double tint[3];
  const char *model; /* nullable: an upload, which takes the shape's place */
} CytLooks;

/* @player may be NULL. */
CytLooks cyt_looks_of (const CytStub *player);

/* Finish with cyt_loader_load_finish(). */
void cyt_looks_load_model_async (CytSession *session,
                                 const char *upload,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);

G_END_DECLS
