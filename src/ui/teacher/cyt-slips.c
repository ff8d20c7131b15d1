#include "config.h"

#include "ui/teacher/cyt-slips.h"

#include <glib/gi18n.h>
#include <string.h>

#include "discovery/cyt-beacon.h"
#include "wire/cyt-class-code.h"

#define COLUMNS 2
#define ROWS 5
#define MARGIN 36.0
#define PADDING 14.0
#define VALUE_INDENT 78

static const CytAddress *
get_joined (CytClassroom *classroom)
{
  return cyt_link_get_address (cyt_session_get_link (cyt_classroom_get_session (classroom)));
}

/* The teacher reaches a class on this computer by a way that nobody else can. */
static char *
find_outside_host (const CytAddress *joined)
{
  g_autoptr (GInetAddress) numeric = g_inet_address_new_from_string (joined->host);
  g_autoptr (GPtrArray) own = cyt_list_own_addresses ();

  return joined->tls && own->len > 0 && numeric != NULL && g_inet_address_get_is_loopback (numeric)
           ? g_inet_address_to_string (own->pdata[0])
           : g_strdup (joined->host);
}

char *
cyt_classroom_get_web_address (CytClassroom *classroom)
{
  g_autoptr (GUri) assets =
    g_uri_parse (cyt_session_get_asset_base (cyt_classroom_get_session (classroom)) ?: "",
                 G_URI_FLAGS_NONE, NULL);
  g_autofree char *host = find_outside_host (get_joined (classroom));

  return assets != NULL ? g_uri_join (G_URI_FLAGS_NONE, g_uri_get_scheme (assets), NULL, host,
                                      g_uri_get_port (assets), "", NULL, NULL)
                        : NULL;
}

char *
cyt_classroom_get_address (CytClassroom *classroom)
{
  CytAddress address = *get_joined (classroom);
  g_autofree char *host = address.host = find_outside_host (&address);

  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *url = cyt_address_to_string (&address);

  g_string_assign (text, address.tls ? url + strlen ("cytosol://") : url);
  if (g_str_has_suffix (text->str, ":" G_STRINGIFY (CYT_DEFAULT_PORT)))
    g_string_truncate (text, strrchr (text->str, ':') - text->str);
  return g_strdup (text->str);
}

char *
cyt_classroom_get_code (CytClassroom *classroom)
{
  GTlsCertificate *certificate =
    cyt_link_get_certificate (cyt_session_get_link (cyt_classroom_get_session (classroom)));

  return certificate != NULL ? cyt_class_code_for_certificate (certificate) : NULL;
}

/* Returns: the markup of each slip */
static GPtrArray *
write_slips (CytClassroom *classroom)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (classroom);
  g_autofree char *address = cyt_classroom_get_address (classroom),
                  *code = cyt_classroom_get_code (classroom);
  GPtrArray *slips = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < students->len; i++)
    if (cyt_student_get_text (students->pdata[i], "pin")[0] != '\0')
      g_ptr_array_add (
        slips,
        g_markup_printf_escaped (
          "<span size='larger' weight='bold'>%s</span>\n%s\n<small>%s</small>\n%s\t<tt>%s</tt>\n%s\t<tt>%s</tt>\n%s\t<tt><b>%s</b></tt>\n%s\t<tt><b>%s</b></tt>",
          cyt_student_get_text (students->pdata[i], "name"),
          cyt_classroom_get_text (classroom, "title"), _ ("Open Cytosol, and choose Join a Class."),
          _ ("Address"), address, _ ("Class code"), code ?: "", _ ("ID"),
          cyt_student_get_text (students->pdata[i], "id"), _ ("PIN"),
          cyt_student_get_text (students->pdata[i], "pin")));
  return slips;
}

static void
draw_slip (cairo_t *cr, PangoLayout *layout, const char *markup, const cairo_rectangle_t *box)
{
  PangoRectangle size;

  pango_layout_set_markup (layout, markup, -1);
  pango_layout_get_pixel_extents (layout, NULL, &size);

  /* An email address for an ID must fit whole. */
  double scale = MIN (
    1, MIN ((box->width - 2 * PADDING) / size.width, (box->height - 2 * PADDING) / size.height));

  cairo_save (cr);
  cairo_rectangle (cr, box->x, box->y, box->width, box->height);
  cairo_set_dash (cr, (double[]){ 3, 3 }, 2, 0);
  cairo_set_line_width (cr, 0.3);
  cairo_stroke (cr);
  cairo_translate (cr, box->x + PADDING, box->y + PADDING);
  cairo_scale (cr, scale, scale);
  cairo_move_to (cr, 0, 0);
  pango_cairo_show_layout (cr, layout);
  cairo_restore (cr);
}

static void
on_draw_page (GtkPrintOperation *operation,
              GtkPrintContext *context,
              int page,
              const GPtrArray *slips)
{
  g_autoptr (PangoLayout) layout = gtk_print_context_create_pango_layout (context);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans 10");
  g_autoptr (PangoTabArray) tabs =
    pango_tab_array_new_with_positions (1, TRUE, PANGO_TAB_LEFT, VALUE_INDENT);
  double width = (gtk_print_context_get_width (context) - 2 * MARGIN) / COLUMNS,
         height = (gtk_print_context_get_height (context) - 2 * MARGIN) / ROWS;
  guint next = page * COLUMNS * ROWS;

  pango_layout_set_font_description (layout, font);
  pango_layout_set_tabs (layout, tabs);
  pango_layout_set_spacing (layout, 3 * PANGO_SCALE);
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS && next < slips->len; column++)
      draw_slip (
        gtk_print_context_get_cairo_context (context), layout, slips->pdata[next++],
        &(cairo_rectangle_t){ MARGIN + column * width, MARGIN + row * height, width, height });
}

gboolean
cyt_slips_output (CytClassroom *classroom, GtkWindow *parent, GFile *file, GError **error)
{
  g_autoptr (GPtrArray) slips = write_slips (classroom);
  g_autoptr (GtkPrintOperation) operation =
    g_object_new (GTK_TYPE_PRINT_OPERATION, "job-name", _ ("Sign-in slips"), "unit",
                  GTK_UNIT_POINTS, "use-full-page", TRUE, "embed-page-setup", TRUE, "n-pages",
                  (int) MAX ((slips->len + COLUMNS * ROWS - 1) / (COLUMNS * ROWS), 1), NULL);

  /* Made first, so that it is its owner's alone. */
  if (file != NULL
      && !g_file_replace_contents (file, "", 0, NULL, FALSE,
                                   G_FILE_CREATE_PRIVATE | G_FILE_CREATE_REPLACE_DESTINATION, NULL,
                                   NULL, error))
    return FALSE;
  if (file != NULL)
    gtk_print_operation_set_export_filename (operation, g_file_peek_path (file));

  g_signal_connect (operation, "draw-page", G_CALLBACK (on_draw_page), slips);
  return gtk_print_operation_run (operation,
                                  file != NULL ? GTK_PRINT_OPERATION_ACTION_EXPORT
                                               : GTK_PRINT_OPERATION_ACTION_PRINT_DIALOG,
                                  parent, error)
         != GTK_PRINT_OPERATION_RESULT_ERROR;
}
