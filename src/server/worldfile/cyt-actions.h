/* The steps from which world.json makes a verb. docs/worlds.md lists them.
 *
 * An action is {{name, value}, ...}, and its "do" says which it is.
 */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

/* Finds every fault that can be found before it runs, so that a verb does not stop halfway. */
gboolean cyt_action_check (
  const CytValue *action, CytRealm *realm, CytObject *object, const char *verb, GError **error);
/* The run function of a CytVerb that has actions. */
CytValue *cyt_actions_run (const CytCall *call, GError **error);

G_END_DECLS
