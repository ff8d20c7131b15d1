/* What the parts of a space share, and what sockets need of it. */

#pragma once

#include "world/space/cyt-space.h"

G_BEGIN_DECLS

struct _CytSpace
{
  GObject parent_instance;

  CytAssets *assets;
  CytLoader *loader;
  CytScene *scene;
  CytStage *stage;
  CytPointer *pointer;
  CytMixer *mixer;
  CytDocument *placeholders[CYT_N_PLACEHOLDERS];
  GHashTable *gliders;
  GHashTable *kept_apart; /* of CytSocket */

  CytNavigator navigator;
  CytNavigationMode fallback_mode;
  CytSocket *ridden;
  CytSocket *guide;          /* nullable: whose view the camera has */
  CytViewpointNode followed; /* the bound Viewpoint's fields, as last seen */
  gboolean viewpoint_is_new;
  CytCamera shown_camera;
  double shown_at;
  CytFrustum view; /* what animations are culled to; one of zeros holds everything */
  gboolean sees_everything;

  GListStore *problems;
  GHashTable *problem_details;

  char *link; /* followed, and not yet announced */
  guint link_source;

  double time_offset;
  gboolean is_frozen;
  double stepped_at;

  GSource *timer;
  gboolean is_awake; /* there is work for the next step */
  gboolean has_changed;
  gboolean is_rearranged;
};

/* cyt-space.c */

/* Returns: seconds on a clock that is never set */
double cyt_space_get_uptime (void);
CytDocument *cyt_space_get_placeholder (CytSpace *self, CytPlaceholder placeholder);
/* Wakes it, and has "arranged" emitted. */
void cyt_space_note_new_model (CytSpace *self);
void cyt_space_add_glider (CytSpace *self, CytSocket *socket);
void cyt_space_forget_socket (CytSpace *self, CytSocket *socket);

/* cyt-space-host.c */

extern const CytSceneHost cyt_space_host;
void cyt_space_note_failed_load (CytSpace *self, const CytModel *model, const char *message);

/* cyt-viewpoints.c */

/* Keeps the camera with the bound Viewpoint. The stage must be up to date. */
void cyt_space_follow_viewpoint (CytSpace *self);

G_END_DECLS
