/* A list of students, as a teacher types it or a school's programs save it. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_MAX_STUDENTS 1000
#define CYT_MAX_ID_CHARACTERS 100
#define CYT_MAX_ROSTER_BYTES (8 * 1000 * 1000)

/* Stands for the heading "ID" in a file from Canvas, where it is Canvas's own number. */
#define CYT_CANVAS_ID_HEADING "Canvas ID"

/* Each returns {{id, name, heading}, ...}, where the heading is that of the IDs' column, or "".
 * An error names the row and the cause. */
CytValue *cyt_roster_read (GBytes *bytes, GError **error);
CytValue *cyt_roster_read_file (GFile *file, GError **error);

/* Returns: @text with its spaces tidied and its accents composed */
char *cyt_roster_tidy (const char *text);
/* Returns: (nullable): what is wrong with a tidied ID or name */
const char *cyt_roster_check_student (const char *id, const char *name);

G_END_DECLS
