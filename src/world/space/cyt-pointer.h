/* The pointing device: which sensors it is over, and which it holds (4.6.7.3). */

#pragma once

#include "world/space/cyt-socket.h"

G_BEGIN_DECLS

typedef struct _CytPointer CytPointer;

typedef enum
{
  CYT_TARGET_NOTHING,
  CYT_TARGET_BUTTON,
  CYT_TARGET_HANDLE,
} CytTarget;

CytPointer *cyt_pointer_new (const CytStage *stage);
void cyt_pointer_free (CytPointer *self);

/* @ray is NULL when the pointer is outside the view. Update the stage first. */
void cyt_pointer_move (CytPointer *self, const CytRay *ray);
/* Returns: whether a sensor took the press */
gboolean cyt_pointer_press (CytPointer *self, CytRay ray);
void cyt_pointer_release (CytPointer *self);

CytTarget cyt_pointer_get_target (const CytPointer *self);
/* Returns: (nullable): what an Anchor under the pointer says of itself */
const char *cyt_pointer_get_description (const CytPointer *self);
/* Returns: (nullable): the socket whose model is under the pointer */
CytSocket *cyt_pointer_get_socket (const CytPointer *self);

void cyt_pointer_forget_model (CytPointer *self, const CytModel *model);

/* Works @sensor as a pointer would: clicks a button, or drags any other by @steps. */
void cyt_pointer_operate (CytNode *sensor, int steps);

G_END_DECLS
