/* Memory that is handed out in small pieces and freed all at once. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Ready for use when zeroed. */
typedef struct
{
  GSList *blocks;
  char *next;
  gsize available;
  gsize total;
} CytArena;

/* Returns: zeroed memory */
gpointer cyt_arena_alloc (CytArena *self, gsize size);
char *cyt_arena_strndup (CytArena *self, const char *text, gsize length);
void cyt_arena_clear (CytArena *self);

#define cyt_arena_new(self, Type) ((Type *) cyt_arena_alloc ((self), sizeof (Type)))

G_END_DECLS
