#include "ui/preferences/cyt-appearance.h"

#include <gtk/gtk.h>

#include "ui/preferences/cyt-settings.h"

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define SETTINGS "org.freedesktop.portal.Settings"
#define NAMESPACE "org.freedesktop.appearance"
#define USUAL_XFT_DPI (96 * 1024)

static gboolean desktop_is_dark, desktop_has_high_contrast, desktop_reduces_motion;

/* A preference that is off leaves the desktop's own choice in force. */
static void
override (const char *property, gboolean is_wanted, ...)
{
  va_list value;

  va_start (value, is_wanted);
  if (is_wanted)
    g_object_set_valist (G_OBJECT (gtk_settings_get_default ()), property, value);
  else
    gtk_settings_reset_property (gtk_settings_get_default (), property);
  va_end (value);
}

static void
apply_style (void)
{
  static GtkCssProvider *contrast;
  g_autofree char *theme = NULL;

  override ("gtk-application-prefer-dark-theme", desktop_is_dark, TRUE, NULL);
  override ("gtk-theme-name",
            desktop_has_high_contrast
              || g_settings_get_boolean (cyt_settings_get (), "high-contrast"),
            desktop_is_dark ? "HighContrastInverse" : "HighContrast", NULL);

  if (contrast == NULL)
    {
      contrast = gtk_css_provider_new ();
      gtk_style_context_add_provider_for_screen (gdk_screen_get_default (),
                                                 GTK_STYLE_PROVIDER (contrast),
                                                 GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
    }
  g_object_get (gtk_settings_get_default (), "gtk-theme-name", &theme, NULL);
  if (g_str_has_prefix (theme, "HighContrast"))
    gtk_css_provider_load_from_resource (contrast, "/org/cytosol/Cytosol/high-contrast.css");
  else
    gtk_css_provider_load_from_data (contrast, "", 0, NULL);
}

static void
apply_motion (void)
{
  override ("gtk-enable-animations",
            desktop_reduces_motion || g_settings_get_boolean (cyt_settings_get (), "reduce-motion"),
            FALSE, NULL);
}

static void
apply_text_scale (void)
{
  double scale = g_settings_get_double (cyt_settings_get (), "text-scale");
  int dpi;

  gtk_settings_reset_property (gtk_settings_get_default (), "gtk-xft-dpi");
  g_object_get (gtk_settings_get_default (), "gtk-xft-dpi", &dpi, NULL);
  /* Set even when it is to be the desktop's, since resetting it does not lay out the text again. */
  g_object_set (gtk_settings_get_default (), "gtk-xft-dpi",
                (int) (scale * (dpi > 0 ? dpi : USUAL_XFT_DPI)), NULL);
  if (scale == 1)
    gtk_settings_reset_property (gtk_settings_get_default (), "gtk-xft-dpi");
}

static void
take_from_desktop (const char *key, GVariant *value)
{
  gboolean *choice = g_str_equal (key, "color-scheme")     ? &desktop_is_dark
                     : g_str_equal (key, "contrast")       ? &desktop_has_high_contrast
                     : g_str_equal (key, "reduced-motion") ? &desktop_reduces_motion
                                                           : NULL;

  if (choice == NULL || !g_variant_is_of_type (value, G_VARIANT_TYPE_UINT32))
    return;
  *choice = g_variant_get_uint32 (value) == 1;
  apply_style ();
  apply_motion ();
}

static void
on_read (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GVariant) reply =
    g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  g_autoptr (GVariant) namespaces = reply != NULL ? g_variant_get_child_value (reply, 0) : NULL;
  g_autoptr (GVariantIter) choices = NULL;
  const char *key;
  GVariant *value;

  if (reply != NULL && g_variant_lookup (namespaces, NAMESPACE, "a{sv}", &choices))
    while (g_variant_iter_loop (choices, "{&sv}", &key, &value))
      take_from_desktop (key, value);
}

static void
on_changed (GDBusConnection *bus,
            const char *sender,
            const char *path,
            const char *interface,
            const char *signal,
            GVariant *parameters,
            gpointer user_data)
{
  g_autoptr (GVariant) value = NULL;
  const char *key;

  if (!g_variant_is_of_type (parameters, G_VARIANT_TYPE ("(ssv)")))
    return;
  g_variant_get (parameters, "(&s&sv)", NULL, &key, &value);
  take_from_desktop (key, value);
}

void
cyt_appearance_follow (GDBusConnection *session_bus)
{
  g_signal_connect (cyt_settings_get (), "changed::high-contrast", apply_style, NULL);
  g_signal_connect (cyt_settings_get (), "changed::reduce-motion", apply_motion, NULL);
  g_signal_connect (cyt_settings_get (), "changed::text-scale", apply_text_scale, NULL);
  apply_style ();
  apply_motion ();
  apply_text_scale ();
  if (session_bus == NULL)
    return;

  g_dbus_connection_signal_subscribe (session_bus, PORTAL, SETTINGS, "SettingChanged", PORTAL_PATH,
                                      NAMESPACE, G_DBUS_SIGNAL_FLAGS_NONE, on_changed, NULL, NULL);
  g_dbus_connection_call (session_bus, PORTAL, PORTAL_PATH, SETTINGS, "ReadAll",
                          g_variant_new_parsed ("([%s],)", NAMESPACE),
                          G_VARIANT_TYPE ("(a{sa{sv}})"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_read,
                          NULL);
}
