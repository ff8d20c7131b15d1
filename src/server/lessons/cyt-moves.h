/* What a student can do to an item, and how it is judged. Each checks what it is given, and changes
 * nothing if it refuses. @answers is a form's {{field, value}, ...}. */

#pragma once

#include "server/lessons/cyt-attempt.h"

G_BEGIN_DECLS

#define CYT_MAX_EXPLANATION 4000

#define CYT_FIELD_CLAIM "claim"
#define CYT_FIELD_EVIDENCE "evidence"
#define CYT_FIELD_PART "part"
#define CYT_FIELD_ORDER "order"
#define CYT_FIELD_TEXT "text"

gboolean cyt_item_run_test (CytItem *self, const char *name, GError **error);
gboolean cyt_item_keep_draft (CytItem *self, CytValue *answers, GError **error);
/* Takes a claim, a spare part, an order, a prediction or an explanation: whichever is due. A
 * prediction's fields are named by their questions. */
gboolean cyt_item_answer (CytItem *self, CytValue *answers, GError **error);

/* Returns: the last step that a hint on this item has */
CytHintStep cyt_item_get_last_hint_step (const CytItem *self);
char *cyt_item_get_hint_question (const CytItem *self);
/* Returns: (nullable): the title of the page to read */
const char *cyt_item_get_hint_page (const CytItem *self);
const CytTest *cyt_item_get_hint_test (const CytItem *self);

/* Returns: the candidates that the latest claim's results leave */
CytSet cyt_item_sift (const CytItem *self);
/* Whether the latest claim needs a test on the control that has still not been run. */
gboolean cyt_item_lacks_control (const CytItem *self);
/* Whether a result since the latest repair shows that the fault is still there. */
gboolean cyt_item_is_still_faulty (const CytItem *self);

G_END_DECLS
