#include "config.h"

#include "server/lessons/cyt-teaching.h"

#include <glib/gi18n.h>

#include "server/lessons/cyt-records.h"

const CytLesson *
cyt_teaching_find_lesson (const CytRealm *realm, const char *id)
{
  return realm->course != NULL ? cyt_course_get_lesson (realm->course, id) : NULL;
}

CytValue *
cyt_teaching_list_lessons (const CytRealm *realm)
{
  GPtrArray *lessons = g_ptr_array_new ();

  for (guint i = 0; realm->course != NULL && i < realm->course->lessons->len; i++)
    if (cyt_lesson_count_points (realm->course->lessons->pdata[i]) > 0)
      g_ptr_array_add (lessons, cyt_teaching_describe_lesson (realm->course->lessons->pdata[i]));
  return cyt_value_new_list_take (lessons);
}

void
cyt_teaching_assign (CytRealm *realm, const CytLesson *lesson)
{
  g_return_if_fail (realm->course != NULL);

  g_autoptr (GList) students = g_hash_table_get_values (realm->course->students);

  cyt_course_assign (realm->course, lesson);
  for (const GList *link = students; link != NULL; link = link->next)
    {
      CytStudent *student = link->data;

      if (!cyt_course_allows (realm->course, student->attempt->lesson))
        cyt_student_begin (student, lesson);
    }
}

static gboolean
is_listed (const CytItem *item)
{
  return item->task->kind != CYT_TASK_EXPLAIN && !cyt_item_is_control (item) && !item->is_extra
         && item->task->points + item->task->evidence_points + item->task->repair_points > 0;
}

static const CytItem *
find_explanation (const CytAttempt *attempt)
{
  for (guint i = 0; i < attempt->items->len; i++)
    if (((const CytItem *) attempt->items->pdata[i])->task->kind == CYT_TASK_EXPLAIN)
      return attempt->items->pdata[i];
  return NULL;
}

CytValue *
cyt_teaching_describe_lesson (const CytLesson *lesson)
{
  g_autoptr (CytAttempt) attempt = cyt_attempt_new (lesson, 0);
  const CytItem *explanation = find_explanation (attempt);
  GPtrArray *items = g_ptr_array_new ();

  for (guint i = 0; i < attempt->items->len; i++)
    {
      const CytItem *item = attempt->items->pdata[i];
      g_autofree char *title = item->task->kind == CYT_TASK_PREDICT
                                 ? g_strdup_printf (_ ("Prediction %u"), item->number + 1)
                                 : cyt_item_get_name (item);

      if (is_listed (item))
        g_ptr_array_add (items, cyt_value_pack ("si", title, cyt_item_count_most_points (item)));
    }
  return cyt_value_pack ("{ss}{ss}{ss}{sV}{ss}{si}", "id", lesson->id, "title", T_ (lesson->title),
                         "summary", T_ (lesson->summary), "items", cyt_value_new_list_take (items),
                         "prompt", explanation != NULL ? T_ (explanation->task->text) : "",
                         "written_out_of", explanation != NULL ? explanation->task->points : 0);
}

CytValue *
cyt_teaching_describe_work (const CytPlayer *player, const CytLesson *lesson)
{
  g_autoptr (CytAttempt) attempt = cyt_records_load (player, lesson);

  if (attempt == NULL || !attempt->has_begun)
    return NULL;

  const CytItem *explanation = find_explanation (attempt);
  g_autofree char *prefix = cyt_attempt_get_entry_prefix (attempt);
  GPtrArray *items = g_ptr_array_new (), *mistakes = g_ptr_array_new ();

  for (guint i = 0; i < attempt->items->len; i++)
    {
      const CytItem *item = attempt->items->pdata[i];

      if (is_listed (item))
        g_ptr_array_add (items, cyt_value_pack ("iii", cyt_item_count_points (item),
                                                cyt_item_count_most_points (item), item->is_done));
    }
  for (guint i = 0; i < attempt->slips->len; i++)
    g_ptr_array_add (mistakes, cyt_value_new_string (attempt->slips->pdata[i]));

  return cyt_value_pack (
    "{sV}{si}{sx}{ss}{sV}{ss}", "items", cyt_value_new_list_take (items), "is_closed",
    attempt->is_closed, "last_result", attempt->last_result, "written",
    (explanation != NULL ? cyt_value_lookup_string (explanation->answers, CYT_FIELD_TEXT) : NULL)
      ?: "",
    "mistakes", cyt_value_new_list_take (mistakes), "entry_prefix", prefix);
}

/* Takes @attempt. */
static void
replace (CytPlayer *player, CytAttempt *attempt)
{
  CytStudent *student = g_hash_table_lookup (player->realm->course->students, player);

  cyt_records_save (player, attempt);
  if (student != NULL && student->attempt->lesson == attempt->lesson)
    cyt_student_begin (student, attempt->lesson);
  cyt_attempt_free (attempt);
}

void
cyt_teaching_set_closed (CytPlayer *player, const CytLesson *lesson, gboolean is_closed)
{
  g_autoptr (CytAttempt) attempt =
    cyt_records_load (player, lesson) ?: cyt_records_deal (player->realm, lesson);

  if (attempt->is_closed == !!is_closed)
    return;
  attempt->is_closed = !!is_closed;
  replace (player, g_steal_pointer (&attempt));
}

void
cyt_teaching_retake (CytPlayer *player, const CytLesson *lesson)
{
  replace (player, cyt_records_deal (player->realm, lesson));
}

gboolean
cyt_teaching_drop_case (CytPlayer *player, const CytLesson *lesson)
{
  g_autoptr (CytAttempt) attempt =
    cyt_records_load (player, lesson) ?: cyt_records_deal (player->realm, lesson);
  CytItem *last = NULL;
  guint count = 0;

  for (guint i = 0; i < attempt->items->len; i++)
    {
      CytItem *item = attempt->items->pdata[i];

      if (item->task->kind != CYT_TASK_CASES || !is_listed (item) || item->is_dropped)
        continue;
      count++;
      last = item->verdict != CYT_VERDICT_RIGHT ? item : last;
    }
  if (last == NULL || count < 2)
    return FALSE;
  last->is_dropped = TRUE;
  replace (player, g_steal_pointer (&attempt));
  return TRUE;
}
