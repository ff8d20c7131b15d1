/* What players may bring in from their own computers: files for each other, and avatars.
 *
 * It takes both the class's switch "sharing", and a place whose "allows_uploads" is true.
 * An upload is one of the player's private files, and is named after its content.
 */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

#define CYT_MAX_AVATAR_BYTES ((gsize) 256 * 1000)

/* Once the realm has its class. From then on, turning the switch off takes off every uploaded
 * avatar. */
void cyt_uploads_start (CytRealm *realm);
gboolean cyt_uploads_get_allowed (const CytRealm *realm);

/* Whether they may, where they are. */
gboolean cyt_uploads_check (const CytPlayer *player, GError **error);
/* Whether it is VRML of a size that is taken. */
gboolean cyt_uploads_is_avatar (GBytes *content);
/* @kind is "file" or "avatar". Returns: (nullable): the ending of its name, if it is taken */
const char *cyt_uploads_judge (const char *kind, GBytes *content);
/* Returns: (nullable): @name, if it is one of their uploads with that ending */
const char *cyt_uploads_find (const CytPlayer *player, const CytValue *name, const char *ending);
/* Deletes one that they no longer wear or hold. With no @name, deletes all such. */
void cyt_uploads_tidy (CytPlayer *player, const char *name);

G_END_DECLS
