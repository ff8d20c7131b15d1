/* One of the load generator's players.
 *
 * Measuring must cost far less than serving. So a bot has no main-loop source and parses no pose,
 * and its socket wakes the generator only while an answer is being waited for. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-address.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct _CytBot CytBot;

/* Something that is timed: a login, a call, or a line of chat on its way to a neighbour. */
typedef struct
{
  CytBot *awaiter; /* NULL once it has come */
  gint64 sent_at, answered_at;
} CytProbe;

/* What all the bots share. */
typedef struct
{
  const CytAddress *address;
  int epoll;                     /* of the bots that wait; the data is the CytBot */
  GArray *logins, *calls, *chat; /* of CytProbe */
  guint waiting;                 /* answers that have not come */
  guint dialling;
  gint64 moves, poses, corrections, failed_calls, overflows;
  GError *error; /* the first, which ends the run */
} CytCrowd;

/* Connects, sends @login, and takes the lift to @room, if there is a lift. Until it is there, it
 * counts as one in @crowd->waiting. */
CytBot *cyt_bot_new (CytCrowd *crowd, const char *login, guint room);
void cyt_bot_free (CytBot *self);

CytObjectId cyt_bot_get_location (const CytBot *self);

/* Watches the room and all that is in it. */
void cyt_bot_look (CytBot *self);
void cyt_bot_move (CytBot *self, double seconds);
void cyt_bot_call (CytBot *self);
void cyt_bot_say (CytBot *self, CytBot *neighbour);

/* Reads all that has come, and writes what could not be written before. */
void cyt_bot_poll (CytBot *self);

G_END_DECLS
