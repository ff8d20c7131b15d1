/* The snapshots in a lab book. They travel by HTTP, under the private address that #Self gives. */

#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_ALBUM (cyt_album_get_type ())
G_DECLARE_FINAL_TYPE (CytAlbum, cyt_album, CYT, ALBUM, GObject)

/* @session owns it. It gives each entry that names an image its picture, as that arrives. */
CytAlbum *cyt_album_new (CytSession *session, CytPanels *panels);
/* Call it before the session ends. */
void cyt_album_close (CytAlbum *self);

/* @address may be NULL, and then the server takes no snapshots. Pictures that did not come are
 * asked for again. */
void cyt_album_set_address (CytAlbum *self, const char *address);
const char *cyt_album_get_address (CytAlbum *self);
gboolean cyt_album_is_available (CytAlbum *self);
gboolean cyt_album_is_busy (CytAlbum *self);

/* Whether every entry that names a picture has it. */
gboolean cyt_album_is_whole (CytAlbum *self);

/* Makes an entry of @picture. Any failure shows in the chat. */
void cyt_album_add (CytAlbum *self, GdkPixbuf *picture, const char *caption);

G_END_DECLS
