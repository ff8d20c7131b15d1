#include "config.h"

#include "ui/cyt-join-form.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-settings.h"
#include "world/session/cyt-known-servers.h"

struct _CytJoinForm
{
  GtkBox parent_instance;

  GtkEntry *address, *name, *password;
  GtkToggleButton *is_new;
  GtkLabel *failure;
  GtkWidget *plain_warning, *recent_section;
  GtkListBox *recent;
};

G_DEFINE_FINAL_TYPE (CytJoinForm, cyt_join_form, GTK_TYPE_BOX)

static guint submitted_signal;

/* Returns: (nullable): the only address that the school lets this computer join */
static char *
get_locked_address (void)
{
  g_autofree char *preset = g_settings_get_string (cyt_settings_get (), "server-address");

  return preset[0] == '\0' || g_settings_is_writable (cyt_settings_get (), "server-address")
           ? NULL
           : g_steal_pointer (&preset);
}

static void
focus_first_empty (CytJoinForm *self)
{
  GtkEntry *entry = gtk_entry_get_text_length (self->address) == 0 ? self->address
                    : gtk_entry_get_text_length (self->name) == 0  ? self->name
                                                                   : self->password;

  gtk_widget_grab_focus (GTK_WIDGET (entry));
}

static void
object (CytJoinForm *self, const char *message, GtkEntry *entry)
{
  cyt_label_show_text (self->failure, message);
  gtk_widget_grab_focus (GTK_WIDGET (entry));
}

static void
submit (CytJoinForm *self, gboolean as_guest)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytAddress) address = cyt_address_parse (gtk_entry_get_text (self->address), &error);
  g_autofree char *name = g_strstrip (g_strdup (gtk_entry_get_text (self->name)));
  CytLogin login = { name, gtk_entry_get_text (self->password),
                     gtk_toggle_button_get_active (self->is_new) };

  if (address != NULL && name[0] == '\0' && address->user != NULL)
    login.name = address->user;
  if (as_guest || cyt_name_is_guest (login.name))
    login = (CytLogin){ 0 };

  if (gtk_entry_get_text_length (self->address) == 0)
    object (self, _ ("Type the address that your teacher gave you."), self->address);
  else if (address == NULL)
    object (self, error->message, self->address);
  else if (login.name != NULL && login.name[0] == '\0')
    object (self, _ ("Type your name, or join as a guest."), self->name);
  else if (login.name != NULL && login.password[0] == '\0')
    object (self, _ ("Type your password."), self->password);
  else
    g_signal_emit (self, submitted_signal, 0, address, &login);
}

static void
on_join (CytJoinForm *self)
{
  submit (self, FALSE);
}

static void
on_join_as_guest (CytJoinForm *self)
{
  submit (self, TRUE);
}

static void
on_field_activated (CytJoinForm *self)
{
  if (gtk_entry_get_text_length (self->password) > 0
      || cyt_name_is_guest (gtk_entry_get_text (self->name)))
    submit (self, FALSE);
  else
    focus_first_empty (self);
}

static void
on_address_changed (CytJoinForm *self)
{
  g_autoptr (CytAddress) address = cyt_address_parse (gtk_entry_get_text (self->address), NULL);

  gtk_widget_set_visible (self->plain_warning, address != NULL && cyt_address_is_exposed (address));
}

static void
on_recent_activated (CytJoinForm *self, GtkListBoxRow *row)
{
  gtk_entry_set_text (self->address,
                      g_object_get_data (G_OBJECT (gtk_bin_get_child (GTK_BIN (row))), "address"));
  focus_first_empty (self);
}

static void
list_recent (CytJoinForm *self)
{
  g_auto (GStrv) addresses = cyt_known_servers_list_recent ();

  cyt_container_empty (GTK_CONTAINER (self->recent));
  for (char **address = addresses; *address != NULL; address++)
    {
      GtkWidget *row = cyt_row_new ("document-open-recent-symbolic", *address, NULL);

      g_object_set (row, "margin", 8, NULL);
      g_object_set_data_full (G_OBJECT (row), "address", g_strdup (*address), g_free);
      gtk_container_add (GTK_CONTAINER (self->recent), row);
    }
  gtk_widget_set_visible (self->recent_section,
                          addresses[0] != NULL
                            && gtk_editable_get_editable (GTK_EDITABLE (self->address)));
}

void
cyt_join_form_present (CytJoinForm *self, const char *failure)
{
  cyt_label_show_text (self->failure, failure);
  list_recent (self);
  focus_first_empty (self);
}

void
cyt_join_form_take_url (CytJoinForm *self, const char *url)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytAddress) address = cyt_address_parse (url, &error);

  if (address == NULL)
    {
      cyt_join_form_present (self, error->message);
      return;
    }

  g_autofree char *bare = cyt_address_to_string (address);
  g_autofree char *text =
    g_strconcat (bare, address->code != NULL ? "?code=" : NULL, address->code, NULL);

  g_autofree char *locked = get_locked_address ();
  g_autoptr (CytAddress) allowed = locked != NULL ? cyt_address_parse (locked, NULL) : NULL;
  g_autofree char *allowed_bare = allowed != NULL ? cyt_address_to_string (allowed) : NULL;

  if (locked != NULL && g_strcmp0 (bare, allowed_bare) != 0)
    {
      cyt_join_form_present (
        self,
        _ (
          "That link is for another server. Your school has set this computer to join only its own."));
      return;
    }

  gtk_entry_set_text (self->address, locked ?: text);
  gtk_entry_set_text (self->name, address->user ?: "");
  cyt_join_form_present (self, NULL);
  if (cyt_name_is_guest (address->user))
    submit (self, TRUE);
}

void
cyt_join_form_forget_password (CytJoinForm *self)
{
  gtk_entry_set_text (self->password, "");
  gtk_toggle_button_set_active (self->is_new, FALSE);
}

static void
cyt_join_form_class_init (CytJoinFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  submitted_signal = g_signal_new ("submitted", CYT_TYPE_JOIN_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("join-form"));
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, address);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, name);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, password);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, is_new);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, failure);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, plain_warning);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, recent_section);
  gtk_widget_class_bind_template_child (widget_class, CytJoinForm, recent);
  gtk_widget_class_bind_template_callback (widget_class, on_join);
  gtk_widget_class_bind_template_callback (widget_class, on_join_as_guest);
  gtk_widget_class_bind_template_callback (widget_class, on_field_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_address_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_recent_activated);
}

static void
cyt_join_form_init (CytJoinForm *self)
{
  g_autofree char *preset = g_settings_get_string (cyt_settings_get (), "server-address");
  g_autofree char *locked = get_locked_address ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_text (self->address, preset);
  if (locked != NULL)
    g_object_set (self->address, "editable", FALSE, "secondary-icon-name",
                  "changes-prevent-symbolic", "secondary-icon-tooltip-text",
                  _ ("Your school has set this address"), NULL);
}
