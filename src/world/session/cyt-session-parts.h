/* What a session is made of, for the files that implement it. */

#pragma once

#include "world/session/cyt-mover.h"
#include "world/session/cyt-server-clock.h"
#include "world/session/cyt-session-private.h"

G_BEGIN_DECLS

struct _CytSession
{
  GObject parent_instance;

  GCancellable *cancellable;
  CytLink *link;
  CytSpace *space;
  CytPanels *panels;
  CytAlbum *album;
  CytClassroom *classroom;
  CytDrafts *drafts;
  CytGuide *guide;
  CytCalls *calls;
  CytGraph *graph;
  CytServerClock *clock;
  CytMover *mover;
  CytBag *bag;
  CytPreload *preload;
  char *asset_base; /* NULL until we have joined the present server */
  gboolean may_change_base;
  guint n_changes_of_base;
  char *private_base;
  gboolean has_joined;

  guint nearby_source;
  guint awaited_tasks;
};

/* cyt-session-directives.c: heeds the link from now on. */
void cyt_session_listen (CytSession *self);

G_END_DECLS
