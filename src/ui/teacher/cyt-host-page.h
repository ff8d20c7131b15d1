/* Lists a teacher's classes, and makes new ones.
 *
 * Signals:
 *   chosen (const char *folder)
 */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define CYT_TYPE_HOST_PAGE (cyt_host_page_get_type ())
G_DECLARE_FINAL_TYPE (CytHostPage, cyt_host_page, CYT, HOST_PAGE, GtkBox)

/* @failure may be NULL. */
void cyt_host_page_present (CytHostPage *self, const char *failure);

G_END_DECLS
