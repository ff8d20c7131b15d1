#include "config.h"

#include "server/lessons/cyt-student.h"

#include <glib/gi18n.h>

#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/players/cyt-progress.h"
#include "wire/cyt-message.h"

/* Enough to find the last free one of fifty deals, but for once in 100,000 times. */
#define DEALS_TO_TRY 600
#define CONTROL_SHADE 0.92

/* Records. The property "attempts" is {{key, {deal, attempt}}, ...}. An edit that would make
 * nonsense of an attempt changes its key, so the attempt is kept in case the edit is undone. */

void
cyt_student_define (CytObject *player_class)
{
  cyt_object_define (player_class, "lesson", "SFString", cyt_value_new_string (""));
  cyt_object_define (player_class, "attempts", NULL, cyt_value_pack (""));
}

static const CytValue *
find_record (const CytPlayer *player, const CytLesson *lesson)
{
  return cyt_value_lookup (cyt_object_get (player->body, "attempts", NULL), lesson->key);
}

CytAttempt *
cyt_student_load_attempt (const CytPlayer *player, const CytLesson *lesson)
{
  const CytValue *record = cyt_value_get_item (find_record (player, lesson), 1);

  return record != NULL ? cyt_attempt_restore (lesson, record) : NULL;
}

/* Takes @value. */
static void
store (CytStudent *self, const char *name, CytValue *value)
{
  if (!cyt_value_equal (value, cyt_object_get (self->player->body, name, NULL)))
    cyt_realm_set (self->player->realm, self->player->body, name, value, self->player, NULL);
  cyt_value_unref (value);
}

static void
save_attempt (CytStudent *self)
{
  const CytValue *old = cyt_object_get (self->player->body, "attempts", NULL);
  const char *key = self->attempt->lesson->key;
  g_autofree char *deal = cyt_attempt_describe_deal (self->attempt);
  GPtrArray *records = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (old); i++)
    if (g_strcmp0 (cyt_value_get_string (cyt_value_get_item (cyt_value_get_item (old, i), 0)), key)
        != 0)
      g_ptr_array_add (records, cyt_value_ref (cyt_value_get_item (old, i)));
  g_ptr_array_add (records, cyt_value_pack ("s{sV}", key, deal, cyt_attempt_save (self->attempt)));
  store (self, "attempts", cyt_value_new_list_take (records));
  store (self, "lesson", cyt_value_new_string (self->attempt->lesson->id));
}

/* Returns: how many of the class have each deal */
static GHashTable *
count_deals (const CytRealm *realm, const CytLesson *lesson)
{
  GHashTable *counts = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  const CytPlayer *player;

  for (g_hash_table_iter_init (&iter, realm->accounts);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &player);)
    {
      const char *deal =
        cyt_value_get_string (cyt_value_get_item (find_record (player, lesson), 0));

      if (deal != NULL)
        g_hash_table_insert (
          counts, (char *) deal,
          GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, deal)) + 1));
    }
  return counts;
}

/* Nobody gets cases that another has, while there are any that nobody has. */
static CytAttempt *
deal (const CytRealm *realm, const CytLesson *lesson)
{
  guint tries = cyt_lesson_count_points (lesson) > 0 ? DEALS_TO_TRY : 0, fewest = G_MAXUINT;
  g_autoptr (GHashTable) counts = tries > 0 ? count_deals (realm, lesson) : NULL;
  g_autofree char *digits = cyt_random_hex (16);
  guint64 first = g_ascii_strtoull (digits, NULL, 16), best = first;

  for (guint i = 0; i < tries && fewest > 0; i++)
    {
      g_autoptr (CytAttempt) attempt = cyt_attempt_new (lesson, first + i);
      g_autofree char *cases = cyt_attempt_describe_deal (attempt);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, cases));

      best = count < fewest ? first + i : best;
      fewest = MIN (fewest, count);
    }
  return cyt_attempt_new (lesson, best);
}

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
                            item->number),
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
                         cyt_task_get_candidate (item->task, item->claim)->name)
      : NULL;

  return cyt_value_new_string (proved
                                 ?: cyt_item_is_control (item) ? _ ("For comparing")
                                                               : _ ("Not proved yet"));
}

static CytObject *
make_marker (CytStudent *self, const CytItem *item)
{
  CytRealm *realm = self->player->realm;
  CytObject *parent = cyt_course_get_object (
    self->course, cyt_course_get_place (self->course, item->setting->place)->marker);
  g_autofree char *tag = cyt_item_get_entry_id (item, -1);
  g_autofree char *name = cyt_item_get_name (item);
  g_autofree char *letter = cyt_item_is_control (item) ? g_utf8_substring (name, 0, 1)
                                                       : g_strdup_printf ("%c", 'A' + item->number);
  g_autofree char *key =
    g_strdup_printf ("%" G_GINT64_FORMAT "@lesson/%s", self->player->body->id, tag);
  g_autoptr (CytValue) pose = choose_pose (self, item);
  CytObject *marker =
    cyt_realm_create (realm, self->player->is_guest ? NULL : key, parent->key, parent);

  marker->owner = self->player;
  cyt_object_define (marker, "name", NULL, cyt_value_new_string (name));
  cyt_object_define (marker, "letter", NULL, cyt_value_new_string (letter));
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

      if (item->setting == NULL)
        continue;
      if (self->markers->pdata[i] == NULL)
        self->markers->pdata[i] = make_marker (self, item);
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
  const CytValue *inputs = display != NULL ? cyt_object_get (display, "vrml_inputs", NULL) : NULL;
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

/* @number is that of the item that it leads to, or -1 for the mentor. */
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

      if (!cyt_item_is_control (item))
        tell_goal (self, i, text, item->is_done, cyt_item_count_points (item),
                   cyt_item_count_most_points (item), item == next);
    }
  if (next == NULL)
    tell_goal (self, -1, _ ("Ask the mentor for your next lesson"), FALSE, 0, 0, TRUE);
}

char *
cyt_student_get_page_id (const CytStudent *self, const char *title)
{
  return g_strdup_printf ("%s/%d", self->attempt->lesson->id,
                          cyt_find_named (self->attempt->lesson->pages, title) + 1);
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
        cyt_player_tell (self->player, "Page", "s{{ss}{ss}{sV}}", id, "title", page->title, "text",
                         page->text, "terms",
                         page->terms != NULL ? cyt_value_ref (page->terms) : cyt_value_pack (""));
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
}

gboolean
cyt_student_record (
  CytStudent *self, const CytItem *item, int run, CytValue *fields, GError **error)
{
  g_autofree char *id = cyt_item_get_entry_id (item, run);
  GPtrArray *all = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (fields); i++)
    g_ptr_array_add (all, cyt_value_ref (cyt_value_get_item (fields, i)));
  g_ptr_array_add (all, cyt_value_pack ("sx", "time", g_get_real_time () / G_USEC_PER_SEC));
  cyt_value_unref (fields);

  g_autoptr (CytValue) entry = cyt_value_new_list_take (all);

  return cyt_progress_put_entry (self->player->progress, id, entry, error);
}

/* The student */

void
cyt_student_commit (CytStudent *self)
{
  save_attempt (self);
  update_markers (self);
  tell_goals (self);
}

static void
take_up (CytStudent *self, const CytLesson *lesson, gboolean afresh)
{
  self->attempt = (afresh ? NULL : cyt_student_load_attempt (self->player, lesson))
                    ?: deal (self->player->realm, lesson);
  save_attempt (self);
  update_markers (self);
  cyt_student_display (self, NULL);
}

void
cyt_student_begin (CytStudent *self, const CytLesson *lesson, gboolean afresh)
{
  g_hash_table_foreach_remove (self->told_goals, forget_goal, self);
  tell_pages (self, FALSE);
  cyt_student_withdraw (self);
  g_clear_handle_id (&self->patience_source, g_source_remove);
  cyt_attempt_free (self->attempt);

  take_up (self, lesson, afresh);
  cyt_student_greet (self);
}

CytStudent *
cyt_student_new (CytCourse *course, CytPlayer *player)
{
  CytStudent *self = g_new (CytStudent, 1);
  int index = cyt_find_named (course->lessons,
                              cyt_value_get_string (cyt_object_get (player->body, "lesson", NULL)));

  *self = (CytStudent){ course, player, NULL, g_ptr_array_new (),
                        g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify) cyt_value_unref) };
  take_up (self, course->lessons->pdata[MAX (index, 0)], FALSE);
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
