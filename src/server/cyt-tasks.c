#include "config.h"

#include "server/cyt-tasks.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <unistd.h>

#include "records/cyt-gradebook.h"
#include "records/cyt-roster.h"
#include "records/cyt-table.h"
#include "server/class/cyt-roll.h"
#include "server/lessons/cyt-records.h"
#include "server/store/cyt-data-folder.h"
#include "server/store/cyt-passwords.h"
#include "wire/cyt-program.h"

/* A realm that nobody is playing in. */
typedef struct
{
  int lock;
  CytStore *store;
  CytRealm *realm;
} Office;

static void
close_office (Office *self)
{
  g_clear_pointer (&self->realm, cyt_realm_free);
  g_clear_pointer (&self->store, cyt_store_close);
  if (self->lock >= 0)
    close (self->lock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Office, close_office)

static Office
open_office (const CytServerOptions *options, gboolean will_write, GError **error)
{
  Office self = { will_write ? cyt_data_folder_lock (options->data_folder, error) : -1 };

  if (!will_write)
    self.store = cyt_store_open_to_read (options->data_folder, error);
  else if (self.lock >= 0)
    self.store = cyt_store_open (options->data_folder, NULL, NULL, error);
  if (self.store != NULL)
    self.realm = cyt_realm_new (
      self.store, &(CytRealmOptions){ options->world_folder, options->data_folder }, error);
  return self;
}

int
cyt_task_account (const CytServerOptions *options, const char *name, int is_wizard)
{
  const char *fault = g_utf8_validate (name, -1, NULL) ? cyt_player_check_name (name)
                                                       : _ ("A name must be in UTF-8.");
  const char *password = fault == NULL ? cyt_program_get_password () : NULL;

  if (fault == NULL)
    fault = password != NULL ? cyt_password_check (password) : _ ("set CYTOSOL_PASSWORD");
  if (fault != NULL)
    return cyt_program_misuse ("%s", fault);

  g_autoptr (GError) error = NULL;
  g_auto (Office) office = open_office (options, TRUE, &error);
  g_autofree char *hash = office.realm != NULL ? cyt_password_hash (password, NULL, &error) : NULL;

  if (hash == NULL)
    return cyt_program_fail (error);

  CytPlayer *player =
    cyt_player_find (office.realm, name) ?: cyt_player_new_account (office.realm, name, hash);

  /* A new password must not cost a teacher their class. */
  player->is_wizard = is_wizard >= 0 ? is_wizard : player->is_wizard;
  cyt_player_set_password (player, hash);
  cyt_class_set_text (office.realm->class, player->body, "pin", "");
  return cyt_store_finish (office.store, &error) ? EXIT_SUCCESS : cyt_program_fail (error);
}

int
cyt_task_backup (const CytServerOptions *options, const char *destination)
{
  g_autoptr (GError) error = NULL;

  return cyt_data_folder_back_up (options->data_folder, destination, &error)
           ? EXIT_SUCCESS
           : cyt_program_fail (error);
}

int
cyt_task_roster (const CytServerOptions *options, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_auto (Office) office = open_office (options, TRUE, &error);
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (path);
  g_autoptr (CytValue) roster = office.realm != NULL ? cyt_roster_read_file (file, &error) : NULL;
  g_autoptr (GString) csv = g_string_new ("id,name,pin\n");
  const char *id, *name;

  if (office.realm != NULL && roster == NULL && error->code == G_IO_ERROR_INVALID_DATA)
    g_prefix_error (&error, "%s: ", path);
  if (roster == NULL || !cyt_roll_enrol (office.realm->class, roster, &error)
      || !cyt_store_finish (office.store, &error))
    return cyt_program_fail (error);

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (roster, i), "ss", &id, &name); i++)
    {
      cyt_csv_add_text (csv, id);
      cyt_csv_add_text (csv, name);
      cyt_csv_add_text (csv,
                        cyt_object_get_string (cyt_player_find (office.realm, id)->body, "pin"));
      cyt_csv_end_row (csv);
    }
  g_print ("%s", csv->str);
  return EXIT_SUCCESS;
}

/* Returns: a #Student's fields for each, and in *@has_marks whether any has a mark */
static CytValue *
describe_all (const GPtrArray *students,
              const CytLesson *lesson,
              const CytValue *described,
              gboolean *has_marks)
{
  GPtrArray *rows = g_ptr_array_new ();

  *has_marks = FALSE;
  for (guint i = 0; i < students->len; i++)
    {
      g_ptr_array_add (rows, cyt_roll_describe (students->pdata[i], lesson));
      *has_marks |= cyt_marks_get_total (described, rows->pdata[i]) >= 0;
    }
  return cyt_value_new_list_take (rows);
}

/* For the lesson that is set, and any other in which someone has marks. */
static char *
write_grades (CytRealm *realm, CytGradebookForm form)
{
  g_autoptr (GPtrArray) students = cyt_roll_list (realm->class);
  g_autoptr (CytValue) all = cyt_teaching_list_lessons (realm);
  GPtrArray *lessons = g_ptr_array_new (), *rolls = g_ptr_array_new ();
  gboolean has_marks;

  for (guint i = 0; i < cyt_value_get_length (all); i++)
    {
      CytValue *described = cyt_value_get_item (all, i);
      const CytLesson *lesson =
        cyt_teaching_find_lesson (realm, cyt_value_lookup_string (described, "id"));
      g_autoptr (CytValue) roll = describe_all (students, lesson, described, &has_marks);

      if (has_marks || lesson == cyt_class_get_lesson (realm->class))
        {
          g_ptr_array_add (lessons, cyt_value_ref (described));
          g_ptr_array_add (rolls, g_steal_pointer (&roll));
        }
    }
  if (rolls->len == 0)
    g_ptr_array_add (rolls, describe_all (students, NULL, NULL, &has_marks));

  g_autoptr (CytValue) lesson_list = cyt_value_new_list_take (lessons),
                       roll_list = cyt_value_new_list_take (rolls);

  return cyt_gradebook_write (form, lesson_list, roll_list);
}

int
cyt_task_grades (const CytServerOptions *options, const char *form)
{
  static const char *const forms[] = { [CYT_GRADEBOOK_PLAIN] = "plain",
                                       [CYT_GRADEBOOK_CANVAS] = "canvas",
                                       [CYT_GRADEBOOK_MOODLE] = "moodle" };
  guint chosen = 0;

  while (chosen < G_N_ELEMENTS (forms) && g_ascii_strcasecmp (form, forms[chosen]) != 0)
    chosen++;
  if (chosen == G_N_ELEMENTS (forms))
    return cyt_program_misuse (_ ("grades can be written as plain, canvas or moodle"));

  g_autoptr (GError) error = NULL;
  g_auto (Office) office = open_office (options, FALSE, &error);
  g_autoptr (GHashTable) begun =
    office.realm != NULL ? cyt_records_list_lessons (office.store, &error) : NULL;

  if (begun == NULL)
    return cyt_program_fail (error);

  g_autofree char *csv = write_grades (office.realm, chosen);
  GHashTableIter iter;
  const char *id;

  g_print ("%s", csv);
  for (g_hash_table_iter_init (&iter, begun);
       error == NULL && g_hash_table_iter_next (&iter, (gpointer *) &id, NULL);)
    if (cyt_teaching_find_lesson (office.realm, id) == NULL)
      cyt_refuse (
        &error, _ ("the marks for the lesson “%s” are left out; give the --world that has it"), id);
  return error == NULL ? EXIT_SUCCESS : cyt_program_fail (error);
}
