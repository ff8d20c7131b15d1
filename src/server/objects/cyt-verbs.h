/* What the verbs of the built-in classes have in common. */

#pragma once

#include "server/players/cyt-player-verbs.h"

G_BEGIN_DECLS

/* Returns: (nullable): the result of a verb that has nothing to report, or NULL unless @is_done */
CytValue *cyt_verb_conclude (gboolean is_done);

/* Returns: (nullable): the player who is the first argument, and is within the caller's reach */
CytPlayer *cyt_verb_find_other (const CytCall *call, GError **error);

/* Sets a property to @value, which it takes, and which is known to fit. */
void cyt_realm_put (CytRealm *self, CytObject *object, const char *name, CytValue *value);
/* Whether @object, which may be NULL, descends from that built-in class. */
gboolean cyt_realm_is_a (const CytRealm *self, const CytObject *object, const char *class);
/* Returns: (nullable): the object that cyt_realm_create() made under @stored_key */
CytObject *cyt_realm_lookup_stored (const CytRealm *self, const char *stored_key);

/* Shows a line in their chat. */
void cyt_player_notice (CytPlayer *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_END_DECLS
