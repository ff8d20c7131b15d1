/* The lessons that a world teaches, and the objects and rooms that stage them, as the world's
 * course.json gives them. docs/lessons.md describes that file. */

#pragma once

#include "server/lessons/cyt-lesson.h"
#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

typedef struct
{
  const char *key; /* of the room */
  const char *marker, *entrance, *exit, *tutor, *display;
  CytValue *spots;
} CytCoursePlace;

typedef struct
{
  GPtrArray *lesson_names, *places;
  const char *mentor;
  const char *results; /* nullable: the key of a Chart */
  CytValue *colours;
} CytCoursePlan;

struct _CytCourse
{
  CytRealm *realm;
  CytCoursePlan *plan;
  CytValue *sites;      /* nullable */
  GPtrArray *lessons;   /* a newcomer begins the first */
  gboolean is_solo;     /* there is no teacher to close a lesson, or to allow a retake */
  GHashTable *students; /* of those who are here, by CytPlayer */
  guint pool_source;
};

/* Gives @realm a course, if its world has one. Call it before the store's rows are restored. */
gboolean cyt_course_open (CytRealm *realm, const CytRealmOptions *options, GError **error);
void cyt_course_free (CytCourse *self);
/* Also refuses a lesson that names a place, a site or an object that this world lacks. */
CytLesson *cyt_course_read_lesson (const CytCourse *self, const char *path, GError **error);

/* The one marked lesson that a teacher has set, or NULL while students choose. */
const CytLesson *cyt_course_get_assigned (const CytCourse *self);
void cyt_course_assign (CytCourse *self, const CytLesson *lesson);
gboolean cyt_course_allows (const CytCourse *self, const CytLesson *lesson);

/* Each takes a key that may be NULL. Returns: (nullable) */
const CytLesson *cyt_course_get_lesson (const CytCourse *self, const char *key);
CytObject *cyt_course_get_object (const CytCourse *self, const char *key);
const CytCoursePlace *cyt_course_get_place (const CytCourse *self, const char *key);
/* Returns: (transfer none) (nullable): the poses that a marker for @candidate may take */
CytValue *cyt_course_get_sites (const CytCourse *self,
                                const CytSetting *setting,
                                const CytCandidate *candidate);
/* Returns: (nullable): the object that a step waits on, unless that is the player */
CytObject *cyt_course_get_step_object (const CytCourse *self, const CytTask *step);

G_END_DECLS
