/* Rows of cells, as spreadsheets save and open them. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct
{
  GPtrArray *rows;         /* each a GStrv, with empty rows kept so that they have their numbers */
  gboolean has_open_quote; /* in the last row */
} CytTable;

/* Returns: the file's text, from UTF-8, UTF-16 with a byte order mark, or else Windows-1252 */
char *cyt_table_decode (GBytes *bytes, GError **error);

CytTable *cyt_table_parse (const char *text, char separator);
void cyt_table_free (CytTable *self);

/* Each adds a cell to a line of CSV. Text that a spreadsheet would run as a formula gets an
 * apostrophe before it. A number has at most one decimal, and NAN is an empty cell. */
void cyt_csv_add_text (GString *csv, const char *text);
void cyt_csv_add_number (GString *csv, double number);
void cyt_csv_end_row (GString *csv);
/* Returns: @cell without the apostrophe that keeps it from being a formula */
const char *cyt_csv_unguard (const char *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytTable, cyt_table_free)

G_END_DECLS
