/* A wizard's tools, beside the view. Its actions are the window's "build" group. */

#pragma once

#include "ui/world/cyt-view.h"
#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_BUILD_PANE (cyt_build_pane_get_type ())
G_DECLARE_FINAL_TYPE (CytBuildPane, cyt_build_pane, CYT, BUILD_PANE, GtkBox)

/* @opener is shown only while the server offers building. */
void cyt_build_pane_attach (CytBuildPane *self, CytView *view, GtkWidget *opener);
/* @session may be NULL, and is borrowed until the next call. */
void cyt_build_pane_set_session (CytBuildPane *self, CytSession *session);

G_END_DECLS
