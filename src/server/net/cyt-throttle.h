/* Slows the guessing of passwords. It goes by name, since a whole class may share one address, and
 * mostly by address too, so that a guesser does not keep the owner out. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define CYT_THROTTLE_LONGEST_WAIT 10

typedef struct _CytThrottle CytThrottle;

CytThrottle *cyt_throttle_new (void);
void cyt_throttle_free (CytThrottle *self);

/* Books a turn, which counts as a failure unless it is forgiven, so that guesses gain nothing by
 * coming together. Returns: the seconds until then. Past the longest wait, nothing is booked. */
double cyt_throttle_book (CytThrottle *self, const char *name, const char *address);
void cyt_throttle_forgive (CytThrottle *self, const char *name, const char *address);

G_END_DECLS
