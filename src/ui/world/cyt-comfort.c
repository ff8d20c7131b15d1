#include "ui/world/cyt-comfort.h"

#include <gtk/gtk.h>

#include "ui/preferences/cyt-settings.h"

static void
update (CytSpace *space)
{
  CytNavigator *navigator = cyt_space_get_navigator (space);

  navigator->speed_factor = (float) g_settings_get_double (cyt_settings_get (), "speed");
  navigator->view_factor = (float) g_settings_get_double (cyt_settings_get (), "field-of-view");
  /* Which follows both the desktop and the preference. */
  g_object_get (gtk_settings_get_default (), "gtk-enable-animations", &navigator->glides, NULL);
  cyt_scene_pause_loops (cyt_space_get_scene_now (space),
                         g_settings_get_boolean (cyt_settings_get (), "pause-animations"));
  cyt_space_wake (space);
}

void
cyt_comfort_apply (CytSpace *space)
{
  g_signal_connect_object (cyt_settings_get (), "changed", G_CALLBACK (update), space,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_settings_get_default (), "notify::gtk-enable-animations",
                           G_CALLBACK (update), space, G_CONNECT_SWAPPED);
  update (space);
}
