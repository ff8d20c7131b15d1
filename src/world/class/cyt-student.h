/* One student, as their teacher sees them. Their texts must never be shown as markup.
 *
 * Signals:
 *   changed ()
 */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_STUDENT (cyt_student_get_type ())
G_DECLARE_FINAL_TYPE (CytStudent, cyt_student, CYT, STUDENT, GObject)

struct _CytStudent
{
  GObject parent_instance;
  CytSession *session; /* NULL once they, or the session, have gone */
  CytObjectId object;
  CytValue *fields; /* those of #Student */

  CytPanels *book;
  CytAlbum *album;
  gboolean is_awaiting_book;
};

CytStudent *cyt_student_new (CytSession *session, CytObjectId object);
void cyt_student_update (CytStudent *self, CytValue *fields);
void cyt_student_close (CytStudent *self);

const char *cyt_student_get_text (const CytStudent *self, const char *name);
gint64 cyt_student_get_number (const CytStudent *self, const char *name);
/* Returns: (transfer none) (nullable): a field of their work, or of the teacher's marks */
CytValue *cyt_student_get_work (const CytStudent *self, const char *name);
CytValue *cyt_student_get_mark (const CytStudent *self, const char *name);
/* Returns: how many items they have finished, and in *@set how many they have been set */
guint cyt_student_count_done (const CytStudent *self, guint *set);

/* Brings their lab book, in the panel of that name, up to date. */
void cyt_student_fetch_book (CytStudent *self);
/* @entry is {id, fields}, or {} after the last. */
void cyt_student_read_book (CytStudent *self, const CytValue *entry);
/* Whether it has come, with its pictures. */
gboolean cyt_student_has_book (CytStudent *self);

G_END_DECLS
