/* Line editing, history and completion at a terminal, by libedit. The main loop runs while a line
 * is typed, and what is printed meanwhile goes above it. History is never written to a file. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _CytEditor CytEditor;

typedef struct
{
  gsize start;               /* of the word that is being completed; 0 at first */
  GPtrArray *words, *labels; /* in step; a word is also found by the words of its label */
} CytCompletions;

/* Offers all that could stand at the end of @line. The editor picks those that fit. */
typedef void (*CytCompleteFunc) (gpointer user_data, const char *line, CytCompletions *completions);

void cyt_completions_add (CytCompletions *self, const char *word, const char *label);

/* There can be only one. Returns: (nullable): NULL unless input and output are an able terminal */
CytEditor *cyt_editor_new (CytCompleteFunc complete, gpointer user_data);
void cyt_editor_free (CytEditor *self);

/* Returns: (nullable): NULL at the end of input, or once the main loop has set *@ending */
char *cyt_editor_read_line (CytEditor *self, GError *const *ending);
void cyt_editor_remember (CytEditor *self, const char *line);

/* Between these the terminal is as it was found, for a question of its own. @self may be NULL. */
void cyt_editor_suspend (CytEditor *self);
void cyt_editor_resume (CytEditor *self);

G_END_DECLS
