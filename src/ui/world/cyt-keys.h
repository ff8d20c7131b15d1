/* The keyboard: the movement keys that are held down, and what a world's KeySensors hear. */

#pragma once

#include <gdk/gdk.h>

#include "world/space/cyt-navigator.h"

G_BEGIN_DECLS

/* A bit for each CytHotkey. None is held when it is zero. */
typedef guint CytKeys;

/* Returns: whether @event was for a movement key */
gboolean cyt_keys_take_event (CytKeys *self, const GdkEventKey *event);
CytIntent cyt_keys_get_intent (CytKeys self);

void cyt_keys_report (const GdkEventKey *event, CytScene *scene);

G_END_DECLS
