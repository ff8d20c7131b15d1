/* The rows of the panels' lists. Each is immutable: a change replaces it. Their text comes from
 * servers and other players, so it must never be shown as markup. */

#pragma once

#include <cairo.h>

#include "world/panels/cyt-form.h"
#include "world/travel/cyt-attachment.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_CHAT_SAY,
  CYT_CHAT_EMOTE,
  CYT_CHAT_TEXT,
} CytChatKind;

#define CYT_TYPE_CHAT_LINE (cyt_chat_line_get_type ())
G_DECLARE_FINAL_TYPE (CytChatLine, cyt_chat_line, CYT, CHAT_LINE, GObject)

struct _CytChatLine
{
  GObject parent_instance;
  CytChatKind kind;
  gboolean is_own;
  char *speaker; /* empty for CYT_CHAT_TEXT */
  char *text;
};

CytChatLine *
cyt_chat_line_new (CytChatKind kind, gboolean is_own, const char *speaker, const char *text);

/* A window, a goal, an entry, a page or an offer: whatever a directive adds or replaces by
 * its id. */
#define CYT_TYPE_CARD (cyt_card_get_type ())
G_DECLARE_FINAL_TYPE (CytCard, cyt_card, CYT, CARD, GObject)

struct _CytCard
{
  GObject parent_instance;
  char *id;
  char *title; /* empty for a goal */
  char *text;
  CytValue *fields; /* nullable: {{name, value}, ...} */

  CytForm *form; /* nullable: a window's. Its answers do change */

  CytAttachment *attachment; /* nullable: a window's file */

  /* A command window's. */
  CytObjectId object;
  CytValue *commands; /* nullable: {{label, verb, {arguments}}, ...} */

  /* A goal's. */
  gboolean is_done;
  double points, out_of;

  cairo_surface_t *picture; /* nullable: an entry's snapshot, once it has arrived */
};

CytCard *cyt_card_new (const char *id, const char *title, const char *text);
/* Returns: (nullable): when an entry was made */
char *cyt_card_format_time (const CytCard *self);

typedef enum
{
  CYT_CONTROL_BUTTON = 'b',
  CYT_CONTROL_DIAL = 'd',
  CYT_CONTROL_SLIDER = 's',
} CytControlKind;

/* In the order that they are listed. */
typedef enum
{
  CYT_NEARBY_PLACE,
  CYT_NEARBY_THING, /* that can be used */
  CYT_NEARBY_PERSON,
  CYT_NEARBY_SCENERY,
} CytNearbyKind;

#define CYT_TYPE_NEARBY_ITEM (cyt_nearby_item_get_type ())
G_DECLARE_FINAL_TYPE (CytNearbyItem, cyt_nearby_item, CYT, NEARBY_ITEM, GObject)

struct _CytNearbyItem
{
  GObject parent_instance;
  CytObjectId object;
  CytNearbyKind kind;
  char *name;
  char *description;
  char *controls; /* one CytControlKind for each */
};

CytNearbyItem *cyt_nearby_item_new (CytObjectId object,
                                    CytNearbyKind kind,
                                    const char *name,
                                    const char *description,
                                    const char *controls);

G_END_DECLS
