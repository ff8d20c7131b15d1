#include "config.h"

#include "server/lessons/cyt-check-lesson.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "server/lessons/cyt-course.h"
#include "server/lessons/cyt-evidence.h"
#include "server/lessons/cyt-words.h"
#include "server/worldfile/cyt-world-file.h"
#include "wire/cyt-program.h"

/* Takes @line. */
static void
print_line (guint indent, char *line)
{
  g_autofree char *safe = cyt_text_for_terminal (line);

  g_print ("%*s%s\n", 2 * indent, "", safe);
  g_free (line);
}

static char *
describe_proof (const CytTask *task, const CytSetting *setting, guint row, CytSet withheld)
{
  CytSet kit = CYT_SET_BELOW (task->tests->len) & ~withheld;

  return cyt_words_for_results (task, row,
                                cyt_evidence_find_proof (task, setting->candidates, row, kit, 0));
}

static void
print_case (const CytTask *task, const CytSetting *setting, guint row)
{
  g_autofree char *proof = describe_proof (task, setting, row, 0);

  print_line (3, g_strdup_printf ("%s — %s", cyt_task_get_candidate (task, row)->name, proof));
  for (guint i = 0; i < task->draws->len; i++)
    {
      CytSet withheld = cyt_task_get_withheld (task, task->draws->pdata[i], row);
      g_autofree char *other = withheld != 0 ? describe_proof (task, setting, row, withheld) : NULL;

      if (other != NULL)
        print_line (4, g_strdup_printf (_ ("without %s — %s"),
                                        cyt_task_get_test (task, cyt_set_first (withheld))->name,
                                        other));
    }
}

static void
print_task (const CytTask *task)
{
  print_line (1, g_strdup (task->kind == CYT_TASK_PREDICT ? _ ("Predictions") : task->question ?: task->title ?: task->goal));
  if (task->kind == CYT_TASK_ORDER)
    print_line (2, cyt_words_join (task->steps, " → "));

  for (guint i = 0; task->kind == CYT_TASK_PREDICT && i < task->experiments->len; i++)
    {
      const CytExperiment *experiment = task->experiments->pdata[i];
      g_autofree char *answers = cyt_words_join (experiment->answers, ", ");

      print_line (2, g_strdup_printf ("%s — %s", experiment->title, answers));
    }

  for (guint i = 0; task->kind == CYT_TASK_CASES && i < task->settings->len; i++)
    {
      const CytSetting *setting = task->settings->pdata[i];

      print_line (2, g_strdup_printf (_ ("In %s:"), setting->name));
      for (CytSet rows = cyt_task_list_cases (task, setting); rows != 0; rows &= rows - 1)
        print_case (task, setting, cyt_set_first (rows));
    }
}

static int
check_files (const CytCourse *course, char *const *paths)
{
  int status = EXIT_SUCCESS;

  for (; *paths != NULL; paths++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (CytLesson) lesson = cyt_course_read_lesson (course, *paths, &error);

      if (lesson == NULL)
        {
          status = cyt_program_fail (error);
          continue;
        }

      print_line (0, g_strdup (lesson->title));
      for (guint j = 0; j < lesson->tasks->len; j++)
        print_task (lesson->tasks->pdata[j]);
      print_line (
        0,
        g_strdup_printf (
          _ (
            "Every case can be settled with three results or fewer. Points that the server marks: %u."),
          cyt_lesson_count_points (lesson)));
    }
  return status;
}

int
cyt_check_lesson (int argc, char **argv)
{
  g_autofree char *world = NULL;
  g_autoptr (GError) error = NULL;
  const GOptionEntry entries[] = {
    { "world", 0, 0, G_OPTION_ARG_FILENAME, &world,
      N_ ("The world that it is to be taught in (default: virtual-cell)"), N_ ("NAME|FOLDER") },
    G_OPTION_ENTRY_NULL,
  };

  cyt_program_parse (&argc, &argv, _ ("check-lesson FILE…"),
                     _ ("Checks lesson files, and prints their answer keys."), entries);
  if (argc < 2)
    return cyt_program_misuse (_ ("give a lesson file"));

  g_autofree char *folder = cyt_world_find (world, &error);
  CytStore *store = folder != NULL ? cyt_store_open (NULL, NULL, NULL, &error) : NULL;
  CytRealm *realm =
    store != NULL ? cyt_realm_new (store, &(CytRealmOptions){ folder }, &error) : NULL;

  if (realm != NULL && realm->course == NULL)
    cyt_refuse (&error, _ ("“%s” has no course.json, and so teaches no lessons"), folder);

  int status = realm != NULL && realm->course != NULL ? check_files (realm->course, argv + 1)
                                                      : cyt_program_fail (error);

  g_clear_pointer (&realm, cyt_realm_free);
  g_clear_pointer (&store, cyt_store_close);
  return status;
}
