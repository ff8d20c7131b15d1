/* Every student's lab book, as a PDF of its own. */

#pragma once

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

/* Sizes are in points. The source object is @folder. Cancel it before the classroom ends. */
void cyt_book_export_all_async (CytClassroom *classroom,
                                GFile *folder,
                                double width,
                                double height,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean cyt_book_export_all_finish (GAsyncResult *result, GError **error);

G_END_DECLS
