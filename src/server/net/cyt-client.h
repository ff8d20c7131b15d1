/* One connection to the server. What it is sent waits until every write before it is committed,
 * so nobody sees a result that a crash could take back. */

#pragma once

#include "server/cyt-server.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-message.h"

G_BEGIN_DECLS

typedef struct
{
  CytOutlet outlet;
  CytServer *server;
  CytConnection *connection;
  GCancellable *cancellable;
  char *asset_base;

  CytPlayer *player; /* NULL until it has logged in */
  guint failed_logins;
  guint login_source;
  char *key; /* NULL until "hello" */
  char *id;  /* nullable: what makes its calls known again */

  GQueue held;
  gsize held_bytes;
  GString *scratch;

  double allowance; /* of commands */
  gint64 allowance_time;
  guint resume_source;
} CytClient;

/* A CytAcceptFunc for a CytServer. The client frees itself when its connection has closed. */
void cyt_client_accept (GIOStream *stream,
                        GSocketAddress *local,
                        GSocketAddress *remote,
                        gpointer user_data);
/* Takes its player out of the world now, and hangs up with @reason as a line of text. */
void cyt_client_dismiss (CytClient *self, const char *reason);

/* @text must hold no line end. */
void cyt_client_send_text (CytClient *self, const char *text);
/* For #Ready, #Refused and #Status. The values are as for cyt_value_pack(). */
void cyt_client_send_unkeyed (CytClient *self, const char *directive, const char *format, ...);
/* Sends the lines whose writes have been committed. */
void cyt_client_release (CytClient *self);

/* cyt-login.c: a line before the client has a player. */
void cyt_client_read_login (CytClient *self, const char *line);
/* cyt-commands.c */
void cyt_client_run_command (CytClient *self, const CytMessage *command);

G_END_DECLS
