/* The GL copies of meshes and images. Each is uploaded when it is first drawn, and deleted some
 * time after the scene has let go of it. */

#pragma once

#include "render/cyt-batches.h"
#include "render/cyt-mesh-pages.h"

G_BEGIN_DECLS

typedef struct _CytGpuCache CytGpuCache;

CytGpuCache *cyt_gpu_cache_new (gboolean is_software);
void cyt_gpu_cache_free (CytGpuCache *self);

CytMeshPages *cyt_gpu_cache_get_pages (CytGpuCache *self);
/* Their indices lie one after another. */
void cyt_gpu_cache_bind_batches (CytGpuCache *self, const CytBatches *merged);
void cyt_gpu_cache_bind_texture (CytGpuCache *self, const CytSurface *surface);
void cyt_gpu_cache_end_frame (CytGpuCache *self);

G_END_DECLS
