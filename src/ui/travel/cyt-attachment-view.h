/* A file within its window. A picture is shown, and a sound played for as long as the view lasts.
 * What cannot be shown follows the "other-files" preference. Only a click starts another program.
 */

#pragma once

#include <gtk/gtk.h>

#include "world/space/cyt-space.h"
#include "world/travel/cyt-attachment.h"

G_BEGIN_DECLS

#define CYT_TYPE_ATTACHMENT_VIEW (cyt_attachment_view_get_type ())
G_DECLARE_FINAL_TYPE (CytAttachmentView, cyt_attachment_view, CYT, ATTACHMENT_VIEW, GtkBox)

GtkWidget *cyt_attachment_view_new (CytAttachment *attachment, CytSpace *space);

G_END_DECLS
