#include "config.h"

#include "ui/travel/cyt-map-view.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"

#define COLUMN_GAP 40
#define ROW_GAP 20
#define CROSS_SIZE 6

/* Returns: the middle of the side of @place's button that faces @other */
static GdkPoint
find_port (GtkWidget *grid, const CytMapPlace *place, const CytMapPlace *other)
{
  GtkWidget *button = gtk_grid_get_child_at (GTK_GRID (grid), place->column, place->row);
  int across = (other->column > place->column) - (other->column < place->column);
  int down = across != 0 ? 0 : other->row > place->row ? 1 : -1;
  GdkPoint port;

  gtk_widget_translate_coordinates (
    button, grid, gtk_widget_get_allocated_width (button) * (1 + across) / 2,
    gtk_widget_get_allocated_height (button) * (1 + down) / 2, &port.x, &port.y);
  return port;
}

static gboolean
has_way_back (const CytMap *map, const CytMapWay *way)
{
  for (guint i = 0; i < map->ways->len; i++)
    if (g_array_index (map->ways, CytMapWay, i).from == way->to
        && g_array_index (map->ways, CytMapWay, i).to == way->from)
      return TRUE;
  return FALSE;
}

static void
draw_way (GtkWidget *grid, cairo_t *cr, const CytMap *map, const CytMapWay *way)
{
  GdkPoint a = find_port (grid, way->from, way->to), b = find_port (grid, way->to, way->from);
  double x = (a.x + b.x) / 2.0, y = (a.y + b.y) / 2.0;

  /* From the same end in both directions, so that the dashes of one do not fill the other's gaps.
   */
  cairo_set_dash (cr, (double[]){ 4, 4 }, way->is_portal ? 2 : 0, 0);
  cairo_move_to (cr, way->from < way->to ? a.x : b.x, way->from < way->to ? a.y : b.y);
  cairo_line_to (cr, way->from < way->to ? b.x : a.x, way->from < way->to ? b.y : a.y);
  cairo_stroke (cr);

  cairo_save (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, atan2 (b.y - a.y, b.x - a.x));
  for (int side = -CROSS_SIZE; side <= CROSS_SIZE && (!way->is_open || !has_way_back (map, way));
       side += 2 * CROSS_SIZE)
    {
      /* A cross where it is closed, and otherwise an arrowhead. */
      cairo_move_to (cr, -CROSS_SIZE, side);
      cairo_line_to (cr, way->is_open ? 0 : CROSS_SIZE, way->is_open ? 0 : -side);
    }
  cairo_stroke (cr);
  cairo_restore (cr);
}

static gboolean
on_draw (GtkWidget *grid, cairo_t *cr, const CytMap *map)
{
  GtkStyleContext *style = gtk_widget_get_style_context (grid);
  GdkRGBA color;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &color);
  cairo_save (cr);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_set_line_width (cr, 2);
  for (guint i = 0; i < map->ways->len; i++)
    if (g_array_index (map->ways, CytMapWay, i).from != g_array_index (map->ways, CytMapWay, i).to)
      draw_way (grid, cr, map, &g_array_index (map->ways, CytMapWay, i));
  cairo_restore (cr);
  return GDK_EVENT_PROPAGATE;
}

static void
on_place_clicked (GtkWidget *button, CytSession *session)
{
  g_autoptr (CytValue) arguments = cyt_value_pack (
    "o", ((const CytMapPlace *) g_object_get_data (G_OBJECT (button), "place"))->id);
  GtkWidget *popover = gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER);

  cyt_session_act (session, cyt_graph_get_player (cyt_session_get_graph (session)), "go",
                   arguments);
  if (popover != NULL)
    gtk_widget_hide (popover);
}

/* The lines, in words. */
static char *
describe (const CytMap *map, const CytMapPlace *place)
{
  GString *text = g_string_new (place->description);

  for (guint i = 0; i < map->ways->len; i++)
    {
      const CytMapWay *way = &g_array_index (map->ways, CytMapWay, i);

      if (way->from == place)
        g_string_append_printf (g_string_append (text, text->len > 0 ? "\n" : ""),
                                way->is_open ? _ ("Leads to %s") : _ ("The way to %s is closed"),
                                way->to->name);
    }
  return g_string_free (text, FALSE);
}

static GtkWidget *
create_place (CytSession *session, const CytMap *map, CytMapPlace *place)
{
  GtkWidget *button = gtk_button_new (), *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  const char *const lines[] = { place->name,
                                place == map->here ? _ ("You are here") : place->room };
  g_autofree char *description = describe (map, place);

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", lines[i], "ellipsize",
                                       PANGO_ELLIPSIZE_END, "max-width-chars", 18, NULL);

      cyt_widget_add_class (label, i == 0 ? "heading" : "caption");
      gtk_container_add (GTK_CONTAINER (box), label);
    }
  if (place == map->here)
    cyt_widget_add_class (button, GTK_STYLE_CLASS_SUGGESTED_ACTION);
  gtk_container_add (GTK_CONTAINER (button), box);
  cyt_container_name_by_content (button);
  gtk_widget_set_tooltip_text (button, description);
  g_object_set_data (G_OBJECT (button), "place", place);
  g_signal_connect (button, "clicked", G_CALLBACK (on_place_clicked), session);
  return button;
}

void
cyt_map_view_focus (GtkWidget *view)
{
  const CytMap *map = g_object_get_data (G_OBJECT (view), "map");

  if (map->here != NULL)
    gtk_widget_grab_focus (
      gtk_grid_get_child_at (GTK_GRID (view), map->here->column, map->here->row));
}

GtkWidget *
cyt_map_view_new (CytSession *session, CytMap *map)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", COLUMN_GAP, "row-spacing",
                                  ROW_GAP, "halign", GTK_ALIGN_CENTER, "margin", 14, NULL);

  for (guint i = 0; i < map->places->len; i++)
    {
      CytMapPlace *place = &g_array_index (map->places, CytMapPlace, i);

      gtk_grid_attach (GTK_GRID (grid), create_place (session, map, place), place->column,
                       place->row, 1, 1);
    }
  g_object_set_data_full (G_OBJECT (grid), "map", map, (GDestroyNotify) cyt_map_free);
  g_signal_connect (grid, "draw", G_CALLBACK (on_draw), map);
  gtk_widget_show_all (grid);
  return grid;
}
