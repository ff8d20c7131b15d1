/* The text client: what its connection and its commands share. */

#pragma once

#include "tool/cyt-editor.h"
#include "tool/cyt-tool.h"
#include "world/session/cyt-session.h"
#include "world/travel/cyt-map.h"

G_BEGIN_DECLS

typedef struct
{
  gboolean is_hand_up, is_following, is_silenced;
} CytPlayRules;

typedef struct
{
  CytSession *session;
  CytEditor *editor;  /* NULL unless it is at a terminal */
  CytPlayRules rules; /* as the player has been told them */
  char *announcement; /* nullable: the latest */
  GError *ending;     /* why the session has ended */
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
CytMap *cyt_play_fetch_map (CytPlay *self, GError **error);

/* cyt-play-build.c */
CytPlayCommand cyt_play_build;

/* cyt-play-panels.c */
CytPlayCommand cyt_play_goals, cyt_play_next, cyt_play_book, cyt_play_shelf;
CytPlayCommand cyt_play_windows, cyt_play_close;

/* cyt-play-class.c */
CytPlayCommand cyt_play_hand, cyt_play_class;
void cyt_play_follow_class (CytPlay *self);

/* cyt-play-completion.c: a CytCompleteFunc */
void cyt_play_complete (gpointer play, const char *line, CytCompletions *completions);

/* Returns: (nullable): the untranslated arguments of the command that @line begins with */
const char *cyt_play_find_usage (const char *line);
void cyt_play_offer_commands (CytCompletions *completions);
gboolean cyt_play_run_command (CytPlay *self, const char *line, GError **error);

G_END_DECLS
