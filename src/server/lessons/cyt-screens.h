/* The forms that a student sees. None may tell more than the student's own results do. */

#pragma once

#include "server/lessons/cyt-sheet.h"

G_BEGIN_DECLS

/* These travel as numbers in the forms' actions. */
typedef enum
{
  CYT_SCREEN_TESTS = 1 << 0, /* a case's tests, rather than its claim or repair */
  CYT_SCREEN_HINT = 1 << 1,
} CytScreenFlags;

void cyt_screen_show_item (CytStudent *student, const CytItem *item, CytScreenFlags flags);

/* The mentor's. */
void cyt_screen_show_briefing (CytStudent *student);
void cyt_screen_show_lessons (CytStudent *student);
void cyt_screen_show_hand_in (CytStudent *student);

G_END_DECLS
