/* How far an attempt to join got, and what a teacher can pass on to whoever runs the network. */

#pragma once

#include <gtk/gtk.h>

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* @error is from a link's "ended". Returns: (nullable): NULL if the connection itself was sound */
GtkWidget *cyt_connection_check_new (const CytAddress *address, const GError *error);

G_END_DECLS
