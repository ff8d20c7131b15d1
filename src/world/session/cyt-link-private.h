#pragma once

#include "wire/cyt-connection.h"
#include "world/session/cyt-link.h"

G_BEGIN_DECLS

struct _CytLink
{
  GObject parent_instance;

  CytAddress *address;
  char *name, *password; /* NULL for a guest */
  gboolean is_new;
  char *client_id;
  GTlsCertificate *certificate;

  /* While it has been sent on to another server, which gets a ticket and never the password. */
  CytAddress *onward;
  char *ticket;
  guint n_redirects;
  gboolean is_departing;
  char *greeted; /* nullable: the address of the server last greeted */

  /* For one connection. */
  GCancellable *cancellable; /* NULL between connections */
  GSocketConnection *socket;
  CytConnection *connection;
  char *key;       /* NULL before "hello" */
  char *last_text; /* a server's last words say why it hung up */
  guint timeout_source, resync_source, pulse_source;
  guint resync_delay_ms, n_quiet_pulses;
  gint64 resynced_at;

  gboolean has_joined;
  guint persistence;
  gint64 interrupted_at;             /* or 0 */
  gboolean has_told_of_interruption; /* a redirect is one too, but needs no word */
  guint retry_source, retry_delay_ms;
};

void cyt_link_hang_up (CytLink *self);
/* Hangs up, and either tries again or ends. */
void cyt_link_fail (CytLink *self, CytLinkError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
const CytAddress *cyt_link_get_present_address (CytLink *self);

/* cyt-link-dial.c. It is a GSourceFunc for a CytLink. */
gboolean cyt_link_dial (gpointer user_data);

/* cyt-link-lines.c: handlers for the connection's signals. */
void cyt_link_read_line (CytLink *self, const char *line, gboolean too_long);
void cyt_link_read_end (CytLink *self);

G_END_DECLS
