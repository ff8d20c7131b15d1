#include "config.h"

#include "ui/panels/cyt-rows.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-entry-view.h"
#include "world/panels/cyt-guide.h"

/* What one of a Nearby row's buttons does. */
typedef struct
{
  CytSession *session;
  CytObjectId object;
  guint control;
  int steps;
} Operation;

static GtkWidget *
wrap_in_row (GtkWidget *content)
{
  GtkWidget *row =
    g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child", content, NULL);

  cyt_container_name_by_content (row);
  gtk_widget_show_all (row);
  return row;
}

static void
on_operate (const Operation *operation)
{
  cyt_session_operate (operation->session, operation->object, operation->control, operation->steps);
}

static void
on_go_to (const Operation *operation)
{
  cyt_guide_go_to (cyt_session_get_guide (operation->session), operation->object);
}

/* On the row itself, keys work its first control. Tab leads on to the buttons. */
static gboolean
on_row_key (GtkWidget *row, GdkEventKey *event, Operation *operation)
{
  gboolean is_button = operation->steps == 0;
  int steps = (event->keyval == GDK_KEY_Right) - (event->keyval == GDK_KEY_Left);

  if (!gtk_widget_is_focus (row)
      || (is_button ? event->keyval != GDK_KEY_space && !cyt_key_is_enter (event->keyval)
                    : steps == 0))
    return GDK_EVENT_PROPAGATE;

  cyt_session_operate (operation->session, operation->object, operation->control, steps);
  return GDK_EVENT_STOP;
}

static void
free_operation (gpointer operation, GClosure *closure)
{
  g_free (operation);
}

static void
connect_operation (GtkWidget *widget,
                   const char *signal,
                   GCallback handler,
                   Operation operation,
                   GConnectFlags flags)
{
  g_signal_connect_data (widget, signal, handler, g_memdup2 (&operation, sizeof operation),
                         free_operation, flags);
}

static void
add_button (
  GtkWidget *box, GtkWidget *button, const char *action, const char *name, Operation operation)
{
  connect_operation (cyt_button_name (button, action, name), "clicked", G_CALLBACK (on_operate),
                     operation, G_CONNECT_SWAPPED);
  gtk_container_add (GTK_CONTAINER (box), button);
}

static GtkWidget *
create_control (const CytNearbyItem *item, Operation operation)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gboolean is_dial = item->controls[operation.control] == CYT_CONTROL_DIAL;

  cyt_widget_add_class (box, GTK_STYLE_CLASS_LINKED);
  gtk_widget_set_halign (box, GTK_ALIGN_END);
  if (item->controls[operation.control] == CYT_CONTROL_BUTTON)
    {
      g_autofree char *label =
        strlen (item->controls) > 1
          ? g_strdup_printf (_ ("Use %u"), operation.control + 1)
          : g_strdup (item->kind == CYT_NEARBY_PERSON ? _ ("About") : _ ("Use"));

      add_button (box, gtk_button_new_with_label (label), label, item->name, operation);
      return box;
    }

  operation.steps = -1;
  add_button (
    box,
    gtk_button_new_from_icon_name (is_dial ? "object-rotate-left-symbolic" : "list-remove-symbolic",
                                   GTK_ICON_SIZE_BUTTON),
    is_dial ? _ ("Turn left") : _ ("Less"), item->name, operation);
  operation.steps = 1;
  add_button (
    box,
    gtk_button_new_from_icon_name (is_dial ? "object-rotate-right-symbolic" : "list-add-symbolic",
                                   GTK_ICON_SIZE_BUTTON),
    is_dial ? _ ("Turn right") : _ ("More"), item->name, operation);
  return box;
}

static GtkWidget *
create_go_to (const CytNearbyItem *item, CytSession *session)
{
  GtkWidget *button =
    cyt_button_name (gtk_button_new_with_label (_ ("Go To")), _ ("Go to"), item->name);

  g_object_set (button, "relief", GTK_RELIEF_NONE, "valign", GTK_ALIGN_CENTER, NULL);
  cyt_widget_add_class (button, "page-link");
  connect_operation (button, "clicked", G_CALLBACK (on_go_to), (Operation){ session, item->object },
                     G_CONNECT_SWAPPED);
  return button;
}

GtkWidget *
cyt_nearby_row_new (gpointer item, gpointer session)
{
  static const char *const icons[] = { [CYT_NEARBY_PLACE] = "mark-location-symbolic",
                                       [CYT_NEARBY_PERSON] = "avatar-default-symbolic",
                                       [CYT_NEARBY_THING] = "cytosol-thing-symbolic",
                                       [CYT_NEARBY_SCENERY] = "cytosol-thing-symbolic" };
  const CytNearbyItem *nearby = item;
  GtkWidget *row = cyt_row_new (icons[nearby->kind], nearby->name, nearby->description);
  GtkWidget *controls = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);

  gtk_widget_set_valign (controls, GTK_ALIGN_CENTER);
  if (nearby->kind != CYT_NEARBY_PLACE)
    gtk_container_add (GTK_CONTAINER (row), create_go_to (nearby, session));
  gtk_container_add (GTK_CONTAINER (row), controls);
  for (guint i = 0; nearby->controls[i] != '\0'; i++)
    gtk_container_add (GTK_CONTAINER (controls),
                       create_control (nearby, (Operation){ session, nearby->object, i }));
  row = wrap_in_row (row);
  if (nearby->controls[0] != '\0')
    connect_operation (
      row, "key-press-event", G_CALLBACK (on_row_key),
      (Operation){ session, nearby->object, 0, nearby->controls[0] != CYT_CONTROL_BUTTON }, 0);
  return row;
}

static void
on_goal_activated (GtkListBox *list, GtkListBoxRow *row)
{
  cyt_session_follow_goal (g_object_get_data (G_OBJECT (row), "session"),
                           g_object_get_data (G_OBJECT (row), "goal"));
}

void
cyt_goal_list_prepare (GtkListBox *list)
{
  g_signal_connect (list, "row-activated", G_CALLBACK (on_goal_activated), NULL);
}

GtkWidget *
cyt_goal_row_new (gpointer card, gpointer session)
{
  const CytCard *goal = card;
  gulong count = CLAMP (goal->out_of, 0, G_MAXINT);
  g_autofree char *points = g_strdup_printf (
    goal->is_done ? ngettext ("Done · %g of %g point", "Done · %g of %g points", count)
                  : ngettext ("%g of %g point", "%g of %g points", count),
    goal->points, goal->out_of);
  GtkWidget *row =
    cyt_row_new (goal->is_done ? "object-select-symbolic" : "radio-symbolic", goal->text,
                 goal->out_of > 0 ? points
                 : goal->is_done  ? _ ("Done")
                                  : NULL);

  if (goal->is_done)
    cyt_widget_add_class (row, "goal-done");
  if (cyt_value_lookup (goal->fields, "guide") == NULL)
    return wrap_in_row (row);

  gtk_container_add (GTK_CONTAINER (row),
                     gtk_image_new_from_icon_name ("go-next-symbolic", GTK_ICON_SIZE_MENU));
  row = wrap_in_row (row);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  g_object_set_data (G_OBJECT (row), "session", session);
  g_object_set_data_full (G_OBJECT (row), "goal", g_object_ref (card), g_object_unref);
  return row;
}

GtkWidget *
cyt_entry_row_new (gpointer card, gpointer unused)
{
  return wrap_in_row (cyt_entry_view_new (card));
}
