/* What the player has on them: items, files, and their avatar.
 *
 * A file that is opened becomes a window with an attachment. Any failure shows in the chat.
 *
 * Signals:
 *   changed ()   the items, the files, or what the server allows
 */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_BAG (cyt_bag_get_type ())
G_DECLARE_FINAL_TYPE (CytBag, cyt_bag, CYT, BAG, GObject)

/* @session owns it. */
CytBag *cyt_bag_new (CytSession *session);
/* Forgets what the last server said, and gives up all that is on its way. */
void cyt_bag_clear (CytBag *self);

/* Each reads a directive's values. Returns: FALSE if they are not what it takes */
gboolean cyt_bag_read_bag (CytBag *self, const CytValue *values);
gboolean cyt_bag_read_file (CytBag *self, const CytValue *values);
/* Call it when the scene has changed. */
void cyt_bag_refresh (CytBag *self);

/* Whether the server has bags and avatars at all. */
gboolean cyt_bag_is_available (CytBag *self);
/* Whether there is anything in it, anything here to put in it, or a file could be sent. */
gboolean cyt_bag_is_useful (CytBag *self);
gboolean cyt_bag_is_busy (CytBag *self);
/* Returns: (nullable): why files and avatars cannot be uploaded here */
const char *cyt_bag_get_upload_refusal (CytBag *self);

/* Returns: (transfer none): {{object, name, weight, whether it has a file}, ...} */
const CytValue *cyt_bag_get_items (CytBag *self);
/* Returns: (transfer none) (nullable): {{upload, name, size, sender}, ...} */
const CytValue *cyt_bag_get_files (CytBag *self);
/* Returns: the weight carried and the most that can be, in words */
char *cyt_bag_describe_load (CytBag *self);

/* @index is among the files. */
void cyt_bag_open_file (CytBag *self, guint index);
void cyt_bag_delete_file (CytBag *self, guint index);
void cyt_bag_pass_file_on (CytBag *self, guint index, CytObjectId player);
void cyt_bag_send_file (CytBag *self, GFile *file, CytObjectId player);
/* Returns: the fields that put on one of the set of avatars, and take off any uploaded one */
CytValue *cyt_bag_pack_looks (const char *shape, const double rgb[3]);
/* @fields is {{name, value}, ...} for the verb "dress". @model may be NULL, and is as
 * cyt_avatar_read_file() gives it. */
void cyt_bag_dress (CytBag *self, CytValue *fields, GBytes *model);

G_END_DECLS
