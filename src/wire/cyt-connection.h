/* Lines over a stream, in both directions, without ever blocking.
 *
 * Signals:
 *   line (const char *line, gboolean too_long)   the bytes need not be UTF-8
 *   drained ()                                   everything queued has been written
 *   closed (const GError *error)                 once; @error is NULL for an orderly end
 */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_TYPE_CONNECTION (cyt_connection_get_type ())
G_DECLARE_FINAL_TYPE (CytConnection, cyt_connection, CYT, CONNECTION, GObject)

/* @stream is a socket, with or without TLS, or a server's TLS stream after its handshake.
 * It starts reading at once, and lives until it is closed, so close it before dropping it. */
CytConnection *cyt_connection_new (GIOStream *stream, gsize max_line_length);

/* The same for a server's stream that has just switched to the WebSocket protocol. Lines keep their
 * ends. Each message that it sends has whole lines, and those that it reads need not. */
CytConnection *cyt_connection_new_websocket (GIOStream *stream, gsize max_line_length);

/* Queues @line and a line end. All that one turn of the main loop queues leaves in one write. */
void cyt_connection_send (CytConnection *self, const char *line, gssize length);
/* The same for a line in two parts. Where there are many connections, it may wait a little for
 * other lines to join it. */
void cyt_connection_send_lazily (CytConnection *self, const GString *head, const GString *tail);
/* Returns: the other end's numeric address, or "?" */
const char *cyt_connection_get_peer (CytConnection *self);
gboolean cyt_connection_is_paused (CytConnection *self);

/* Returns: the bytes queued and not yet written */
gsize cyt_connection_get_backlog (CytConnection *self);

/* While paused, no line is delivered and the peer is left to wait. Each pause needs its
 * own resume. */
void cyt_connection_pause (CytConnection *self);
void cyt_connection_resume (CytConnection *self);

/* Stops delivering lines, and closes once the queue is written or after a few seconds. */
void cyt_connection_close (CytConnection *self);
/* Closes now, and drops the queue. */
void cyt_connection_abort (CytConnection *self);

/* Sends short lines without delay, and notices a peer that has vanished. */
void cyt_socket_tune_for_lines (GSocket *socket);

G_END_DECLS
