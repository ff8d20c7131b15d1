#include "config.h"

#include "records/cyt-table.h"

#include <csv.h>
#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FORMULA_STARTS "=+-@"

/* Reading */

char *
cyt_table_decode (GBytes *bytes, GError **error)
{
  gsize size, length = 0;
  const char *data = g_bytes_get_data (bytes, &size) ?: "";
  /* These are the three that Excel writes: for "Unicode Text", "CSV UTF-8" and "CSV". */
  const char *encoding =
    size >= 2 && (memcmp (data, "\xFF\xFE", 2) == 0 || memcmp (data, "\xFE\xFF", 2) == 0) ? "UTF-16"
    : g_utf8_validate_len (data, size, NULL)                                              ? "UTF-8"
                                             : "WINDOWS-1252";
  g_autofree char *text = g_convert (data, size, "UTF-8", encoding, NULL, &length, NULL);

  if (text != NULL && strlen (text) == length)
    return g_strdup (g_str_has_prefix (text, BYTE_ORDER_MARK) ? text + strlen (BYTE_ORDER_MARK)
                                                              : text);

  g_set_error_literal (
    error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
    _ (
      "This is not a text file. In the spreadsheet, choose Save As or Download, and then “CSV UTF-8”."));
  return NULL;
}

typedef struct
{
  CytTable *table;
  GStrvBuilder *cells;
  gboolean has_cells, is_after_return;
} Reader;

static void
on_cell (void *text, size_t length, void *user_data)
{
  Reader *reader = user_data;

  g_strv_builder_add (reader->cells, text);
  reader->has_cells = TRUE;
}

/* It is called for both halves of a CR LF. */
static void
on_row_end (int ending, void *user_data)
{
  Reader *reader = user_data;

  if (ending != '\n' || !reader->is_after_return || reader->has_cells)
    g_ptr_array_add (reader->table->rows, g_strv_builder_end (reader->cells));
  reader->is_after_return = ending == '\r';
  reader->has_cells = FALSE;
}

static int
is_space (unsigned char character)
{
  return character == ' ';
}

CytTable *
cyt_table_parse (const char *text, char separator)
{
  g_autoptr (GStrvBuilder) cells = g_strv_builder_new ();
  Reader reader = { g_new (CytTable, 1), cells };
  struct csv_parser parser;

  reader.table->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  csv_init (&parser, CSV_REPALL_NL | CSV_APPEND_NULL);
  csv_set_delim (&parser, separator);
  csv_set_space_func (&parser, is_space);
  csv_parse (&parser, text, strlen (text), on_cell, on_row_end, &reader);
  /* Only now, since being strict throughout would refuse the quotes in Kim "Kit" Cedar. */
  csv_set_opts (&parser, csv_get_opts (&parser) | CSV_STRICT | CSV_STRICT_FINI);
  reader.table->has_open_quote = csv_fini (&parser, on_cell, on_row_end, &reader) != 0;
  csv_free (&parser);
  return reader.table;
}

void
cyt_table_free (CytTable *self)
{
  g_ptr_array_unref (self->rows);
  g_free (self);
}

/* Writing */

static gboolean
looks_like_formula (const char *text)
{
  text += strspn (text, " \t\r\n");
  return text[0] != '\0' && strchr (FORMULA_STARTS, text[0]) != NULL;
}

const char *
cyt_csv_unguard (const char *cell)
{
  return cell[0] == '\'' && looks_like_formula (cell + 1) ? cell + 1 : cell;
}

void
cyt_csv_add_text (GString *csv, const char *text)
{
  g_autofree char *guarded = g_strconcat (looks_like_formula (text) ? "'" : "", text, NULL);
  gsize start = csv->len, length = strlen (guarded);

  /* Where the comma is the decimal sign, a spreadsheet splits at semicolons. */
  if (strpbrk (guarded, ",;\t\"\r\n") == NULL)
    g_string_append (csv, guarded);
  else
    {
      g_string_set_size (csv, start + csv_write (NULL, 0, guarded, length));
      csv_write (csv->str + start, csv->len - start, guarded, length);
    }
  g_string_append_c (csv, ',');
}

void
cyt_csv_add_number (GString *csv, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isnan (number))
    g_string_append (csv, g_ascii_formatd (text, sizeof text, "%.10g", round (number * 10) / 10));
  g_string_append_c (csv, ',');
}

void
cyt_csv_end_row (GString *csv)
{
  csv->str[csv->len - 1] = '\n';
}
