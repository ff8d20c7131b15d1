#include "config.h"

#include "server/class/cyt-class.h"

#include <glib/gi18n.h>
#include <math.h>

#include "server/class/cyt-board.h"
#include "server/class/cyt-roll.h"
#include "server/lessons/cyt-course.h"
#include "server/lessons/cyt-teaching.h"
#include "server/objects/cyt-places.h"

#define HOST_ACCOUNT "Teacher"

/* A gathered class stands in a sunflower's spiral. */
#define GATHERING_SPACE 0.7
#define FOLLOW_INTERVAL_MS 250

/* Settings */

gint64
cyt_class_get_number (const CytObject *object, const char *name)
{
  return cyt_value_get_int (cyt_object_get (object, name, NULL));
}

static void
set (CytClass *self, CytObject *object, const char *name, CytValue *taken)
{
  g_autoptr (CytValue) value = taken;

  if (!cyt_value_equal (value, cyt_object_get (object, name, NULL)))
    cyt_realm_set (self->realm, object, name, value, NULL, NULL);
}

void
cyt_class_set_number (CytClass *self, CytObject *object, const char *name, gint64 number)
{
  set (self, object, name, cyt_value_new_int (number));
}

void
cyt_class_set_text (CytClass *self, CytObject *object, const char *name, const char *text)
{
  set (self, object, name, cyt_value_new_string (text));
}

gboolean
cyt_class_is_at_stage (const CytClass *self, const char *stage)
{
  return g_str_equal (cyt_object_get_string (self->record, "stage"), stage);
}

const CytLesson *
cyt_class_get_lesson (const CytClass *self)
{
  return self->realm->course != NULL ? cyt_course_get_assigned (self->realm->course) : NULL;
}

CytPlayer *
cyt_class_host (CytClass *self)
{
  CytPlayer *teacher = cyt_player_find (self->realm, HOST_ACCOUNT);

  if (teacher != NULL)
    return teacher;

  teacher = cyt_player_new_account (self->realm, HOST_ACCOUNT, CYT_NO_PASSWORD);
  teacher->is_wizard = TRUE;
  cyt_player_set_password (teacher, CYT_NO_PASSWORD);
  cyt_class_set_text (self, teacher->body, "name", _ ("Teacher"));
  cyt_class_set_number (self, self->record, "chat", FALSE);
  cyt_class_set_number (self, self->record, "sharing", FALSE);
  cyt_class_set_text (self, self->record, "stage", CYT_STAGE_PREPARING);
  return teacher;
}

/* Rules */

const char *
cyt_class_forbids (const CytClass *self, const CytPlayer *player, CytDoing doing)
{
  if (player != NULL && player->is_wizard)
    return NULL;

  if (doing == CYT_DOING_ENTER)
    return player != NULL && cyt_class_get_number (player->body, "removed")
             ? _ ("Your teacher has taken you out of this class for now.")
           : cyt_class_is_at_stage (self, CYT_STAGE_PREPARING)
             ? _ ("The class has not started yet. Wait for your teacher, and try again.")
             : NULL;
  if (cyt_class_get_number (self->record, "paused"))
    return _ ("Your teacher has paused the class.");
  if (doing != CYT_DOING_SPEAK)
    return self->leader != NULL ? _ ("You are following your teacher’s view.") : NULL;
  if (!cyt_class_get_number (self->record, "chat"))
    return _ ("Your teacher has turned the chat off.");
  return cyt_class_get_number (player->body, "muted") ? _ ("Your teacher has muted you.") : NULL;
}

static gboolean
is_teacher (gpointer name, gpointer player, gpointer unused)
{
  return ((CytPlayer *) player)->is_wizard;
}

void
cyt_class_tell_rules (const CytClass *self, CytPlayer *player)
{
  if (player->outlet == NULL || g_hash_table_find (self->realm->accounts, is_teacher, NULL) == NULL)
    return;

  CYT_IN_LANGUAGE (player->language);
  gboolean is_student = !player->is_wizard;

  cyt_player_tell (
    player, "Rules", "{{si}{si}{so}{ss}{si}}", "teacher", !is_student, "paused",
    is_student && cyt_class_get_number (self->record, "paused"), "following",
    self->leader != NULL && (is_student || self->leader == player) ? self->leader->body->id
                                                                   : CYT_NOTHING,
    "silence", cyt_class_forbids (self, player, CYT_DOING_SPEAK) ?: "", "hand",
    player->is_guest || !is_student ? -1 : cyt_class_get_number (player->body, "hand") != 0);
}

void
cyt_class_tell_everyone (const CytClass *self)
{
  g_autoptr (GList) players = g_hash_table_get_values (self->realm->accounts);

  for (const GList *link = players; link != NULL; link = link->next)
    cyt_class_tell_rules (self, link->data);
}

/* Coming and going */

static GPtrArray *
list_present (const CytClass *self)
{
  g_autoptr (GList) players = g_hash_table_get_values (self->realm->accounts);
  GPtrArray *present = g_ptr_array_new ();

  for (const GList *link = players; link != NULL; link = link->next)
    if (((CytPlayer *) link->data)->outlet != NULL && !((CytPlayer *) link->data)->is_wizard)
      g_ptr_array_add (present, link->data);
  return present;
}

static void
bring (CytPlayer *student, const CytPlayer *teacher, guint place)
{
  CytObject *room = teacher->body->location;
  double position[3], radius = GATHERING_SPACE * sqrt (place + 2);

  cyt_value_get_floats (cyt_object_get (teacher->body, "position", NULL), position, 3);
  position[0] += radius * cos (place * CYT_GOLDEN_ANGLE);
  position[2] += radius * sin (place * CYT_GOLDEN_ANGLE);
  cyt_places_confine (room, position);

  g_autoptr (CytValue) pose = cyt_value_pack ("Vv", cyt_value_new_floats (position, 3),
                                              cyt_object_get (teacher->body, "orientation", NULL));

  /* The start has places to stand that are known to be clear of walls. */
  if (room == teacher->realm->start || room->owner != NULL)
    cyt_player_go_to_start (student);
  else
    cyt_player_go (student, room, pose);
}

void
cyt_class_gather (CytClass *self, const CytPlayer *teacher, gboolean only_strays)
{
  g_autoptr (GPtrArray) present = list_present (self);
  const CytObject *room = teacher->body->location;

  for (guint i = 0; i < present->len; i++)
    if (!only_strays
        || (((CytPlayer *) present->pdata[i])->body->location != room && room->owner == NULL))
      bring (present->pdata[i], teacher, i);
}

static gboolean
bring_followers (gpointer user_data)
{
  CytClass *self = user_data;

  cyt_class_gather (self, self->leader, TRUE);
  return G_SOURCE_CONTINUE;
}

void
cyt_class_set_leader (CytClass *self, CytPlayer *leader)
{
  g_autoptr (GPtrArray) present = list_present (self);

  self->leader = leader;
  g_clear_handle_id (&self->follow_source, g_source_remove);
  if (leader != NULL)
    self->follow_source = g_timeout_add (FOLLOW_INTERVAL_MS, bring_followers, self);
  cyt_class_tell_everyone (self);

  /* Their cameras go back to where they are standing. */
  for (guint i = 0; leader == NULL && i < present->len; i++)
    {
      g_autoptr (GString) pose = cyt_player_write_pose (((CytPlayer *) present->pdata[i])->body);

      cyt_player_tell_written (present->pdata[i], "Pose", pose);
    }
}

void
cyt_class_settle_work (CytClass *self, CytPlayer *student)
{
  const CytLesson *lesson = cyt_class_get_lesson (self);

  if (lesson != NULL)
    cyt_teaching_set_closed (student, lesson,
                             cyt_class_is_at_stage (self, CYT_STAGE_CLOSED)
                               && cyt_class_get_number (student->body, "extra_until") == 0);
}

void
cyt_class_note_arrival (CytClass *self, CytPlayer *player)
{
  /* Their account may have been made since it closed. */
  if (cyt_player_is_student (player) && cyt_class_is_at_stage (self, CYT_STAGE_CLOSED))
    cyt_class_settle_work (self, player);
  cyt_class_set_number (self, player->body, "has_come", TRUE);
}

void
cyt_class_note_departure (CytClass *self, CytPlayer *player)
{
  cyt_board_unsubscribe (self->board, player);
  if (self->leader == player)
    cyt_class_set_leader (self, NULL);
}

CytClass *
cyt_class_new (CytRealm *realm)
{
  static const char *const student_numbers[] = { "muted", "removed", "hand", "has_come",
                                                 "extra_until" };
  CytObject *player = g_hash_table_lookup (realm->classes, "Player");
  CytObject *record =
    cyt_realm_create (realm, "class", "class", g_hash_table_lookup (realm->classes, "Thing"));
  CytClass *self = g_new (CytClass, 1);

  *self = (CytClass){ realm, record, .board = cyt_board_new (self) };
  cyt_object_define_sealed (record, "stage", NULL, cyt_value_new_string (CYT_STAGE_RUNNING));

  cyt_object_define_sealed (record, "paused", NULL, cyt_value_new_int (FALSE));
  cyt_object_define_sealed (record, "chat", NULL, cyt_value_new_int (TRUE));
  /* A world with lessons is a class, wherever its server runs. */
  cyt_object_define_sealed (record, "sharing", NULL, cyt_value_new_int (realm->course == NULL));

  for (guint i = 0; i < G_N_ELEMENTS (student_numbers); i++)
    cyt_object_define_sealed (player, student_numbers[i], NULL, cyt_value_new_int (0));
  cyt_object_define_sealed (player, "pin", NULL, cyt_value_new_string (""));
  cyt_object_define_sealed (player, "id_heading", NULL, cyt_value_new_string (""));
  cyt_object_define_sealed (player, "marks", NULL, cyt_value_pack (""));
  cyt_class_define_verbs (player);
  return self;
}

void
cyt_class_free (CytClass *self)
{
  g_clear_handle_id (&self->follow_source, g_source_remove);
  cyt_board_free (self->board);
  g_free (self);
}
