/* Choosing an avatar and a description, with a preview of what others will see. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_AVATAR_DIALOG (cyt_avatar_dialog_get_type ())
G_DECLARE_FINAL_TYPE (CytAvatarDialog, cyt_avatar_dialog, CYT, AVATAR_DIALOG, GtkDialog)

/* It destroys itself when it is answered. Destroy it before @session ends. */
GtkWidget *cyt_avatar_dialog_new (GtkWindow *parent, CytSession *session);

G_END_DECLS
