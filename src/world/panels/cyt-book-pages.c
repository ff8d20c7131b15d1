#include "config.h"

#include "world/panels/cyt-book-pages.h"

#include <cairo-pdf.h>
#include <glib/gi18n-lib.h>

#include "world/panels/cyt-figure.h"

#define MARGIN 54.0
#define FIGURE_WIDTH 300.0
#define ENTRY_GAP 12.0
#define LINE_GAP 2.0
#define SIDE_WIDTH 90.0
#define GREY 0.35

typedef enum
{
  STYLE_TITLE,
  STYLE_HEADING,
  STYLE_BODY,
  STYLE_ASIDE,
} Style;

static const char *const fonts[] = { "Sans Bold 18", "Sans Bold 10", "Sans 10", "Sans 8.5" };

/* A line of text, or a figure. */
typedef struct
{
  PangoLayout *layout;
  int line;
  const CytCard *figure;
  Style style;
  double x, y, height, baseline;
  guint page;
} Block;

struct _CytBookPages
{
  char *title;
  GPtrArray *goals, *entries;

  double width, height;
  PangoContext *context;
  GArray *blocks;
  guint n_pages;
  double y;

  GFile *file;
};

static GPtrArray *
copy_cards (CytPanels *panels, CytPanel panel)
{
  GListModel *list = G_LIST_MODEL (cyt_panels_get (panels, panel));
  GPtrArray *cards = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (cards, g_list_model_get_item (list, i));
  return cards;
}

CytBookPages *
cyt_book_pages_new_for (const char *name, CytPanels *panels)
{
  CytBookPages *self = g_new0 (CytBookPages, 1);

  self->title =
    name != NULL ? g_strdup_printf (_ ("Lab book: %s"), name) : g_strdup (_ ("Lab book"));
  self->goals = copy_cards (panels, CYT_PANEL_GOALS);
  self->entries = copy_cards (panels, CYT_PANEL_LAB_BOOK);
  return self;
}

CytBookPages *
cyt_book_pages_new (CytSession *session)
{
  CytGraph *graph = cyt_session_get_graph (session);
  const CytStub *player = cyt_graph_lookup (graph, cyt_graph_get_player (graph));

  return cyt_book_pages_new_for (player != NULL ? cyt_socket_get_name (player->socket) : NULL,
                                 cyt_session_get_panels (session));
}

/* Pango's objects must end in the thread that made them. */
static void
forget_layout (CytBookPages *self)
{
  g_clear_pointer (&self->blocks, g_array_unref);
  g_clear_object (&self->context);
}

void
cyt_book_pages_free (CytBookPages *self)
{
  forget_layout (self);
  g_ptr_array_unref (self->goals);
  g_ptr_array_unref (self->entries);
  g_clear_object (&self->file);
  g_free (self->title);
  g_free (self);
}

/* Layout. Everything is first put on one endless page, in groups. */

static PangoLayout *
set_text (CytBookPages *self, const char *text, Style style, double width)
{
  PangoLayout *layout = pango_layout_new (self->context);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (fonts[style]);

  pango_layout_set_font_description (layout, font);
  pango_layout_set_width (layout, pango_units_from_double (width));
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

static void
add_lines (CytBookPages *self, const char *text, Style style, double x, double width)
{
  if (text == NULL || text[0] == '\0')
    return;

  g_autoptr (PangoLayout) layout = set_text (self, text, style, width);
  g_autoptr (PangoLayoutIter) iter = pango_layout_get_iter (layout);
  PangoRectangle box;
  int line = 0;

  do
    {
      pango_layout_iter_get_line_extents (iter, NULL, &box);

      Block block = { g_object_ref (layout),
                      line++,
                      NULL,
                      style,
                      x + pango_units_to_double (box.x),
                      self->y,
                      pango_units_to_double (box.height),
                      pango_units_to_double (pango_layout_iter_get_baseline (iter) - box.y) };

      g_array_append_val (self->blocks, block);
      self->y += block.height;
    }
  while (pango_layout_iter_next_line (iter));
  self->y += LINE_GAP;
}

/* @side goes in the margin beside the first line. */
static void
add_text (CytBookPages *self, const char *side, const char *text, Style style)
{
  double top = self->y;

  add_lines (self, side, STYLE_ASIDE, MARGIN, SIDE_WIDTH);

  double bottom = self->y;

  self->y = top;
  add_lines (self, text, style, MARGIN + SIDE_WIDTH, self->width - 2 * MARGIN - SIDE_WIDTH);
  self->y = MAX (self->y, bottom);
}

/* Puts the blocks from @first on their pages: all on one, if one can hold them. */
static void
end_group (CytBookPages *self, guint first, double gap)
{
  double bottom = self->height - MARGIN, shift = 0;

  for (guint i = first; i < self->blocks->len; i++)
    {
      Block *block = &g_array_index (self->blocks, Block, i);
      gboolean moves_whole = i == first && self->y > bottom && self->y - block->y < bottom - MARGIN;

      if (block->y + shift > MARGIN && (moves_whole || block->y + shift + block->height > bottom))
        {
          shift = MARGIN - block->y;
          self->n_pages++;
        }
      block->y += shift;
      block->page = self->n_pages - 1;
    }
  self->y += shift + gap;
}

static void
add_goal (CytBookPages *self, const CytCard *goal)
{
  g_autofree char *points = g_strdup_printf (
    goal->is_done ? _ ("Done, %g of %g") : _ ("Open, %g of %g"), goal->points, goal->out_of);
  guint first = self->blocks->len;

  add_text (self,
            goal->out_of > 0 ? points
            : goal->is_done  ? _ ("Done")
                             : C_ ("goal", "Open"),
            goal->text, STYLE_BODY);
  end_group (self, first, 0);
}

static void
add_total (CytBookPages *self)
{
  double points = 0, out_of = 0;
  guint first = self->blocks->len;

  for (guint i = 0; i < self->goals->len; i++)
    {
      points += CYT_CARD (self->goals->pdata[i])->points;
      out_of += CYT_CARD (self->goals->pdata[i])->out_of;
    }

  g_autofree char *total =
    out_of > 0 ? g_strdup_printf (_ ("Points: %g of %g"), points, out_of) : NULL;

  add_text (self, NULL, total, STYLE_HEADING);
  end_group (self, first, 2 * ENTRY_GAP);
}

static void
add_entry (CytBookPages *self, const CytCard *entry)
{
  g_autofree char *time = cyt_card_format_time (entry);
  Block figure = { .figure = entry,
                   .x = MARGIN + SIDE_WIDTH,
                   .height = cyt_figure_get_height (entry, FIGURE_WIDTH) };
  guint first = self->blocks->len;

  add_text (self, time, entry->title, STYLE_HEADING);
  add_text (self, NULL, cyt_value_lookup_string (entry->fields, "conditions"), STYLE_ASIDE);
  add_text (self, NULL, entry->text, STYLE_BODY);
  figure.y = self->y;
  if (figure.height > 0)
    g_array_append_val (self->blocks, figure);
  self->y += figure.height;
  end_group (self, first, ENTRY_GAP);
}

static void
clear_block (gpointer block)
{
  g_clear_object (&((Block *) block)->layout);
}

guint
cyt_book_pages_lay_out (CytBookPages *self, double width, double height)
{
  g_autoptr (PangoFontMap) font_map = pango_cairo_font_map_new ();
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (fonts[STYLE_BODY]);
  cairo_font_options_t *options = cairo_font_options_create ();

  forget_layout (self);
  self->context = pango_font_map_create_context (font_map);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  pango_cairo_context_set_resolution (self->context, 72);
  pango_context_set_round_glyph_positions (self->context, FALSE);
  pango_context_set_font_description (self->context, font);

  self->width = width;
  self->height = height;
  self->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_array_set_clear_func (self->blocks, clear_block);
  self->n_pages = 1;
  self->y = MARGIN;

  add_lines (self, self->title, STYLE_TITLE, MARGIN, width - 2 * MARGIN);
  end_group (self, 0, ENTRY_GAP);
  for (guint i = 0; i < self->goals->len; i++)
    add_goal (self, self->goals->pdata[i]);
  add_total (self);
  for (guint i = 0; i < self->entries->len; i++)
    add_entry (self, self->entries->pdata[i]);
  return self->n_pages;
}

void
cyt_book_pages_draw (CytBookPages *self, cairo_t *cr, guint page)
{
  g_autofree char *footer =
    g_strdup_printf (_ ("%s · page %u of %u"), self->title, page + 1, self->n_pages);
  g_autoptr (PangoLayout) layout = set_text (self, footer, STYLE_ASIDE, self->width - 2 * MARGIN);

  for (const Block *block = (Block *) self->blocks->data;
       block < (Block *) self->blocks->data + self->blocks->len; block++)
    {
      double ink = block->style == STYLE_ASIDE ? GREY : 0;

      if (block->page != page)
        continue;
      cairo_save (cr);
      cairo_set_source_rgb (cr, ink, ink, ink);
      cairo_translate (cr, block->x, block->y + block->baseline);
      cairo_new_path (cr);
      if (block->figure != NULL)
        cyt_figure_draw (block->figure, cr, self->context, FIGURE_WIDTH);
      else
        pango_cairo_show_layout_line (cr,
                                      pango_layout_get_line_readonly (block->layout, block->line));
      cairo_restore (cr);
    }

  cairo_set_source_rgb (cr, GREY, GREY, GREY);
  cairo_move_to (cr, MARGIN, self->height - MARGIN + ENTRY_GAP);
  pango_cairo_show_layout (cr, layout);
}

/* PDF */

static cairo_status_t
append_bytes (gpointer pdf, const guint8 *data, guint length)
{
  g_byte_array_append (pdf, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
export_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CytBookPages *self = data;
  g_autoptr (GByteArray) pdf = g_byte_array_new ();
  cairo_surface_t *surface =
    cairo_pdf_surface_create_for_stream (append_bytes, pdf, self->width, self->height);
  cairo_t *cr = cairo_create (surface);
  GError *error = NULL;

  for (guint page = 0, count = cyt_book_pages_lay_out (self, self->width, self->height);
       page < count; page++)
    {
      cyt_book_pages_draw (self, cr, page);
      cairo_show_page (cr);
    }
  cairo_surface_finish (surface);

  cairo_status_t status = cairo_status (cr) ?: cairo_surface_status (surface);

  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  forget_layout (self);

  if (status != CAIRO_STATUS_SUCCESS)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_FAILED, "%s",
                             cairo_status_to_string (status));
  else if (!g_file_replace_contents (self->file, (char *) pdf->data, pdf->len, NULL, FALSE,
                                     G_FILE_CREATE_PRIVATE | G_FILE_CREATE_REPLACE_DESTINATION,
                                     NULL, NULL, &error))
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
cyt_book_pages_export_async (CytBookPages *self,
                             GFile *file,
                             double width,
                             double height,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);

  self->file = g_object_ref (file);
  self->width = width;
  self->height = height;
  g_task_set_task_data (task, self, (GDestroyNotify) cyt_book_pages_free);
  g_task_run_in_thread (task, export_in_thread);
}

gboolean
cyt_book_pages_export_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
