#include "ui/world/cyt-keys.h"

#include "vrml/run/cyt-sensors.h"

/* Letters go by where they are on the keyboard, as X11 and Wayland both number them, so that
 * W, A, S and D make the same shape in any layout. */
enum
{
  CODE_Q = 24,
  CODE_W = 25,
  CODE_E = 26,
  CODE_A = 38,
  CODE_S = 39,
  CODE_D = 40
};

static const struct
{
  guint code, keyval;
  CytIntent intent;
} keys[] = {
  { .code = CODE_W, .intent.move.z = -1 },
  { .code = CODE_S, .intent.move.z = 1 },
  { .code = CODE_A, .intent.move.x = -1 },
  { .code = CODE_D, .intent.move.x = 1 },
  { .code = CODE_E, .intent.move.y = 1 },
  { .code = CODE_Q, .intent.move.y = -1 },
  { .keyval = GDK_KEY_Up, .intent.move.z = -1 },
  { .keyval = GDK_KEY_Down, .intent.move.z = 1 },
  { .keyval = GDK_KEY_Left, .intent.turn.x = 1 },
  { .keyval = GDK_KEY_Right, .intent.turn.x = -1 },
  { .keyval = GDK_KEY_Page_Up, .intent.turn.y = 1 },
  { .keyval = GDK_KEY_Page_Down, .intent.turn.y = -1 },
  { .keyval = GDK_KEY_Shift_L, .intent.is_fast = TRUE },
  { .keyval = GDK_KEY_Shift_R, .intent.is_fast = TRUE },
};

gboolean
cyt_keys_take_event (CytKeys *self, const GdkEventKey *event)
{
  gboolean is_press = event->type == GDK_KEY_PRESS;

  if (is_press && event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (keys[i].code != 0 ? keys[i].code == event->hardware_keycode
                          : keys[i].keyval == event->keyval)
      {
        *self = is_press ? *self | 1u << i : *self & ~(1u << i);
        return TRUE;
      }
  return FALSE;
}

CytIntent
cyt_keys_get_intent (CytKeys self)
{
  CytIntent sum = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (self & 1u << i)
      {
        sum.move = cyt_vec3_add (sum.move, keys[i].intent.move);
        sum.turn.x += keys[i].intent.turn.x;
        sum.turn.y += keys[i].intent.turn.y;
        sum.is_fast |= keys[i].intent.is_fast;
      }
  return sum;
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
