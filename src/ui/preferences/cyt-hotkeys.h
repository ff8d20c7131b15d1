/* The keys that work in the view, which the user may change.
 *
 * A letter that has not been changed goes by its place on the keyboard, so that W, A, S and D make
 * the same shape in any layout, and are called Z, Q, S and D on a French one. */

#pragma once

#include <gdk/gdk.h>

G_BEGIN_DECLS

typedef enum
{
  CYT_HOTKEY_FORWARD,
  CYT_HOTKEY_BACK,
  CYT_HOTKEY_LEFT,
  CYT_HOTKEY_RIGHT,
  CYT_HOTKEY_RISE,
  CYT_HOTKEY_SINK,
  CYT_HOTKEY_TURN_LEFT,
  CYT_HOTKEY_TURN_RIGHT,
  CYT_HOTKEY_LOOK_UP,
  CYT_HOTKEY_LOOK_DOWN,
  CYT_HOTKEY_HURRY,
  /* Those above are held, and those below are pressed. */
  CYT_HOTKEY_FLY,
  CYT_HOTKEY_VIEWPOINT,
  CYT_HOTKEY_GOAL,
  CYT_HOTKEY_HOME,
  CYT_HOTKEY_RETURN,
  CYT_HOTKEY_MAP,
  CYT_HOTKEY_BAG,
  CYT_N_HOTKEYS,
  CYT_HOTKEY_NONE = CYT_N_HOTKEYS
} CytHotkey;

/* A press with Ctrl or Alt is none of them. */
CytHotkey cyt_hotkey_find (const GdkEventKey *event);

const char *cyt_hotkey_get_title (CytHotkey self);
guint cyt_hotkey_get_keyval (CytHotkey self);
/* Returns: a second key that does the same, or 0 */
guint cyt_hotkey_get_spare (CytHotkey self);
/* Returns: what is written on its key */
char *cyt_hotkey_get_label (CytHotkey self);

/* Whatever had that key gets this one's in exchange.
 * Returns: FALSE for a key that the window needs for itself */
gboolean cyt_hotkey_set (CytHotkey self, const GdkEventKey *event);

/* Calls @callback with @object now, and whenever the hotkeys or the keyboard's layout change. */
void cyt_hotkeys_follow (gpointer object, GCallback callback);

G_END_DECLS
