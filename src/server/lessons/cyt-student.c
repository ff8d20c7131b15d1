#include "config.h"

#include "server/lessons/cyt-student.h"

#include <glib/gi18n.h>

#include "server/lessons/cyt-records.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/players/cyt-progress.h"

#define CONTROL_SHADE 0.92

/* Markers and displays */

/* Takes @value. It is this student's alone, and is not stored. */
static void
show_value (CytStudent *self, CytObject *object, const char *name, CytValue *value)
{
  if (!cyt_value_equal (value, cyt_object_get (object, name, self->player)))
    {
      cyt_realm_assign (object, name, object->owner == NULL ? self->player : NULL, value);
      cyt_interest_tell_change (
        self->player->realm,
        &(CytChange){ object, name, value, self->player, .only = self->player });
    }
  cyt_value_unref (value);
}

static CytValue *
choose_pose (const CytStudent *self, const CytItem *item)
{
  const CytValue *sites = cyt_course_get_sites (self->course, item->setting,
                                                cyt_task_get_candidate (item->task, item->subject));
  g_autoptr (GRand) random =
    cyt_attempt_get_random (item->attempt, CYT_RANDOM_SITE, item->index, 0);

  return cyt_pose_from_fields (
    sites != NULL
      ? cyt_value_get_item (sites, g_rand_int_range (random, 0, cyt_value_get_length (sites)))
      : cyt_value_get_item (cyt_course_get_place (self->course, item->setting->place)->spots,
                            item->number + (item->is_extra && item->control != NULL)),
    NULL);
}

static CytValue *
choose_colour (const CytStudent *self, const CytItem *item)
{
  const CytValue *colours = self->course->plan->colours;
  g_autoptr (GRand) random = cyt_attempt_get_random (item->attempt, CYT_RANDOM_LOOKS, 0, 0);
  g_autoptr (GArray) order = cyt_shuffle (cyt_value_get_length (colours), random);

  if (cyt_item_is_control (item))
    return cyt_value_pack ("fff", CONTROL_SHADE, CONTROL_SHADE, CONTROL_SHADE);
  return cyt_value_ref (
    cyt_value_get_item (colours, g_array_index (order, guint, item->number % order->len)));
}

static CytValue *
describe_marker (const CytItem *item)
{
  g_autofree char *proved =
    item->verdict == CYT_VERDICT_RIGHT
      ? g_strdup_printf (item->is_done ? _ ("Done: %s") : _ ("To be repaired: %s"),
                         T_ (cyt_task_get_candidate (item->task, item->claim)->name))
      : NULL;

  return cyt_value_new_string (proved
                                 ?: cyt_item_is_control (item) ? _ ("For comparing")
                                                               : _ ("Not proved yet"));
}

static CytValue *
choose_letter (const CytItem *item)
{
  g_autofree char *letter = cyt_item_is_control (item)
                              ? g_utf8_substring (T_ (item->task->control_name), 0, 1)
                              : g_strdup_printf ("%c", 'A' + item->number);

  return cyt_value_new_string (letter);
}

static CytObject *
make_marker (CytStudent *self, const CytItem *item)
{
  CytRealm *realm = self->player->realm;
  CytObject *parent = cyt_course_get_object (
    self->course, cyt_course_get_place (self->course, item->setting->place)->marker);
  g_autofree char *tag = cyt_item_get_entry_id (item, -1);

  g_autofree char *key =
    g_strdup_printf ("%" G_GINT64_FORMAT "@lesson/%s", self->player->body->id, tag);
  g_autoptr (CytValue) pose = choose_pose (self, item);
  CytObject *marker =
    cyt_realm_create (realm, self->player->is_guest ? NULL : key, parent->key, parent);

  marker->owner = self->player;

  cyt_object_define (marker, "letter", NULL, choose_letter (item));
  cyt_object_define (marker, "colour", NULL, choose_colour (self, item));
  cyt_realm_assign (marker, "position", NULL, cyt_value_get_item (pose, 0));
  cyt_realm_assign (marker, "orientation", NULL, cyt_value_get_item (pose, 1));

  cyt_realm_place (realm, marker, cyt_course_get_object (self->course, item->setting->place));
  return marker;
}

static void
update_markers (CytStudent *self)
{
  g_ptr_array_set_size (self->markers, self->attempt->items->len);
  for (guint i = 0; i < self->markers->len; i++)
    {
      const CytItem *item = self->attempt->items->pdata[i];

      if (item->setting == NULL || !cyt_item_is_set (item))
        continue;

      g_autofree char *name = cyt_item_get_name (item);
      if (self->markers->pdata[i] == NULL)
        self->markers->pdata[i] = make_marker (self, item);
      show_value (self, self->markers->pdata[i], "name", cyt_value_new_string (name));
      show_value (self, self->markers->pdata[i], "letter", choose_letter (item));
      show_value (self, self->markers->pdata[i], "description", describe_marker (item));
      show_value (self, self->markers->pdata[i], "proved", cyt_value_new_int (item->is_done));
    }
}

void
cyt_student_withdraw (CytStudent *self)
{
  for (guint i = 0; i < self->markers->len; i++)
    if (self->markers->pdata[i] != NULL)
      cyt_realm_destroy (self->player->realm, self->markers->pdata[i]);
  g_ptr_array_set_size (self->markers, 0);
}

void
cyt_student_display (CytStudent *self, const CytItem *item)
{
  const CytObject *room = self->player->body->location;
  const CytCoursePlace *place =
    cyt_course_get_place (self->course, room != NULL ? room->key : NULL);
  CytObject *display = place != NULL ? cyt_course_get_object (self->course, place->display) : NULL;

  if (display == NULL)
    return;

  const CytValue *inputs = cyt_object_get (display, "vrml_inputs", NULL);
  const char *name;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (inputs, i), "s", &name); i++)
    {
      CytValue *usual = cyt_object_get (display, name, NULL);

      if (usual != NULL)
        show_value (self, display, name,
                    item != NULL ? cyt_item_get_display (item, name, usual)
                                 : cyt_value_ref (usual));
    }
}

/* Panels */

/* @number is that of the item that it leads to. */
static void
tell_goal (CytStudent *self,
           int number,
           const char *text,
           gboolean is_done,
           guint points,
           guint out_of,
           gboolean is_present)
{
  char *id = g_strdup_printf ("%s/%d", self->attempt->lesson->id, number + 1);
  CytValue *goal =
    cyt_value_pack ("sssii{{si}{s{os{i}}}}", id, text, is_done ? "done" : "open", points, out_of,
                    "present", is_present, "guide", self->player->body->id, "guide", number);

  if (!cyt_value_equal (goal, g_hash_table_lookup (self->told_goals, id)))
    cyt_player_tell (self->player, "Goal", "sssiiv", id, text, is_done ? "done" : "open", points,
                     out_of, cyt_value_get_item (goal, 5));
  g_hash_table_insert (self->told_goals, id, goal);
}

static void
tell_goals (CytStudent *self)
{
  const CytAttempt *attempt = self->attempt;
  const CytItem *next = cyt_attempt_get_next (attempt);

  for (guint i = 0; i < attempt->items->len; i++)
    {
      const CytItem *item = attempt->items->pdata[i];
      g_autofree char *text = cyt_item_get_goal (item);

      if (!cyt_item_is_control (item) && cyt_item_is_set (item))
        tell_goal (self, i, text, item->is_done, cyt_item_count_points (item),
                   cyt_item_count_most_points (item), item == next);
    }

  if (cyt_course_get_assigned (self->course) != attempt->lesson
      && cyt_attempt_is_finished (attempt))
    tell_goal (self, CYT_GOAL_MENTOR, _ ("Ask the mentor for your next lesson"), FALSE, 0, 0,
               next == NULL);
  else if (attempt->is_closed)
    tell_goal (self, CYT_GOAL_MENTOR, _ ("This lesson is closed. The mentor has your marks"), FALSE,
               0, 0, TRUE);
}

char *
cyt_student_get_page_id (const CytStudent *self, const char *title)
{
  return g_strdup_printf ("%s/%d", self->attempt->lesson->id,
                          cyt_find_named (self->attempt->lesson->pages, title) + 1);
}

static CytValue *
translate_terms (const CytValue *terms)
{
  GPtrArray *pairs = g_ptr_array_new ();
  const char *term, *meaning;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (terms, i), "ss", &term, &meaning); i++)
    g_ptr_array_add (pairs, cyt_value_pack ("ss", T_ (term), T_ (meaning)));
  return cyt_value_new_list_take (pairs);
}

static void
tell_pages (CytStudent *self, gboolean are_current)
{
  const GPtrArray *pages = self->attempt->lesson->pages;

  for (guint i = 0; i < pages->len; i++)
    {
      const CytLessonPage *page = pages->pdata[i];
      g_autofree char *id = cyt_student_get_page_id (self, page->title);

      if (are_current)
        cyt_player_tell (self->player, "Page", "s{{ss}{ss}{sV}}", id, "title", T_ (page->title),
                         "text", T_ (page->text), "terms", translate_terms (page->terms));
      else
        cyt_player_tell (self->player, "Forget", "ss", "Page", id);
    }
}

static gboolean
forget_goal (gpointer id, gpointer goal, gpointer self)
{
  cyt_player_tell (((CytStudent *) self)->player, "Forget", "ss", "Goal", id);
  return TRUE;
}

void
cyt_student_greet (CytStudent *self)
{
  g_hash_table_remove_all (self->told_goals);
  tell_goals (self);
  tell_pages (self, TRUE);

  /* Only now is their language known. */
  update_markers (self);
}

void
cyt_student_close_windows (CytStudent *self)
{
  cyt_player_tell (self->player, "Close", "s", CYT_TUTOR_WINDOW);
  cyt_player_tell (self->player, "Close", "s", CYT_LESSON_WINDOW);
}

gboolean
cyt_student_record (
  CytStudent *self, const CytItem *item, int run, CytValue *fields, GError **error)
{
  g_autofree char *id = cyt_item_get_entry_id (item, run);
  self->attempt->last_result = g_get_real_time () / G_USEC_PER_SEC;

  g_autoptr (CytValue) time = cyt_value_new_int (self->attempt->last_result);
  g_autoptr (CytValue) entry = cyt_value_with (fields, "time", time);

  cyt_value_unref (fields);

  return cyt_progress_put_entry (self->player->progress, id, entry, error);
}

/* The student */

void
cyt_student_commit (CytStudent *self)
{
  cyt_records_save (self->player, self->attempt);
  update_markers (self);
  tell_goals (self);
}

static void
take_up (CytStudent *self, const CytLesson *lesson)
{
  self->attempt =
    cyt_records_load (self->player, lesson) ?: cyt_records_deal (self->player->realm, lesson);
  self->attempt->has_begun |= !self->attempt->is_closed;
  cyt_records_save (self->player, self->attempt);
  cyt_records_set_present (self->player, lesson->id);
  update_markers (self);
  cyt_student_display (self, NULL);
}

void
cyt_student_begin (CytStudent *self, const CytLesson *lesson)
{
  CYT_IN_LANGUAGE (self->player->language);

  g_hash_table_foreach_remove (self->told_goals, forget_goal, self);
  tell_pages (self, FALSE);
  cyt_student_close_windows (self);
  cyt_student_withdraw (self);
  g_clear_handle_id (&self->patience_source, g_source_remove);
  cyt_attempt_free (self->attempt);

  take_up (self, lesson);
  cyt_student_greet (self);
}

CytStudent *
cyt_student_new (CytCourse *course, CytPlayer *player)
{
  CytStudent *self = g_new (CytStudent, 1);
  const CytLesson *lesson =
    cyt_course_get_lesson (course, cyt_records_get_present (player)) ?: course->lessons->pdata[0];

  *self = (CytStudent){ course, player, NULL, g_ptr_array_new (),
                        g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify) cyt_value_unref) };
  take_up (self, cyt_course_allows (course, lesson) ? lesson : cyt_course_get_assigned (course));
  return self;
}

void
cyt_student_free (CytStudent *self)
{
  g_clear_handle_id (&self->patience_source, g_source_remove);
  g_hash_table_unref (self->told_goals);
  g_ptr_array_unref (self->markers);
  cyt_attempt_free (self->attempt);
  g_free (self);
}
