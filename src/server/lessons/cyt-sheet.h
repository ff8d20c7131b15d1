/* Builds a #Form part by part, and sends it to a student. Its actions are their own verbs.
 * A title, a heading or a label that is a whole text of the lesson is translated here. */

#pragma once

#include "server/lessons/cyt-student.h"

G_BEGIN_DECLS

typedef struct
{
  CytStudent *student;
  GPtrArray *parts;
  GPtrArray *options; /* for the next part that takes some */
  GPtrArray *bar;
} CytSheet;

CytSheet cyt_sheet_begin (CytStudent *student);
/* With a @drafted item, the answers are kept for it as they change. */
void cyt_sheet_send (CytSheet *self, const char *title, const CytItem *drafted);

/* @heading may be NULL. */
void cyt_sheet_add_label (CytSheet *self,
                          const char *style,
                          const char *heading,
                          const char *format,
                          ...) G_GNUC_PRINTF (4, 5);
/* @run is -1 for the item's outcome. */
void cyt_sheet_add_entry (CytSheet *self, const CytItem *item, int run);
/* @title may be NULL, and then it adds nothing. */
void cyt_sheet_add_page (CytSheet *self, const char *title);

void cyt_sheet_add_choice (CytSheet *self, const char *label, const char *value);
/* Takes the choices so far, and its answer from those that @item has kept. */
void cyt_sheet_add_question (CytSheet *self,
                             const CytItem *item,
                             const char *kind,
                             const char *id,
                             const char *label,
                             const char *advice,
                             guint most);

/* Each takes @arguments. */
void cyt_sheet_add_action (
  CytSheet *self, const char *label, const char *detail, const char *verb, CytValue *arguments);
void cyt_sheet_end_actions (CytSheet *self, const char *style);
/* The first is the one that the student will most likely want. */
void
cyt_sheet_add_button (CytSheet *self, const char *label, const char *verb, CytValue *arguments);

G_END_DECLS
