/* The lists that directives fill. The window and the text client only present them. */

#pragma once

#include <gio/gio.h>

#include "world/panels/cyt-items.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_PANEL_WINDOWS, /* of CytCard, as are the next four */
  CYT_PANEL_GOALS,
  CYT_PANEL_LAB_BOOK,
  CYT_PANEL_SHELF,
  CYT_PANEL_OFFERS, /* the optional verbs that the server gives a player */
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

/* Returns: FALSE if the values are not what the directive takes. One that is not for a panel takes
 * any. */
gboolean cyt_panels_read (CytPanels *self, const char *directive, const CytValue *values);

/* Returns: (transfer none) (nullable) */
CytCard *cyt_panels_lookup (CytPanels *self, CytPanel panel, const char *id);
/* Returns: (transfer none) (nullable): the window that is a form. A new one closes the last. */
CytCard *cyt_panels_get_form (CytPanels *self);
/* Takes @card. */
void cyt_panels_put_window (CytPanels *self, CytCard *card);
/* Removes all that a server has sent but the chat. */
void cyt_panels_clear (CytPanels *self);
void cyt_panels_remove (CytPanels *self, CytPanel panel, const char *id);
/* Takes @picture, and replaces @entry with one that has it, unless it has been replaced already. */
void cyt_panels_illustrate (CytPanels *self, const CytCard *entry, cairo_surface_t *picture);

G_END_DECLS
