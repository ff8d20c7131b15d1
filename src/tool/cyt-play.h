/* The text client: what its connection and its commands share. */

#pragma once

#include "tool/cyt-tool.h"
#include "world/session/cyt-session.h"

G_BEGIN_DECLS

typedef struct
{
  CytSession *session;
  GError *ending; /* why the session has ended */
  gboolean has_joined;
  gboolean wants_to_quit;
  CytOffscreen *offscreen;
} CytPlay;

/* Runs the main loop for @seconds, or until the session ends. */
void cyt_play_wait (CytPlay *self, double seconds);
/* Waits, within reason, until the server has answered all that was asked of it. */
void cyt_play_settle (CytPlay *self);

/* Prints one line in which no text from the server can act on the terminal. */
void cyt_play_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
void cyt_play_print_indented (const char *text);
void cyt_play_print_card (CytPanel panel, const CytCard *card);
void cyt_play_print_form (CytPlay *self, const CytCard *window);

/* A GAsyncReadyCallback that puts a reference to the result in *@slot. */
void cyt_play_keep_result (GObject *source, GAsyncResult *result, gpointer slot);

/* Sets @error. Returns: FALSE */
gboolean cyt_play_refuse (GError **error, const char *message);
/* Like a command, each returns FALSE with no error if the arguments are wrong. */
gboolean cyt_play_fill (CytPlay *self, const char *arguments, GError **error);
gboolean cyt_play_submit (CytPlay *self, CytForm *form, const char *arguments, GError **error);

/* Reads "#12" or "12", and moves @text on to the next word. */
CytStub *cyt_play_read_object (CytPlay *self, const char **text, GError **error);

/* cyt-play-travel.c */
typedef gboolean CytPlayCommand (CytPlay *self, const char *arguments, GError **error);
CytPlayCommand cyt_play_exits, cyt_play_map, cyt_play_go, cyt_play_back;
CytPlayCommand cyt_play_take, cyt_play_drop, cyt_play_give, cyt_play_examine, cyt_play_bag;
CytPlayCommand cyt_play_open, cyt_play_save, cyt_play_send, cyt_play_delete;
CytPlayCommand cyt_play_avatar, cyt_play_describe;

gboolean cyt_play_run_command (CytPlay *self, const char *line, GError **error);

G_END_DECLS
