/* Sends what the user is typing to the server, a moment after each change, so that a crash or a
 * flat battery loses no more than that moment.
 *
 * Signals:
 *   changed ()   its state has
 */

#pragma once

#include "world/panels/cyt-form.h"
#include "world/session/cyt-calls.h"

G_BEGIN_DECLS

#define CYT_TYPE_DRAFTS (cyt_drafts_get_type ())
G_DECLARE_FINAL_TYPE (CytDrafts, cyt_drafts, CYT, DRAFTS, GObject)

CytDrafts *cyt_drafts_new (CytCalls *calls);

/* Takes @arguments. It replaces any call of that verb that has not gone yet. */
void cyt_drafts_put (CytDrafts *self, CytObjectId object, const char *verb, CytValue *arguments);
/* Saves the form's answers whenever they change, if it asks for that. */
void cyt_drafts_follow (CytDrafts *self, CytForm *form);
/* Sends all that is waiting. */
void cyt_drafts_flush (CytDrafts *self);

gboolean cyt_drafts_are_pending (CytDrafts *self);
/* Returns: (nullable): why the latest was not saved */
const char *cyt_drafts_get_failure (CytDrafts *self);

G_END_DECLS
