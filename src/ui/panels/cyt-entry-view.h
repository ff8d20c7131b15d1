/* One entry of the lab book, with its plot or snapshot. */

#pragma once

#include <gtk/gtk.h>

#include "world/panels/cyt-items.h"

G_BEGIN_DECLS

GtkWidget *cyt_entry_view_new (CytCard *entry);

G_END_DECLS
