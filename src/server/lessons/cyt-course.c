#include "config.h"

#include "server/lessons/cyt-course.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/lessons/cyt-lesson-verbs.h"
#include "server/lessons/cyt-pool.h"
#include "server/lessons/cyt-shape.h"
#include "server/objects/cyt-places.h"
#include "server/objects/cyt-types.h"
#include "server/objects/cyt-verbs.h"

static const CytShape place_shape = {
  sizeof (CytCoursePlace), MEMBERS (MEMBER ("room", TEXT, CytCoursePlace, key, REQUIRED),
                                    MEMBER ("marker", TEXT, CytCoursePlace, marker, REQUIRED),
                                    MEMBER ("entrance", TEXT, CytCoursePlace, entrance, OPTIONAL),
                                    MEMBER ("exit", TEXT, CytCoursePlace, exit, OPTIONAL),
                                    MEMBER ("tutor", TEXT, CytCoursePlace, tutor, OPTIONAL),
                                    MEMBER ("display", TEXT, CytCoursePlace, display, OPTIONAL),
                                    MEMBER ("spots", SERIES, CytCoursePlace, spots, OPTIONAL))
};

static const CytShape plan_shape = {
  sizeof (CytCoursePlan),
  MEMBERS (MEMBER ("lessons", TEXTS, CytCoursePlan, lesson_names, REQUIRED),
           MEMBER ("mentor", TEXT, CytCoursePlan, mentor, REQUIRED),
           MEMBER ("results", TEXT, CytCoursePlan, results, OPTIONAL),
           MEMBER ("colours", SERIES, CytCoursePlan, colours, REQUIRED),
           MEMBER ("places", RECORDS, CytCoursePlan, places, REQUIRED, &place_shape))
};

const CytLesson *
cyt_course_get_lesson (const CytCourse *self, const char *key)
{
  int index = cyt_find_named (self->lessons, key);

  return index >= 0 ? self->lessons->pdata[index] : NULL;
}

const CytLesson *
cyt_course_get_assigned (const CytCourse *self)
{
  return cyt_course_get_lesson (
    self, cyt_value_get_string (
            cyt_object_get (cyt_course_get_object (self, self->plan->mentor), "assigned", NULL)));
}

void
cyt_course_assign (CytCourse *self, const CytLesson *lesson)
{
  g_autoptr (CytValue) id = cyt_value_new_string (lesson->id);

  cyt_realm_set (self->realm, cyt_course_get_object (self, self->plan->mentor), "assigned", id,
                 NULL, NULL);
  cyt_pool_queue_update (self);
}

gboolean
cyt_course_allows (const CytCourse *self, const CytLesson *lesson)
{
  return (cyt_course_get_assigned (self) ?: lesson) == lesson
         || cyt_lesson_count_points (lesson) == 0;
}

CytObject *
cyt_course_get_object (const CytCourse *self, const char *key)
{
  return key != NULL ? g_hash_table_lookup (self->realm->by_key, key) : NULL;
}

const CytCoursePlace *
cyt_course_get_place (const CytCourse *self, const char *key)
{
  int index = cyt_find_named (self->plan->places, key);

  return index >= 0 ? self->plan->places->pdata[index] : NULL;
}

CytValue *
cyt_course_get_sites (const CytCourse *self,
                      const CytSetting *setting,
                      const CytCandidate *candidate)
{
  return candidate->site != NULL
           ? cyt_value_lookup (cyt_value_lookup (self->sites, setting->place), candidate->site)
           : NULL;
}

CytObject *
cyt_course_get_step_object (const CytCourse *self, const CytTask *step)
{
  g_autofree char *key = g_strndup (step->when, strcspn (step->when, "."));

  return cyt_course_get_object (self, key);
}

/* The plan */

static gboolean
check_poses (const CytValue *poses, GError **error)
{
  for (guint i = 0; i < cyt_value_get_length (poses); i++)
    {
      g_autoptr (CytValue) pose = cyt_pose_from_fields (cyt_value_get_item (poses, i), error);

      if (pose == NULL)
        return FALSE;
    }
  return TRUE;
}

static gboolean
check_key (const CytCourse *self, const char *key, GError **error)
{
  return key == NULL || cyt_course_get_object (self, key) != NULL
         || cyt_refuse (error, _ ("there is no object “%s”"), key);
}

static gboolean
check_plan (const CytCourse *self, GError **error)
{
  for (guint i = 0; i < self->plan->places->len; i++)
    {
      const CytCoursePlace *place = self->plan->places->pdata[i];
      const char *const keys[] = { place->key,  place->marker, place->entrance,
                                   place->exit, place->tutor,  place->display };

      for (guint j = 0; j < G_N_ELEMENTS (keys); j++)
        if (!check_key (self, keys[j], error))
          return FALSE;
      if (!check_poses (place->spots, error))
        return FALSE;
    }
  if (cyt_value_get_length (self->plan->colours) == 0
      || !cyt_type_admits ("MFColor", self->plan->colours))
    return cyt_refuse (error, _ ("“colours” must be a list of colours, such as [[1, 0.8, 0.3]]"));
  if (self->plan->results != NULL
      && !cyt_realm_is_a (self->realm, cyt_course_get_object (self, self->plan->results), "Chart"))
    return cyt_refuse (error, _ ("“results” must be the key of a Chart"));
  return check_key (self, self->plan->mentor, error);
}

/* Whether the world can stage a lesson */

static gboolean
check_place (const CytCourse *self, const char *key, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (guint i = 0; i < self->plan->places->len; i++)
    g_string_append_printf (known, "%s%s", i > 0 ? ", " : "",
                            ((CytCoursePlace *) self->plan->places->pdata[i])->key);
  return key == NULL || cyt_course_get_place (self, key) != NULL
         || cyt_refuse (error, _ ("this world has no place “%s”; it has %s"), key, known->str);
}

static gboolean
check_setting (const CytCourse *self,
               const CytTask *task,
               const CytSetting *setting,
               GError **error)
{
  if (!check_place (self, setting->place, error))
    return FALSE;

  guint n_spots = cyt_value_get_length (cyt_course_get_place (self, setting->place)->spots);
  CytSet rows =
    cyt_task_list_cases (task, setting) | (task->control >= 0 ? CYT_SET_OF (task->control) : 0);

  for (; rows != 0; rows &= rows - 1)
    {
      const CytCandidate *candidate = cyt_task_get_candidate (task, cyt_set_first (rows));
      const CytValue *sites = cyt_course_get_sites (self, setting, candidate);

      if (candidate->site != NULL && cyt_value_get_length (sites) == 0)
        return cyt_refuse (error, _ ("“%s” has no site “%s”"), setting->place, candidate->site);
      if (candidate->site == NULL && n_spots < task->count + task->has_extra + (task->control >= 0))
        return cyt_refuse (error, _ ("“%s” has room for %u samples, so “%s” needs a “site”"),
                           setting->place, n_spots, candidate->name);
      if (!check_poses (sites, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
check_task (const CytCourse *self, const CytTask *task, GError **error)
{
  const CytObject *object =
    task->kind == CYT_TASK_STEP ? cyt_course_get_step_object (self, task) : NULL;

  if (task->kind == CYT_TASK_STEP && !g_str_has_prefix (task->when, "player.")
      && (object == NULL || object->location == NULL))
    return cyt_refuse (error, _ ("“%s” names no object in this world"), task->when);

  for (guint i = 0; task->kind == CYT_TASK_CASES && i < task->settings->len; i++)
    if (!check_setting (self, task, task->settings->pdata[i], error))
      return FALSE;
  return check_place (self, task->place, error);
}

CytLesson *
cyt_course_read_lesson (const CytCourse *self, const char *path, GError **error)
{
  g_autoptr (CytLesson) lesson = cyt_lesson_read (path, error);

  for (guint i = 0; lesson != NULL && i < lesson->tasks->len; i++)
    if (!check_task (self, lesson->tasks->pdata[i], error))
      {
        g_prefix_error (error, _ ("%s: tasks: item %u: "), path, i + 1);
        return NULL;
      }
  return g_steal_pointer (&lesson);
}

/* One with the id of another takes its place. */
static gboolean
add_lesson (CytCourse *self, const char *path, GError **error)
{
  CytLesson *lesson = cyt_course_read_lesson (self, path, error);

  if (lesson == NULL)
    return FALSE;

  int index = cyt_find_named (self->lessons, lesson->id);

  if (index >= 0)
    g_ptr_array_remove_index (self->lessons, index);
  g_ptr_array_insert (self->lessons, index, lesson);
  return TRUE;
}

static gboolean
add_planned_lessons (CytCourse *self, GError **error)
{
  for (guint i = 0; i < self->plan->lesson_names->len; i++)
    {
      g_autofree char *name = g_strconcat (self->plan->lesson_names->pdata[i], ".json", NULL);
      g_autofree char *own = g_build_filename (self->realm->folder, "lessons", name, NULL);
      g_autofree char *built_in = g_build_filename (CYT_LESSONDIR, name, NULL);

      if (!add_lesson (self, g_file_test (own, G_FILE_TEST_EXISTS) ? own : built_in, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_teachers_lessons (CytCourse *self, const char *data_folder, GError **error)
{
  g_autofree char *folder = g_build_filename (data_folder, "lessons", NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GList) names = NULL;
  g_autoptr (GStringChunk) kept = g_string_chunk_new (256);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_regex_match_simple ("^[^.].*\\.json$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
      names =
        g_list_insert_sorted (names, g_string_chunk_insert (kept, name), (GCompareFunc) strcmp);

  for (const GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *path = g_build_filename (folder, name->data, NULL);

      if (!add_lesson (self, path, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
cyt_course_open (CytRealm *realm, const CytRealmOptions *options, GError **error)
{
  g_autofree char *path = g_build_filename (realm->folder, "course.json", NULL);
  g_autofree char *sites = g_build_filename (realm->folder, "sites.json", NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;

  CytCourse *self = realm->course = g_new (CytCourse, 1);

  *self = (CytCourse){ realm, cyt_shape_read (&plan_shape, path, error),
                       .lessons = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_lesson_free),
                       .is_solo = options->is_solo,
                       .students = g_hash_table_new_full (NULL, NULL, NULL,
                                                          (GDestroyNotify) cyt_student_free) };
  if (self->plan == NULL)
    return FALSE;
  if (!check_plan (self, error))
    {
      g_prefix_error (error, "%s: ", path);
      return FALSE;
    }
  if (g_file_test (sites, G_FILE_TEST_EXISTS)
      && (self->sites = cyt_shape_read_data (sites, error)) == NULL)
    return FALSE;

  cyt_object_define (cyt_course_get_object (self, self->plan->mentor), "assigned", "SFString",
                     cyt_value_new_string (""));
  cyt_lesson_verbs_define (self);
  cyt_pool_queue_update (self);
  return add_planned_lessons (self, error)
         && (options->data_folder == NULL
             || add_teachers_lessons (self, options->data_folder, error));
}

void
cyt_course_free (CytCourse *self)
{
  g_hash_table_unref (self->students);
  g_clear_handle_id (&self->pool_source, g_source_remove);
  g_ptr_array_unref (self->lessons);
  g_clear_pointer (&self->sites, cyt_value_unref);
  g_clear_pointer (&self->plan, cyt_shape_free);
  g_free (self);
}
