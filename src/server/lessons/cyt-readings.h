/* What a student's work looks like: in the lab book, and on a model that shows a sample at work. */

#pragma once

#include "server/lessons/cyt-moves.h"

G_BEGIN_DECLS

/* Returns: such as "Specimen B", or a task's title */
char *cyt_item_get_name (const CytItem *self);
char *cyt_item_get_goal (const CytItem *self);

/* Each returns the fields of a lab-book entry. */
CytValue *cyt_item_record_run (const CytItem *self, guint run);
/* Returns: (nullable): NULL until there is something to keep */
CytValue *cyt_item_record_outcome (const CytItem *self);

/* Returns: the value of a model's input for the item as it is now, in the form of @usual */
CytValue *cyt_item_get_display (const CytItem *self, const char *input, CytValue *usual);

G_END_DECLS
