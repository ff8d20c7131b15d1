#include "ui/world/cyt-keys.h"

#include "ui/preferences/cyt-hotkeys.h"
#include "vrml/run/cyt-sensors.h"

gboolean
cyt_keys_take_event (CytKeys *self, const GdkEventKey *event)
{
  CytHotkey hotkey = cyt_hotkey_find (event);

  if (hotkey > CYT_HOTKEY_HURRY)
    return FALSE;
  *self = event->type == GDK_KEY_PRESS ? *self | 1u << hotkey : *self & ~(1u << hotkey);
  return TRUE;
}

static float
weigh (CytKeys self, CytHotkey more, CytHotkey less)
{
  return (float) (self >> more & 1) - (float) (self >> less & 1);
}

CytIntent
cyt_keys_get_intent (CytKeys self)
{
  return (CytIntent){
    .move = { weigh (self, CYT_HOTKEY_RIGHT, CYT_HOTKEY_LEFT),
              weigh (self, CYT_HOTKEY_RISE, CYT_HOTKEY_SINK),
              weigh (self, CYT_HOTKEY_BACK, CYT_HOTKEY_FORWARD) },
    .turn = { weigh (self, CYT_HOTKEY_TURN_LEFT, CYT_HOTKEY_TURN_RIGHT),
              weigh (self, CYT_HOTKEY_LOOK_UP, CYT_HOTKEY_LOOK_DOWN) },
    .is_fast = self >> CYT_HOTKEY_HURRY & 1,
  };
}

static CytActionKey
find_action (guint keyval)
{
  static const struct
  {
    guint keyval;
    CytActionKey action;
  } actions[] = {
    { GDK_KEY_Home, CYT_KEY_HOME },
    { GDK_KEY_End, CYT_KEY_END },
    { GDK_KEY_Page_Up, CYT_KEY_PAGE_UP },
    { GDK_KEY_Page_Down, CYT_KEY_PAGE_DOWN },
    { GDK_KEY_Up, CYT_KEY_UP },
    { GDK_KEY_Down, CYT_KEY_DOWN },
    { GDK_KEY_Left, CYT_KEY_LEFT },
    { GDK_KEY_Right, CYT_KEY_RIGHT },
    { GDK_KEY_Shift_L, CYT_KEY_SHIFT },
    { GDK_KEY_Shift_R, CYT_KEY_SHIFT },
    { GDK_KEY_Control_L, CYT_KEY_CONTROL },
    { GDK_KEY_Control_R, CYT_KEY_CONTROL },
    { GDK_KEY_Alt_L, CYT_KEY_ALT },
    { GDK_KEY_Alt_R, CYT_KEY_ALT },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (actions[i].keyval == keyval)
      return actions[i].action;
  return keyval >= GDK_KEY_F1 && keyval <= GDK_KEY_F12 ? keyval - GDK_KEY_F1 + 1 : CYT_KEY_NONE;
}

void
cyt_keys_report (const GdkEventKey *event, CytScene *scene)
{
  cyt_scene_report_key (scene, gdk_keyval_to_unicode (event->keyval), find_action (event->keyval),
                        event->type == GDK_KEY_PRESS);
}
