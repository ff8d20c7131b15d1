/* A player's goals and lab book. Each change is stored, and told to the player. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

CytProgress *cyt_progress_new (CytPlayer *player);
void cyt_progress_free (CytProgress *self);

/* Sends every goal and the whole lab book. */
void cyt_progress_tell (CytProgress *self);

/* Sends a teacher the lab book, as a #Book for each entry and then an empty one. */
void cyt_progress_tell_teacher (CytProgress *self, CytPlayer *teacher);

/* Adds or replaces a goal. */
void cyt_progress_set_goal (CytProgress *self,
                            const char *id,
                            const char *text,
                            gboolean is_done,
                            gint64 points,
                            gint64 out_of);
/* Completes any goal of world.json whose event is "@key.@what", and calls the body's verb
 * "achieved" with {key, what}, if it has one. */
void cyt_progress_achieve (CytProgress *self, const char *key, const char *what);

/* Whether the book can take @count more entries, which take @size bytes as they are written. */
gboolean cyt_progress_has_room (const CytProgress *self, guint count, gsize size, GError **error);
guint cyt_progress_count_images (const CytProgress *self);
/* Adds or replaces an entry. @fields is {{name, value}, ...}. An @id of only digits is one that
 * cyt_progress_add_text() gave. */
gboolean
cyt_progress_put_entry (CytProgress *self, const char *id, CytValue *fields, GError **error);
/* Adds one with the present time. Returns: its id, as a string */
CytValue *
cyt_progress_add_text (CytProgress *self, const char *title, const char *text, GError **error);

void cyt_progress_restore_goal (CytProgress *self, CytValue *goal);
void cyt_progress_restore_entry (CytProgress *self, const char *id, CytValue *fields);

G_END_DECLS
