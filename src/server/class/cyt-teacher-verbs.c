/* The verb "teach", whose first argument says what a teacher wants done, and a student's "hand". */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "records/cyt-gradebook.h"
#include "server/class/cyt-board.h"
#include "server/class/cyt-roll.h"
#include "server/objects/cyt-timers.h"

#define MAX_TITLE_CHARACTERS 80
#define MAX_TEXT_CHARACTERS 2000
#define MAX_EXTRA_MINUTES (7 * 24 * 60)

typedef struct
{
  CytClass *class;
  CytPlayer *teacher;
  const char *name;
  CytPlayer *student;      /* for an order that is about one */
  const CytLesson *lesson; /* nullable: the one that is set */
  CytValue *value;         /* nullable: the last argument */
} Order;

static gint64
get_seconds (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

static gboolean
is_on (const Order *order)
{
  return cyt_value_get_int (order->value) != 0;
}

static const char *
get_text (const CytValue *value, int most, GError **error)
{
  const char *text = cyt_value_get_string (value);

  if (text != NULL && g_utf8_strlen (text, -1) <= most)
    return text;
  cyt_refuse (error, _ ("That needs a text of at most %d characters."), most);
  return NULL;
}

/* The whole class */

static gboolean
set_title (const Order *order, GError **error)
{
  const char *title = get_text (order->value, MAX_TITLE_CHARACTERS, error);

  if (title != NULL)
    cyt_class_set_text (order->class, order->class->record, "name", title);
  return title != NULL;
}

static gboolean
set_switch (const Order *order, GError **error)
{
  cyt_class_set_number (order->class, order->class->record, order->name, is_on (order));
  cyt_class_tell_everyone (order->class);
  return TRUE;
}

static void
give_time (CytClass *class, CytPlayer *student, gint64 until)
{
  g_autoptr (CytValue) nothing = cyt_value_pack ("");

  cyt_class_set_number (class, student->body, "extra_until", until);
  if (until > 0)
    cyt_timers_set (class->realm->timers, student->body, "end_extra_time", student,
                    until - get_seconds (), nothing);
  else
    cyt_timers_cancel (class->realm->timers, student->body, "end_extra_time", student);
  cyt_class_settle_work (class, student);
}

static CytValue *
end_extra_time (const CytCall *call, GError **error)
{
  give_time (call->realm->class, call->object->player, 0);
  return cyt_value_new_int (0);
}

static void
go_to_stage (CytClass *class, const char *stage)
{
  g_autoptr (GPtrArray) students = cyt_roll_list (class);
  gboolean is_closing = g_str_equal (stage, CYT_STAGE_CLOSED);

  cyt_class_set_text (class, class->record, "stage", stage);
  cyt_class_set_number (class, class->record, "paused", FALSE);
  for (guint i = 0; i < students->len; i++)
    {
      CytPlayer *student = students->pdata[i];

      cyt_class_set_number (class, student->body, "hand", 0);
      if (!is_closing)
        cyt_class_set_number (class, student->body, "has_come", student->outlet != NULL);
      give_time (class, student,
                 is_closing ? MAX (cyt_class_get_number (student->body, "extra_until"), 0) : 0);
    }
  cyt_class_tell_everyone (class);
}

static gboolean
start (const Order *order, GError **error)
{
  go_to_stage (order->class, CYT_STAGE_RUNNING);
  return TRUE;
}

static gboolean
close_class (const Order *order, GError **error)
{
  go_to_stage (order->class, CYT_STAGE_CLOSED);
  return TRUE;
}

static gboolean
assign (const Order *order, GError **error)
{
  g_autoptr (GPtrArray) students = cyt_roll_list (order->class);

  const CytLesson *lesson =
    cyt_teaching_find_lesson (order->class->realm, cyt_value_get_string (order->value));

  if (lesson == NULL)
    return cyt_refuse (error, _ ("This world has no such lesson."));
  if (lesson == order->lesson)
    return TRUE;

  cyt_teaching_assign (order->class->realm, lesson);

  /* Extra time was for the lesson before, whose work it must not leave open. */
  for (guint i = 0; i < students->len; i++)
    {
      if (order->lesson != NULL && cyt_class_is_at_stage (order->class, CYT_STAGE_CLOSED))
        cyt_teaching_set_closed (students->pdata[i], order->lesson, TRUE);
      give_time (order->class, students->pdata[i], 0);
    }
  return TRUE;
}

static gboolean
enrol (const Order *order, GError **error)
{
  g_autoptr (GPtrArray) students =
    cyt_roll_enrol (order->class, order->value, error) ? cyt_roll_list (order->class) : NULL;

  for (guint i = 0; students != NULL && i < students->len; i++)
    cyt_class_settle_work (order->class, students->pdata[i]);
  return students != NULL;
}

static gboolean
gather (const Order *order, GError **error)
{
  cyt_class_gather (order->class, order->teacher, FALSE);
  return TRUE;
}

static gboolean
lead (const Order *order, GError **error)
{
  cyt_class_set_leader (order->class, is_on (order) ? order->teacher : NULL);
  return TRUE;
}

static gboolean
announce (const Order *order, GError **error)
{
  g_autoptr (GList) players = g_hash_table_get_values (order->class->realm->accounts);
  const char *text = get_text (order->value, MAX_TEXT_CHARACTERS, error);

  for (const GList *link = players; link != NULL && text != NULL; link = link->next)
    cyt_player_tell (link->data, "Announce", "ss", cyt_object_get_name (order->teacher->body),
                     text);
  return text != NULL;
}

/* One student */

static void
send_away (const Order *order, const char *reason)
{
  if (order->student->outlet != NULL)
    order->student->outlet->dismiss (order->student->outlet, reason);
}

static gboolean
set_student_switch (const Order *order, GError **error)
{
  cyt_class_set_number (order->class, order->student->body, order->name, is_on (order));
  cyt_class_tell_rules (order->class, order->student);

  CYT_IN_LANGUAGE (order->student->language);
  if (cyt_class_get_number (order->student->body, "removed"))
    send_away (order, cyt_class_forbids (order->class, order->student, CYT_DOING_ENTER));
  return TRUE;
}

/* Whoever is in with the old one may be the reason for the new. */
static gboolean
renew_pin (const Order *order, GError **error)
{
  cyt_roll_renew_pin (order->student);
  send_away (order, N_ ("Your teacher has given you a new PIN. Sign in with that."));
  return TRUE;
}

static gboolean
delete_student (const Order *order, GError **error)
{
  send_away (order, N_ ("Your teacher has taken you off this class’s list."));
  cyt_player_delete (order->student);
  return TRUE;
}

static gboolean
extend (const Order *order, GError **error)
{
  gint64 minutes = cyt_value_get_int (order->value);

  if (minutes < 0 || minutes > MAX_EXTRA_MINUTES)
    return cyt_refuse (error, _ ("Extra time can be at most a week."));
  give_time (order->class, order->student, minutes > 0 ? get_seconds () + minutes * 60 : 0);
  return TRUE;
}

static gboolean
lighten (const Order *order, GError **error)
{
  return cyt_teaching_drop_case (order->student, order->lesson)
         || cyt_refuse (error, _ ("There is no item left that can be dropped."));
}

static gboolean
retake (const Order *order, GError **error)
{
  gint64 until = cyt_class_get_number (order->student->body, "extra_until");

  if (until == 0 && cyt_class_is_at_stage (order->class, CYT_STAGE_CLOSED))
    until = CYT_UNTIL_CLOSED;
  cyt_teaching_retake (order->student, order->lesson);
  cyt_roll_set_marks (order->student, order->lesson, NULL);
  give_time (order->class, order->student, until);
  return TRUE;
}

/* -1 stands for a mark that is not given. */
static gboolean
is_mark (const CytValue *value, double out_of)
{
  return cyt_value_is_number (value)
         && (cyt_value_get_float (value) == -1
             || (cyt_value_get_float (value) >= 0 && cyt_value_get_float (value) <= out_of));
}

/* Takes @value. */
static void
set_mark (const Order *order, const char *name, CytValue *value)
{
  g_autoptr (CytValue) marks =
    cyt_value_with (cyt_roll_get_marks (order->student, order->lesson), name, value);

  cyt_roll_set_marks (order->student, order->lesson, marks);
  cyt_value_unref (value);
}

static gboolean
refuse_mark (GError **error)
{
  return cyt_refuse (error, _ ("A mark must be from 0 to what that part is out of."));
}

/* {criterion, points} */
static gboolean
grade (const Order *order, GError **error)
{
  const CytValue *before =
    cyt_value_lookup (cyt_roll_get_marks (order->student, order->lesson), "rubric");
  CytValue *rubric[CYT_N_CRITERIA];
  gint64 criterion, points;

  if (!cyt_value_unpack (order->value, "xx", &criterion, &points) || criterion < 0
      || criterion >= CYT_N_CRITERIA
      || !is_mark (cyt_value_get_item (order->value, 1), cyt_rubric[criterion].out_of))
    return refuse_mark (error);

  for (guint i = 0; i < CYT_N_CRITERIA; i++)
    rubric[i] =
      cyt_value_new_int (i == criterion   ? points
                         : before != NULL ? cyt_value_get_int (cyt_value_get_item (before, i))
                                          : -1);
  set_mark (order, "rubric", cyt_value_new_list (rubric, CYT_N_CRITERIA));
  return TRUE;
}

/* {{points, ...}, note} */
static gboolean
override (const Order *order, GError **error)
{
  g_autoptr (CytValue) lesson = cyt_teaching_describe_lesson (order->lesson);
  CytValue *points = cyt_value_get_item (order->value, 0);
  const char *note = get_text (cyt_value_get_item (order->value, 1), MAX_TEXT_CHARACTERS, error);

  if (note == NULL)
    return FALSE;
  if (cyt_value_get_length (points) != cyt_value_get_length (cyt_value_lookup (lesson, "items")))
    return refuse_mark (error);

  for (guint i = 0; i < cyt_value_get_length (points); i++)
    if (!is_mark (cyt_value_get_item (points, i), cyt_marks_get_item_out_of (lesson, i)))
      return refuse_mark (error);
    else if (cyt_value_get_float (cyt_value_get_item (points, i)) >= 0
             && note[strspn (note, " \t\n")] == '\0')
      return cyt_refuse (error, _ ("Write a note that says why a score was changed."));

  set_mark (order, "overrides", cyt_value_ref (points));
  set_mark (order, "note", cyt_value_new_string (note));
  return TRUE;
}

/* The verbs */

typedef enum
{
  ABOUT_CLASS,
  ABOUT_STUDENT,
  ABOUT_WORK
} Subject;

static gboolean
carry_out (Order *order, const CytValue *arguments, GError **error)
{
  static const struct
  {
    const char *name;
    Subject subject;
    gboolean (*run) (const Order *order, GError **error);
  } orders[] = {
    { "title", ABOUT_CLASS, set_title },
    { "lesson", ABOUT_CLASS, assign },
    { "enrol", ABOUT_CLASS, enrol },
    { "start", ABOUT_CLASS, start },
    { "close", ABOUT_CLASS, close_class },
    { "paused", ABOUT_CLASS, set_switch },
    { "chat", ABOUT_CLASS, set_switch },
    { "sharing", ABOUT_CLASS, set_switch },
    { "gather", ABOUT_CLASS, gather },
    { "leading", ABOUT_CLASS, lead },
    { "announce", ABOUT_CLASS, announce },
    { "muted", ABOUT_STUDENT, set_student_switch },
    { "removed", ABOUT_STUDENT, set_student_switch },
    { "hand", ABOUT_STUDENT, set_student_switch },
    { "pin", ABOUT_STUDENT, renew_pin },
    { "delete", ABOUT_STUDENT, delete_student },
    { "extend", ABOUT_WORK, extend },
    { "lighten", ABOUT_WORK, lighten },
    { "retake", ABOUT_WORK, retake },
    { "grade", ABOUT_WORK, grade },
    { "override", ABOUT_WORK, override },
  };
  CytPlayer *student = cyt_realm_lookup_player (
    order->class->realm, cyt_value_get_object (cyt_value_get_item (arguments, 1)));

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    {
      if (g_strcmp0 (order->name, orders[i].name) != 0)
        continue;

      order->student = student;
      order->value = cyt_value_get_item (arguments, orders[i].subject == ABOUT_CLASS ? 1 : 2);
      if (orders[i].subject != ABOUT_CLASS && !cyt_player_is_student (order->student))
        return cyt_refuse (error, _ ("That is not a student of this class."));
      if (orders[i].subject == ABOUT_WORK && order->lesson == NULL)
        return cyt_refuse (error, _ ("Choose a lesson first."));
      return orders[i].run (order, error);
    }
  return cyt_refuse (error, _ ("This server does not know how to do that."));
}

static CytValue *
teach (const CytCall *call, GError **error)
{
  Order order = { call->realm->class, call->player,
                  cyt_value_get_string (cyt_value_get_item (call->arguments, 0)),
                  .lesson = cyt_class_get_lesson (call->realm->class) };

  if (!call->player->is_wizard)
    cyt_refuse (error, _ ("Only a teacher can do that."));
  else if (carry_out (&order, call->arguments, error))
    {
      cyt_board_refresh (order.class->board);
      return cyt_value_new_int (0);
    }
  return NULL;
}

/* It keeps the time at which it went up, so that the teacher can take hands in turn. */
static CytValue *
raise_hand (const CytCall *call, GError **error)
{
  CytObject *body = call->player->body;
  gboolean is_up = cyt_value_get_int (cyt_value_get_item (call->arguments, 0)) != 0;

  cyt_class_set_number (call->realm->class, body, "hand",
                        is_up ? cyt_class_get_number (body, "hand") ?: get_seconds () : 0);
  cyt_class_tell_rules (call->realm->class, call->player);
  return cyt_value_new_int (0);
}

void
cyt_class_define_verbs (CytObject *player_class)
{
  cyt_object_define_verb (player_class, "teach", (CytVerb){ teach, .is_published = TRUE });
  cyt_object_define_verb (
    player_class, "hand",
    (CytVerb){ raise_hand, .is_published = TRUE, .works_while_paused = TRUE });
  cyt_object_define_verb (player_class, "end_extra_time", (CytVerb){ end_extra_time });
}
