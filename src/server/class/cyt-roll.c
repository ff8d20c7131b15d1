#include "config.h"

#include "server/class/cyt-roll.h"

#include <glib/gi18n.h>

#include "records/cyt-roster.h"
#include "server/links/cyt-passports.h"
#include "server/store/cyt-passwords.h"
#include "wire/cyt-message.h"

gboolean
cyt_player_is_student (const CytPlayer *player)
{
  return player != NULL && !player->is_guest && !player->is_wizard
         && !cyt_passport_is_visitor (player);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const CytPlayer *first = *(CytPlayer *const *) a, *second = *(CytPlayer *const *) b;

  return g_utf8_collate (cyt_object_get_name (first->body), cyt_object_get_name (second->body))
           ?: g_strcmp0 (first->account, second->account);
}

GPtrArray *
cyt_roll_list (const CytClass *class)
{
  g_autoptr (GList) players = g_hash_table_get_values (class->realm->accounts);
  GPtrArray *students = g_ptr_array_new ();

  for (const GList *link = players; link != NULL; link = link->next)
    if (cyt_player_is_student (link->data))
      g_ptr_array_add (students, link->data);
  g_ptr_array_sort (students, compare_names);
  return students;
}

CytPlayer *
cyt_roll_find (const CytClass *class, const char *name)
{
  g_autofree char *wanted = cyt_player_fold_name (name);
  CytPlayer *found = cyt_player_find (class->realm, name), *player;
  GHashTableIter iter;

  if (found != NULL)
    return found;

  for (g_hash_table_iter_init (&iter, class->realm->accounts);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &player);)
    {
      g_autofree char *called = cyt_object_get_string (player->body, "pin")[0] != '\0'
                                  ? cyt_player_fold_name (cyt_object_get_name (player->body))
                                  : NULL;

      if (g_strcmp0 (called, wanted) == 0 && found != NULL)
        return NULL;
      if (g_strcmp0 (called, wanted) == 0)
        found = player;
    }
  return found;
}

/* PINs are kept as they are, so that slips can be printed again. Six digits would not hide behind a
 * hash in any case: what guards them is that guessing is slow, and that the files are the owner's.
 */

void
cyt_roll_renew_pin (CytPlayer *student)
{
  g_autofree char *random = cyt_random_hex (15);
  g_autofree char *pin =
    g_strdup_printf ("%06u", (guint) (g_ascii_strtoull (random, NULL, 16) % 1000000));

  cyt_class_set_text (student->realm->class, student->body, "pin", pin);
  cyt_player_set_password (student, CYT_NO_PASSWORD);
}

gboolean
cyt_roll_has_pin (const CytPlayer *student, const char *typed)
{
  const char *pin = cyt_object_get_string (student->body, "pin");
  g_autoptr (GString) digits = g_string_new (typed);

  g_string_replace (digits, " ", "", 0);
  return pin[0] != '\0' && cyt_player_is_student (student) && cyt_secrets_equal (pin, digits->str);
}

/* The roll */

static gboolean
check_roster (const CytClass *class, const CytValue *roster, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) students = cyt_roll_list (class);
  guint count = students->len;

  for (guint i = 0; i < cyt_value_get_length (roster); i++)
    {
      const char *id, *name, *heading;

      if (!cyt_value_unpack (cyt_value_get_item (roster, i), "sss", &id, &name, &heading))
        return cyt_refuse (error, _ ("Each student needs an ID and a name."));

      g_autofree char *folded = cyt_player_fold_name (id);
      const CytPlayer *known = cyt_player_find (class->realm, id);
      const char *fault = cyt_roster_check_student (folded, name);

      if (fault != NULL)
        return cyt_refuse (error, _ ("Nobody was added: %s"), fault);
      if (known != NULL && !cyt_player_is_student (known))
        return cyt_refuse (error, _ ("Nobody was added: the ID “%s” is a teacher’s."), id);
      if (!g_hash_table_add (seen, g_steal_pointer (&folded)))
        return cyt_refuse (error, _ ("Nobody was added: the ID “%s” is repeated."), id);
      count += known == NULL;
    }
  return count <= CYT_MAX_STUDENTS
         || cyt_refuse (error, _ ("Nobody was added: a class can have at most %d students."),
                        CYT_MAX_STUDENTS);
}

gboolean
cyt_roll_enrol (CytClass *class, const CytValue *roster, GError **error)
{
  const char *id, *name, *heading;

  if (!check_roster (class, roster, error))
    return FALSE;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (roster, i), "sss", &id, &name, &heading);
       i++)
    {
      CytPlayer *student = cyt_player_find (class->realm, id)
                             ?: cyt_player_new_account (class->realm, id, CYT_NO_PASSWORD);

      cyt_class_set_text (class, student->body, "name", name);
      if (heading[0] != '\0')
        cyt_class_set_text (class, student->body, "id_heading", heading);
      if (cyt_object_get_string (student->body, "pin")[0] == '\0')
        cyt_roll_renew_pin (student);
    }
  return TRUE;
}

/* Marks */

CytValue *
cyt_roll_get_marks (const CytPlayer *student, const CytLesson *lesson)
{
  return lesson != NULL
           ? cyt_value_lookup (cyt_object_get (student->body, "marks", NULL), lesson->id)
           : NULL;
}

void
cyt_roll_set_marks (CytPlayer *student, const CytLesson *lesson, CytValue *marks)
{
  g_autoptr (CytValue) after =
    cyt_value_with (cyt_object_get (student->body, "marks", NULL), lesson->id, marks);

  cyt_realm_set (student->realm, student->body, "marks", after, NULL, NULL);
}

CytValue *
cyt_roll_describe (CytPlayer *student, const CytLesson *lesson)
{
  const CytObject *body = student->body;
  CytValue *work = lesson != NULL ? cyt_teaching_describe_work (student, lesson) : NULL;
  CytValue *marks = cyt_roll_get_marks (student, lesson);

  return cyt_value_pack (
    "{ss}{ss}{ss}{ss}{ss}{ss}{sx}{sx}{sx}{sx}{sV}{sV}", "id", student->account, "id_heading",
    cyt_object_get_string (body, "id_heading"), "name", cyt_object_get_name (body), "pin",
    cyt_object_get_string (body, "pin"), "presence",
    student->outlet != NULL                   ? "in"
    : cyt_class_get_number (body, "has_come") ? "lost"
                                              : "out",
    "place", body->location != NULL ? T_ (cyt_object_get_name (body->location)) : "", "hand",
    cyt_class_get_number (body, "hand"), "muted", cyt_class_get_number (body, "muted"), "removed",
    cyt_class_get_number (body, "removed"), "extra_until",
    cyt_class_get_number (body, "extra_until"), "work", work ?: cyt_value_pack (""), "marks",
    marks != NULL ? cyt_value_ref (marks) : cyt_value_pack (""));
}
