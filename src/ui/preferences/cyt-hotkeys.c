#include "config.h"

#include "ui/preferences/cyt-hotkeys.h"

#include <glib/gi18n.h>
#include <gtk/gtk.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-settings.h"

#define SETTING "key-bindings"

/* Places, as X11 and Wayland both number them. */
enum
{
  CODE_Q = 24,
  CODE_W = 25,
  CODE_E = 26,
  CODE_I = 31,
  CODE_A = 38,
  CODE_S = 39,
  CODE_D = 40,
  CODE_F = 41,
  CODE_G = 42,
  CODE_H = 43,
  CODE_V = 55,
  CODE_B = 56,
  CODE_M = 58
};

static const struct
{
  const char *id, *title;
  guint code, keyval; /* one or the other */
  guint spare;
} hotkeys[CYT_N_HOTKEYS] = {
  [CYT_HOTKEY_FORWARD] = { "forward", N_ ("Forward"), CODE_W, .spare = GDK_KEY_Up },
  [CYT_HOTKEY_BACK] = { "back", N_ ("Backward"), CODE_S, .spare = GDK_KEY_Down },
  [CYT_HOTKEY_LEFT] = { "left", N_ ("Step left"), CODE_A },
  [CYT_HOTKEY_RIGHT] = { "right", N_ ("Step right"), CODE_D },
  [CYT_HOTKEY_RISE] = { "rise", N_ ("Rise, when flying"), CODE_E },
  [CYT_HOTKEY_SINK] = { "sink", N_ ("Sink, when flying"), CODE_Q },
  [CYT_HOTKEY_TURN_LEFT] = { "turn-left", N_ ("Turn left"), .keyval = GDK_KEY_Left },
  [CYT_HOTKEY_TURN_RIGHT] = { "turn-right", N_ ("Turn right"), .keyval = GDK_KEY_Right },
  [CYT_HOTKEY_LOOK_UP] = { "look-up", N_ ("Look up"), .keyval = GDK_KEY_Page_Up },
  [CYT_HOTKEY_LOOK_DOWN] = { "look-down", N_ ("Look down"), .keyval = GDK_KEY_Page_Down },
  [CYT_HOTKEY_HURRY] = { "hurry", N_ ("Hurry"), .keyval = GDK_KEY_Shift_L,
                         .spare = GDK_KEY_Shift_R },
  [CYT_HOTKEY_FLY] = { "fly", N_ ("Walk or fly"), CODE_F },
  [CYT_HOTKEY_VIEWPOINT] = { "viewpoint", N_ ("Next viewpoint"), CODE_V },
  [CYT_HOTKEY_GOAL] = { "goal", N_ ("Go towards the present goal"), CODE_G },
  [CYT_HOTKEY_HOME] = { "home", N_ ("Go back to the start"), CODE_H },
  [CYT_HOTKEY_RETURN] = { "return", N_ ("Go back to the last place"), CODE_B },
  [CYT_HOTKEY_MAP] = { "map", N_ ("Map"), CODE_M },
  [CYT_HOTKEY_BAG] = { "bag", N_ ("Bag"), CODE_I },
};

static GdkKeymap *
get_keymap (void)
{
  return gdk_keymap_get_for_display (gdk_display_get_default ());
}

/* With no modifier and in the first layout, so that a key is the same from its press to its
 * release. */
static guint
get_keyval_at (guint code)
{
  return gdk_keymap_lookup_key (get_keymap (), &(GdkKeymapKey){ code });
}

/* Returns: the key that the user has given it, or 0 */
static guint
get_choice (CytHotkey self)
{
  g_autoptr (GVariant) choices = g_settings_get_value (cyt_settings_get (), SETTING);
  const char *name;
  guint keyval =
    g_variant_lookup (choices, hotkeys[self].id, "&s", &name) ? gdk_keyval_from_name (name) : 0;

  return keyval != GDK_KEY_VoidSymbol ? gdk_keyval_to_lower (keyval) : 0;
}

guint
cyt_hotkey_get_keyval (CytHotkey self)
{
  return get_choice (self) ?: hotkeys[self].keyval ?: get_keyval_at (hotkeys[self].code);
}

/* A choice comes before a default, which only an administrator's list can leave on the same key. */
static CytHotkey
find_owner (guint keyval)
{
  CytHotkey owner = CYT_HOTKEY_NONE;

  for (CytHotkey each = 0; each < CYT_N_HOTKEYS; each++)
    if (cyt_hotkey_get_keyval (each) == keyval
        && (owner == CYT_HOTKEY_NONE || get_choice (each) != 0))
      owner = each;
  return owner;
}

guint
cyt_hotkey_get_spare (CytHotkey self)
{
  return hotkeys[self].spare != 0 && find_owner (hotkeys[self].spare) == CYT_HOTKEY_NONE
           ? hotkeys[self].spare
           : 0;
}

CytHotkey
cyt_hotkey_find (const GdkEventKey *event)
{
  guint keyval = get_keyval_at (event->hardware_keycode);

  if (keyval == 0
      || (event->type == GDK_KEY_PRESS && event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK)))
    return CYT_HOTKEY_NONE;

  CytHotkey owner = find_owner (keyval);

  for (CytHotkey each = 0; each < CYT_N_HOTKEYS && owner == CYT_HOTKEY_NONE; each++)
    if (hotkeys[each].spare == keyval)
      owner = each;
  return owner;
}

const char *
cyt_hotkey_get_title (CytHotkey self)
{
  return _ (hotkeys[self].title);
}

char *
cyt_hotkey_get_label (CytHotkey self)
{
  guint keyval = cyt_hotkey_get_keyval (self);

  /* Translators: the key. */
  return keyval == GDK_KEY_Shift_L ? g_strdup (_ ("Shift")) : gtk_accelerator_get_label (keyval, 0);
}

gboolean
cyt_hotkey_set (CytHotkey self, const GdkEventKey *event)
{
  guint keyval = get_keyval_at (event->hardware_keycode);
  gboolean is_shift = keyval == GDK_KEY_Shift_L || keyval == GDK_KEY_Shift_R;

  if (keyval == 0 || (event->is_modifier && !is_shift) || keyval == GDK_KEY_Tab
      || cyt_key_is_enter (keyval) || keyval == GDK_KEY_Escape
      || (keyval >= GDK_KEY_F1 && keyval <= GDK_KEY_F12))
    return FALSE;

  CytHotkey owner = find_owner (keyval);
  GVariantBuilder choices = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{ss}"));

  for (CytHotkey each = 0; each < CYT_N_HOTKEYS; each++)
    {
      guint choice = each == self    ? keyval
                     : each == owner ? cyt_hotkey_get_keyval (self)
                                     : get_choice (each);

      if (choice != 0)
        g_variant_builder_add (&choices, "{ss}", hotkeys[each].id, gdk_keyval_name (choice));
    }
  return g_settings_set_value (cyt_settings_get (), SETTING, g_variant_builder_end (&choices));
}

void
cyt_hotkeys_follow (gpointer object, GCallback callback)
{
  g_signal_connect_object (cyt_settings_get (), "changed::" SETTING, callback, object,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_keymap (), "keys-changed", callback, object, G_CONNECT_SWAPPED);
  ((void (*) (gpointer)) callback) (object);
}
