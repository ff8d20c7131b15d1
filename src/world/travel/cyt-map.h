/* The answer to a player's verb "map": the world's places, and the ways between them. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct
{
  CytObjectId id;
  const char *name, *description, *room;
  guint column, row; /* where to draw it */
} CytMapPlace;

typedef struct
{
  const CytMapPlace *from, *to;
  const char *name;
  gboolean is_portal, is_open;
} CytMapWay;

typedef struct
{
  CytValue *answer; /* which holds the strings */
  GArray *places, *ways;
  const CytMapPlace *here; /* nullable */
} CytMap;

/* What is malformed is left out, and so is all past 200 places. */
CytMap *cyt_map_new (CytValue *answer);
void cyt_map_free (CytMap *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytMap, cyt_map_free)

G_END_DECLS
