#include "config.h"

#include "ui/cyt-application.h"

#include <glib/gi18n.h>

#include "ui/cyt-shortcuts.h"
#include "ui/cyt-window.h"
#include "ui/preferences/cyt-appearance.h"
#include "ui/preferences/cyt-preferences.h"

struct _CytApplication
{
  GtkApplication parent_instance;

  const char *target;
};

G_DEFINE_FINAL_TYPE (CytApplication, cyt_application, GTK_TYPE_APPLICATION)

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_show_about_dialog (gtk_application_get_active_window (self), "logo-icon-name", CYT_APP_ID,
                         "version", CYT_VERSION, "comments",
                         _ ("Explore shared 3D worlds with your class"), "license-type",
                         GTK_LICENSE_MIT_X11, "translator-credits", _ ("translator-credits"), NULL);
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cyt_preferences_present (gtk_application_get_active_window (self));
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  cyt_shortcuts_present (gtk_application_get_active_window (self));
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_close (gtk_application_get_active_window (self));
}

static void
cyt_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "about", show_about },
                                          { "preferences", show_preferences },
                                          { "shortcuts", show_shortcuts },
                                          { "quit", quit } };
  G_APPLICATION_CLASS (cyt_application_parent_class)->startup (application);

  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  gtk_css_provider_load_from_resource (style, "/org/cytosol/Cytosol/style.css");
  gtk_style_context_add_provider_for_screen (gdk_screen_get_default (), GTK_STYLE_PROVIDER (style),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  gtk_window_set_default_icon_name (CYT_APP_ID);
  g_set_application_name (_ ("Cytosol"));
  cyt_appearance_follow (g_application_get_dbus_connection (application));

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  cyt_shortcuts_install (GTK_APPLICATION (application));
}

static void
cyt_application_activate (GApplication *application)
{
  CytApplication *self = CYT_APPLICATION (application);
  CytWindow *window = cyt_window_new (GTK_APPLICATION (self));

  if (self->target != NULL)
    cyt_window_go_to (window, self->target);
  gtk_window_present (GTK_WINDOW (window));
}

static void
cyt_application_class_init (CytApplicationClass *klass)
{
  G_APPLICATION_CLASS (klass)->startup = cyt_application_startup;
  G_APPLICATION_CLASS (klass)->activate = cyt_application_activate;
}

static void
cyt_application_init (CytApplication *self)
{
}

CytApplication *
cyt_application_new (const char *target)
{
  /* Each start is a player of its own, so that two can share a computer. */
  CytApplication *self = g_object_new (CYT_TYPE_APPLICATION, "application-id", CYT_APP_ID, "flags",
                                       G_APPLICATION_NON_UNIQUE, NULL);

  self->target = target;
  return self;
}
