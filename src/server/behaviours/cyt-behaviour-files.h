/* The text of a world's behaviours, as it was when the world was read. */

#pragma once

#include "script/cyt-script.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct _CytBehaviourFiles CytBehaviourFiles;

/* @dropped has GBytes by path, for files that are not in the folder. It is borrowed. */
CytBehaviourFiles *cyt_behaviour_files_new (const char *folder, GHashTable *dropped);
void cyt_behaviour_files_free (CytBehaviourFiles *self);

/* Reads and runs a file, and waits for that.
 * Returns: (transfer none): {{name, whether players may call it}, ...} for its functions */
const CytValue *
cyt_behaviour_files_load (CytBehaviourFiles *self, const char *file, GError **error);

const char *cyt_behaviour_files_get_prelude (CytBehaviourFiles *self);
/* A CytScriptAskFunc for the request "source". */
GVariant *cyt_behaviour_files_answer (const char *request,
                                      GVariant *arguments,
                                      gpointer self,
                                      GError **error);

G_END_DECLS
