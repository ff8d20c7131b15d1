/* The lists that directives fill. The window and the text client only present them. */

#pragma once

#include <gio/gio.h>

#include "world/panels/cyt-items.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_PANEL_WINDOWS, /* of CytCard, as are the next two */
  CYT_PANEL_GOALS,
  CYT_PANEL_LAB_BOOK,
  CYT_PANEL_CHAT,   /* of CytChatLine */
  CYT_PANEL_NEARBY, /* of CytNearbyItem */
  CYT_N_PANELS
} CytPanel;

typedef struct _CytPanels CytPanels;

CytPanels *cyt_panels_new (void);
void cyt_panels_free (CytPanels *self);

GListStore *cyt_panels_get (CytPanels *self, CytPanel panel);

void cyt_panels_add_chat (
  CytPanels *self, CytChatKind kind, gboolean is_own, const char *speaker, const char *text);

/* Each reads a directive's values. Returns: FALSE if they are not what it takes */
gboolean cyt_panels_read_text (CytPanels *self, const CytValue *values);
gboolean cyt_panels_read_commands (CytPanels *self, const CytValue *values);
gboolean cyt_panels_read_close (CytPanels *self, const CytValue *values);
gboolean cyt_panels_read_goal (CytPanels *self, const CytValue *values);
gboolean cyt_panels_read_entry (CytPanels *self, const CytValue *values);

void cyt_panels_close_window (CytPanels *self, const char *id);

G_END_DECLS
