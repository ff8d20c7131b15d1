#pragma once

#include "ui/building/cyt-build-pane.h"
#include "ui/panels/cyt-form-pane.h"
#include "ui/panels/cyt-goal-bar.h"
#include "ui/panels/cyt-sidebar.h"
#include "ui/travel/cyt-travel-bar.h"
#include "ui/world/cyt-view.h"
#include "ui/world/cyt-world-page.h"

G_BEGIN_DECLS

struct _CytWorldPage
{
  GtkBox parent_instance;

  GtkWidget *lost_bar, *consent_bar, *link_bar, *problem_bar, *progress, *windows_area;
  GtkLabel *lost_label, *consent_label, *link_label, *problem_label, *status, *gl_cause;
  GtkProgressBar *progress_bar;
  GtkStack *view_stack;
  CytView *view;
  GtkBox *windows;
  CytFormPane *form_pane;
  CytBuildPane *build_pane;
  GtkWidget *build_button;
  CytGoalBar *goal_bar;
  CytTravelBar *travel_bar;
  GtkRevealer *sidebar_revealer;
  CytSidebar *sidebar;

  CytSpace *space;
  CytSession *session;
  gboolean chat_began_in_view;
  gboolean is_leaving; /* once the drafts are saved */
  char *link;          /* on offer */
  char *description;   /* a script's */
  GQueue origins;      /* that await consent; the first is being asked about */
};

/* cyt-world-messages.c */
void cyt_world_page_on_gl_failed (CytWorldPage *self, const char *cause);
void
cyt_world_page_on_problems_changed (CytWorldPage *self, guint position, guint removed, guint added);
CytOrigins *cyt_world_page_get_origins (CytWorldPage *self);
void cyt_world_page_on_consent_needed (CytWorldPage *self, const char *origin);
void cyt_world_page_on_consent_response (CytWorldPage *self, int response);
void cyt_world_page_on_link_followed (CytWorldPage *self, const char *uri);
void cyt_world_page_on_link_response (CytWorldPage *self, int response);
void cyt_world_page_on_lost_response (CytWorldPage *self);

G_END_DECLS
