/* A teacher's rules and announcements in the text client, and the student's hand. */

#include "config.h"

#include <glib/gi18n.h>

#include "tool/cyt-play.h"
#include "world/class/cyt-classroom.h"

static CytClassroom *
get_classroom (CytPlay *self)
{
  return cyt_session_get_classroom (self->session);
}

/* A pause is told of in the chat, and the silence that comes with it needs no second word. */
static void
on_rules_changed (CytPlay *self, CytClassroom *classroom)
{
  CytPlayRules told = self->rules;
  const char *silence = cyt_classroom_get_silence (classroom);

  self->rules =
    (CytPlayRules){ cyt_classroom_is_hand_up (classroom), cyt_classroom_is_following (classroom),
                    cyt_classroom_is_paused (classroom) ? told.is_silenced : silence != NULL };
  if (self->rules.is_hand_up != told.is_hand_up)
    cyt_play_print ("| %s", told.is_hand_up ? _ ("Your hand is down.") : _ ("Your hand is up."));
  if (self->rules.is_following != told.is_following)
    cyt_play_print ("| %s", told.is_following ? _ ("You can go on now.")
                                              : _ ("You are following your teacher’s view."));
  if (self->rules.is_silenced != told.is_silenced)
    cyt_play_print ("| %s", silence ?: _ ("You can chat now."));
}

/* The chat has its words, but any student's line looks the same. */
static void
on_announced (CytPlay *self, const char *teacher, const char *text)
{
  g_free (self->announcement);
  self->announcement = g_strdup (text);
  cyt_play_print (_ ("! That was your teacher, to the whole class. “class” shows it again."));
}

void
cyt_play_follow_class (CytPlay *self)
{
  g_signal_connect_swapped (get_classroom (self), "rules-changed", G_CALLBACK (on_rules_changed),
                            self);
  g_signal_connect_swapped (get_classroom (self), "announced", G_CALLBACK (on_announced), self);
}

gboolean
cyt_play_hand (CytPlay *self, const char *arguments, GError **error)
{
  if (!cyt_classroom_has_hand (get_classroom (self)))
    return cyt_play_refuse (error, _ ("only a student in a teacher’s class can raise a hand"));
  cyt_classroom_raise_hand (get_classroom (self), !cyt_classroom_is_hand_up (get_classroom (self)));
  return TRUE;
}

gboolean
cyt_play_class (CytPlay *self, const char *arguments, GError **error)
{
  cyt_play_print ("| %s",
                  cyt_classroom_get_silence (get_classroom (self)) ?: _ ("You can chat now."));
  if (self->rules.is_following)
    cyt_play_print ("| %s", _ ("You are following your teacher’s view."));
  if (self->rules.is_hand_up)
    cyt_play_print ("| %s", _ ("Your hand is up."));
  if (self->announcement != NULL)
    cyt_play_print (_ ("Announcement: %s"), self->announcement);
  return TRUE;
}
