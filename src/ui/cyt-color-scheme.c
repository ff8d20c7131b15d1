#include "ui/cyt-color-scheme.h"

#include <gtk/gtk.h>

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define SETTINGS "org.freedesktop.portal.Settings"
#define NAMESPACE "org.freedesktop.appearance"
#define KEY "color-scheme"
#define PREFER_DARK 1

static void
apply (GVariant *scheme)
{
  if (scheme != NULL && g_variant_is_of_type (scheme, G_VARIANT_TYPE_UINT32))
    g_object_set (gtk_settings_get_default (), "gtk-application-prefer-dark-theme",
                  g_variant_get_uint32 (scheme) == PREFER_DARK, NULL);
}

static void
on_read (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GVariant) reply =
    g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  g_autoptr (GVariant) namespaces = reply != NULL ? g_variant_get_child_value (reply, 0) : NULL;
  g_autoptr (GVariant) settings =
    reply != NULL ? g_variant_lookup_value (namespaces, NAMESPACE, NULL) : NULL;
  g_autoptr (GVariant) scheme =
    settings != NULL ? g_variant_lookup_value (settings, KEY, NULL) : NULL;

  apply (scheme);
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
  if (g_str_equal (key, KEY))
    apply (value);
}

void
cyt_follow_color_scheme (GDBusConnection *session_bus)
{
  if (session_bus == NULL)
    return;

  g_dbus_connection_signal_subscribe (session_bus, PORTAL, SETTINGS, "SettingChanged", PORTAL_PATH,
                                      NAMESPACE, G_DBUS_SIGNAL_FLAGS_NONE, on_changed, NULL, NULL);
  g_dbus_connection_call (session_bus, PORTAL, PORTAL_PATH, SETTINGS, "ReadAll",
                          g_variant_new_parsed ("([%s],)", NAMESPACE),
                          G_VARIANT_TYPE ("(a{sa{sv}})"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_read,
                          NULL);
}
