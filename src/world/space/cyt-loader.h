/* Brings in models, and what their nodes name, without holding up the main loop.
 *
 * Signals:
 *   progress ()
 *   failed (CytModel *model, const char *message)   a node's url led to nothing usable
 */

#pragma once

#include "assets/cyt-assets.h"
#include "vrml/run/cyt-scene.h"

G_BEGIN_DECLS

#define CYT_TYPE_LOADER (cyt_loader_get_type ())
G_DECLARE_FINAL_TYPE (CytLoader, cyt_loader, CYT, LOADER, GObject)

CytLoader *cyt_loader_new (CytAssets *assets);

/* Has every file read afresh, though a model may still hold what was made of it. */
void cyt_loader_forget_files (CytLoader *self);

/* Fetches, parses, expands and meshes. @referrer is whatever named @uri. */
void cyt_loader_load_async (CytLoader *self,
                            const char *uri,
                            const char *referrer,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
/* Likewise, but it fails rather than ask the user about another origin's EXTERNPROTO. */
void cyt_loader_load_ahead_async (CytLoader *self,
                                  const char *uri,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
/* Likewise for VRML in a string, which needs no header and cannot use EXTERNPROTO. */
void cyt_loader_load_text_async (CytLoader *self,
                                 const char *text,
                                 const char *base_uri,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* Runs in a thread, and takes @bytes. */
typedef CytModel *(*CytMakeModelFunc) (GBytes *bytes, const char *uri, GError **error);

/* Likewise for a file on the web from which @make is to make the model. Nothing is shared. */
void cyt_loader_make_async (CytLoader *self,
                            const char *uri,
                            gsize max_size,
                            CytMakeModelFunc make,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
CytModel *cyt_loader_load_finish (CytLoader *self, GAsyncResult *result, GError **error);

void cyt_loader_load_image_async (CytLoader *self,
                                  const char *uri,
                                  const char *referrer,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
CytImage *cyt_loader_load_image_finish (GAsyncResult *result, GError **error);

/* These serve a scene's "load" and "load_nodes". */
void cyt_loader_fill_node (CytLoader *self, CytNode *node);
void cyt_loader_send_nodes (CytLoader *self, CytArray *urls, CytNode *target, const CytField *in);

gboolean cyt_loader_is_busy (CytLoader *self);
/* Returns: the share that has ended of the loads since it was last idle */
double cyt_loader_get_progress (CytLoader *self);

G_END_DECLS
