/* Software GL pays dearly for each triangle and each draw, on one core. The sieve finds, on all
 * cores, the triangles that reach a pixel, and merges them into a few batches. It looks at this
 * frame alone, so nothing comes late when the camera jumps. It makes no GL call. */

#pragma once

#include "geometry/cyt-jobs.h"
#include "render/cyt-batches.h"

G_BEGIN_DECLS

/* Some rows of the picture. Its triangles may reach beyond them, and are to be cut off. */
typedef struct
{
  int bottom, top;
  CytBatches opaque, blended;
} CytBand;

typedef struct
{
  CytDrawList *list;
  CytBand *bands;
  guint n_bands;
  CytJobs *jobs;
} CytSieve;

void cyt_sieve_start (CytSieve *self, CytDrawList *list);
/* Gives the bands as they are finished. After the last it returns NULL, and each draw of the list
 * says whether it may show. Lines and points are in no batch. */
CytBand *cyt_sieve_next_band (CytSieve *self);
void cyt_sieve_clear (CytSieve *self);

G_END_DECLS
