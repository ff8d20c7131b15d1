#include "config.h"

#include "ui/travel/cyt-bag-panel.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-widgets.h"
#include "world/travel/cyt-bag.h"

struct _CytBagPanel
{
  GtkBox parent_instance;

  GtkContainer *list;
  GtkLabel *load;
  GtkWidget *send;

  CytSession *session;
  GtkWidget *menu; /* nullable: the latest */
  guint n_rows;
  CytObjectId recipient; /* of the file that is being chosen */
};

G_DEFINE_FINAL_TYPE (CytBagPanel, cyt_bag_panel, GTK_TYPE_BOX)

typedef struct _Deed Deed;

/* What a button or a menu item does. */
struct _Deed
{
  void (*run) (const Deed *deed, GtkWidget *widget);
  CytBagPanel *panel;
  const char *verb;
  CytObjectId item, player;
  guint file;
};

static CytBag *
get_bag (const Deed *deed)
{
  return cyt_session_get_bag (deed->panel->session);
}

static void
free_deed (gpointer deed, GClosure *closure)
{
  g_free (deed);
}

static GtkWidget *
attach (GtkWidget *widget, Deed deed)
{
  g_signal_connect_data (widget, GTK_IS_BUTTON (widget) ? "clicked" : "activate",
                         G_CALLBACK (deed.run), g_memdup2 (&deed, sizeof deed), free_deed,
                         G_CONNECT_SWAPPED);
  return widget;
}

static void
call_verb (const Deed *deed, GtkWidget *widget)
{
  g_autoptr (CytValue) arguments =
    g_str_equal (deed->verb, "give") ? cyt_value_pack ("o", deed->player) : NULL;

  cyt_session_act (deed->panel->session, deed->item, deed->verb, arguments);
}

static void
open_file (const Deed *deed, GtkWidget *widget)
{
  cyt_bag_open_file (get_bag (deed), deed->file);
}

static void
delete_file (const Deed *deed, GtkWidget *widget)
{
  cyt_bag_delete_file (get_bag (deed), deed->file);
}

static void
pass_file_on (const Deed *deed, GtkWidget *widget)
{
  cyt_bag_pass_file_on (get_bag (deed), deed->file, deed->player);
}

static void
on_file_chosen (GtkWidget *widget, GFile *file, gpointer unused)
{
  CytBagPanel *self = CYT_BAG_PANEL (widget);

  if (self->session != NULL)
    cyt_bag_send_file (cyt_session_get_bag (self->session), file, self->recipient);
}

static void
send_new_file (const Deed *deed, GtkWidget *widget)
{
  deed->panel->recipient = deed->player;
  cyt_choose_file (GTK_WIDGET (deed->panel), _ ("Choose a File to Send"),
                   GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_file_chosen, NULL);
}

/* Menus */

static void
close_menu (CytBagPanel *self)
{
  g_clear_pointer (&self->menu, gtk_widget_destroy);
}

static void
begin_menu (CytBagPanel *self)
{
  close_menu (self);
  self->menu = gtk_menu_new ();
  gtk_menu_attach_to_widget (GTK_MENU (self->menu), GTK_WIDGET (self), NULL);
}

static void
add_to_menu (const char *label, Deed deed)
{
  GtkWidget *item = gtk_menu_item_new_with_label (label);

  gtk_widget_set_sensitive (item, deed.run != NULL);
  gtk_container_add (GTK_CONTAINER (deed.panel->menu),
                     deed.run != NULL ? attach (item, deed) : item);
}

static void
add_people (Deed deed)
{
  GListModel *nearby = cyt_session_get_panel (deed.panel->session, CYT_PANEL_NEARBY);

  deed.player = CYT_NOTHING;
  for (guint i = 0; i < g_list_model_get_n_items (nearby); i++)
    {
      g_autoptr (CytNearbyItem) other = g_list_model_get_item (nearby, i);
      g_autofree char *label =
        g_strdup_printf (deed.run == call_verb ? _ ("Give to %s") : _ ("Send to %s"), other->name);

      if (other->kind != CYT_NEARBY_PERSON)
        continue;
      deed.player = other->object;
      add_to_menu (label, deed);
    }
  if (deed.player == CYT_NOTHING)
    add_to_menu (_ ("Nobody else is here"), (Deed){ NULL, deed.panel });
}

static void
show_menu (CytBagPanel *self, GtkWidget *button)
{
  gtk_widget_show_all (self->menu);
  gtk_menu_popup_at_widget (GTK_MENU (self->menu), button, GDK_GRAVITY_SOUTH_EAST,
                            GDK_GRAVITY_NORTH_EAST, NULL);
}

static void
offer_more_for_item (const Deed *deed, GtkWidget *button)
{
  begin_menu (deed->panel);
  add_to_menu (_ ("Examine"), (Deed){ call_verb, deed->panel, "examine", deed->item });
  add_people ((Deed){ call_verb, deed->panel, "give", deed->item });
  show_menu (deed->panel, button);
}

static void
offer_more_for_file (const Deed *deed, GtkWidget *button)
{
  begin_menu (deed->panel);
  if (cyt_bag_get_upload_refusal (get_bag (deed)) == NULL)
    add_people ((Deed){ pass_file_on, deed->panel, .file = deed->file });
  add_to_menu (_ ("Delete"), (Deed){ delete_file, deed->panel, .file = deed->file });
  show_menu (deed->panel, button);
}

static void
on_send_clicked (CytBagPanel *self)
{
  begin_menu (self);
  add_people ((Deed){ send_new_file, self });
  show_menu (self, self->send);
}

/* Rows */

/* With no @label it is the button for a menu. */
static void
add_button (GtkWidget *row, const char *label, const char *name, Deed deed)
{
  GtkWidget *button =
    label != NULL ? gtk_button_new_with_label (label)
                  : gtk_button_new_from_icon_name ("view-more-symbolic", GTK_ICON_SIZE_BUTTON);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_container_add (GTK_CONTAINER (row),
                     attach (cyt_button_name (button, label ?: _ ("More"), name), deed));
}

static void
add_row (CytBagPanel *self, GtkWidget *content)
{
  GtkWidget *row =
    g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child", content, NULL);

  cyt_container_name_by_content (row);
  gtk_widget_show_all (row);
  gtk_container_add (self->list, row);
  self->n_rows++;
}

static void
add_items (CytBagPanel *self, const CytValue *items)
{
  const char *name;
  CytObjectId item;
  gint64 has_file;
  double weight;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (items, i), "osfx", &item, &name, &weight, &has_file);
       i++)
    {
      g_autofree char *detail = g_strdup_printf (_ ("%g kg"), weight);
      GtkWidget *row = cyt_row_new ("cytosol-thing-symbolic", name, detail);

      if (has_file)
        add_button (row, _ ("Open"), name, (Deed){ call_verb, self, "open", item });
      add_button (row, _ ("Drop"), name, (Deed){ call_verb, self, "drop", item });
      add_button (row, NULL, name, (Deed){ offer_more_for_item, self, .item = item });
      add_row (self, row);
    }
}

static void
add_files (CytBagPanel *self, const CytValue *files)
{
  const char *upload, *name, *sender;
  gint64 size;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (files, i), "ssxs", &upload, &name, &size, &sender);
       i++)
    {
      g_autofree char *amount = g_format_size (size);
      g_autofree char *detail = g_strdup_printf (_ ("%s from %s"), amount, sender);
      GtkWidget *row = cyt_row_new ("mail-attachment-symbolic", name, detail);

      add_button (row, _ ("Open"), name, (Deed){ open_file, self, .file = i });
      add_button (row, NULL, name, (Deed){ offer_more_for_file, self, .file = i });
      add_row (self, row);
    }
}

/* A mark on the tab, for what the student did not see arrive. */
static void
mark (CytBagPanel *self, gboolean has_news)
{
  gtk_container_child_set (GTK_CONTAINER (gtk_widget_get_parent (GTK_WIDGET (self))),
                           GTK_WIDGET (self), "needs-attention", has_news, NULL);
}

static void
refresh (CytBagPanel *self)
{
  CytBag *bag = cyt_session_get_bag (self->session);
  g_autofree char *load = cyt_bag_describe_load (bag);
  guint n_before = self->n_rows;

  close_menu (self);
  cyt_container_empty (self->list);
  self->n_rows = 0;
  add_items (self, cyt_bag_get_items (bag));
  add_files (self, cyt_bag_get_files (bag));
  gtk_label_set_text (self->load, load);
  gtk_widget_set_sensitive (self->send, cyt_bag_get_upload_refusal (bag) == NULL);
  gtk_widget_set_tooltip_text (self->send, cyt_bag_get_upload_refusal (bag));

  /* Once it is there it stays, so that the tabs do not shift from room to room. */
  if (cyt_bag_is_useful (bag))
    gtk_widget_show (GTK_WIDGET (self));
  if (self->n_rows > n_before && !gtk_widget_get_mapped (GTK_WIDGET (self)))
    mark (self, TRUE);
}

static void
cyt_bag_panel_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (cyt_bag_panel_parent_class)->map (widget);
  mark (CYT_BAG_PANEL (widget), FALSE);
}

void
cyt_bag_panel_set_session (CytBagPanel *self, CytSession *session)
{
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (cyt_session_get_bag (self->session), self);
  self->session = session;
  self->n_rows = 0;
  close_menu (self);
  mark (self, FALSE);
  gtk_widget_hide (GTK_WIDGET (self));
  if (session == NULL)
    return;

  g_signal_connect_swapped (cyt_session_get_bag (session), "changed", G_CALLBACK (refresh), self);
  refresh (self);
}

static void
cyt_bag_panel_class_init (CytBagPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = cyt_bag_panel_map;

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("bag-panel"));
  gtk_widget_class_bind_template_child (widget_class, CytBagPanel, list);
  gtk_widget_class_bind_template_child (widget_class, CytBagPanel, load);
  gtk_widget_class_bind_template_child (widget_class, CytBagPanel, send);
  gtk_widget_class_bind_template_callback (widget_class, on_send_clicked);
}

static void
cyt_bag_panel_init (CytBagPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
