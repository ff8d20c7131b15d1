/* One connection to the server. What it is sent waits until every write before it is committed,
 * so nobody sees a result that a crash could take back. */

#pragma once

#include <glib/gi18n.h>

#include "server/class/cyt-class.h"
#include "server/cyt-server.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-message.h"

G_BEGIN_DECLS

#define CYT_CANNOT_SAVE                                                                            \
  _ ("The server cannot save, so that was not done. Its disk may be full: tell your teacher.")

/* What a client may do only so fast. */
typedef enum
{
  CYT_EFFORT_LINE,
  CYT_EFFORT_WATCH,
  CYT_EFFORT_UPDATE,
  CYT_EFFORT_CALL,
  CYT_EFFORT_SPEECH,
  CYT_N_EFFORTS
} CytEffort;

typedef struct
{
  CytOutlet outlet;
  CytServer *server;
  CytConnection *connection;
  GCancellable *cancellable; /* fired when it leaves */
  char *asset_base;
  gint64 heard_at;
  gboolean is_browser;
  const CytLanguage *login_language; /* only a browser names one before "hello" */

  CytPlayer *player; /* NULL until it has logged in, and once it has left */
  guint failed_logins;
  char *key;    /* NULL until "hello" */
  char *id;     /* nullable: what makes its calls known again */
  char *secret; /* in the address of its private files */

  gboolean is_departing; /* another server is being asked to take its player */
  GString *parcel;       /* nullable: what has come of one, if this is another server */

  GQueue held;
  gsize held_bytes;
  GString *scratch, *pose_head;

  CytAllowance efforts[CYT_N_EFFORTS];
  guint resume_source;
  CytAllowance moves, distance;
  guint pose_source;
} CytClient;

/* A CytAcceptFunc for a CytServer. The client frees itself when its connection has closed. */
void cyt_client_accept (GIOStream *stream,
                        GSocketAddress *local,
                        GSocketAddress *remote,
                        gpointer user_data);
/* The same for a stream that has become a WebSocket. */
void cyt_client_accept_browser (CytServer *server,
                                GIOStream *stream,
                                GSocketAddress *local,
                                const CytLanguage *language);
/* Returns: (nullable): NULL while @player is away */
CytClient *cyt_client_of (const CytPlayer *player);

/* Takes its player out of the world now, and hangs up with @reason as a line of text. */
void cyt_client_cut_off (CytClient *self, const char *reason);

/* Takes any player out of the world, and heeds it no more. What it has been sent still goes out,
 * and it is left to hang up. */
void cyt_client_see_off (CytClient *self);

void cyt_client_set_key (CytClient *self, const char *key);
/* A client that goes too fast is made to wait, so none of its commands is lost. */
void cyt_client_charge (CytClient *self, CytEffort effort, double amount);

/* @text must hold no line end. */
void cyt_client_send_text (CytClient *self, const char *text);
/* For the directives that come before "hello". The values are as for cyt_value_pack(). */
void cyt_client_send_unkeyed (CytClient *self, const char *directive, const char *format, ...);
/* Notes that what was last sent answers a call, and holds only if its writes are committed. */
void cyt_client_stake_call (CytClient *self, gint64 number);
/* Sends the lines whose writes have been committed. */
void cyt_client_release (CytClient *self);
/* Drops those that are waiting, and fails the calls that they would have answered. */
void cyt_client_fail_held (CytClient *self);

/* cyt-login.c: a line before the client has a player. */
void cyt_client_read_login (CytClient *self, const char *line);
/* cyt-admin.c: "status" from anyone, and a wizard's errands. */
void cyt_client_tell_status (CytClient *self);
void cyt_client_run_errand (CytClient *self, const CytPlayer *wizard, const char *errand);
/* cyt-commands.c */
void cyt_client_run_command (CytClient *self, const CytMessage *command);
/* cyt-moving.c and cyt-calling.c. Each returns FALSE for wrong values. */
gboolean cyt_client_run_move (CytClient *self, const CytValue *values);
gboolean cyt_client_run_call (CytClient *self, const CytValue *values);

G_END_DECLS
