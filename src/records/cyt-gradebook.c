#include "config.h"

#include "records/cyt-gradebook.h"

#include <glib/gi18n.h>
#include <math.h>

#include "records/cyt-roster.h"
#include "records/cyt-table.h"

const CytCriterion cyt_rubric[CYT_N_CRITERIA] = {
  { N_ ("Claim"), N_ ("Does it answer the question, clearly and rightly?"), 3 },
  { N_ ("Own data"), N_ ("Does it rest on results in their own lab book?"), 4 },
  { N_ ("Mechanism"), N_ ("Does it say how or why, in terms of the biology?"), 3 },
};

/* Marks */

static const CytValue *
get_mark (const CytValue *student, const char *name)
{
  return cyt_value_lookup (cyt_value_lookup (student, "marks"), name);
}

static guint
count_items (const CytValue *lesson)
{
  return cyt_value_get_length (cyt_value_lookup (lesson, "items"));
}

double
cyt_marks_get_item_out_of (const CytValue *lesson, guint item)
{
  return cyt_value_get_float (
    cyt_value_get_item (cyt_value_get_item (cyt_value_lookup (lesson, "items"), item), 1));
}

static double
get_tested_out_of (const CytValue *lesson)
{
  double sum = 0;

  for (guint i = 0; i < count_items (lesson); i++)
    sum += cyt_marks_get_item_out_of (lesson, i);
  return sum;
}

double
cyt_marks_get_out_of (const CytValue *lesson)
{
  return get_tested_out_of (lesson)
         + cyt_value_get_float (cyt_value_lookup (lesson, "written_out_of"));
}

double
cyt_marks_get_item (const CytValue *student, guint item)
{
  const CytValue *override = cyt_value_get_item (get_mark (student, "overrides"), item);
  const CytValue *earned =
    cyt_value_get_item (cyt_value_lookup (cyt_value_lookup (student, "work"), "items"), item);
  double points, out_of;

  if (override != NULL && cyt_value_get_float (override) >= 0)
    return cyt_value_get_float (override);
  return cyt_value_unpack (earned, "ff", &points, &out_of) && out_of > 0 ? points : NAN;
}

double
cyt_marks_get_tested (const CytValue *lesson, const CytValue *student)
{
  gboolean has_begun = cyt_value_get_length (cyt_value_lookup (student, "work")) > 0;
  double points = 0, out_of = 0;

  for (guint i = 0; i < count_items (lesson); i++)
    if (!isnan (cyt_marks_get_item (student, i)))
      {
        points += cyt_marks_get_item (student, i);
        out_of += cyt_marks_get_item_out_of (lesson, i);
      }

  /* Points that are given to someone who was absent stand as they are: nothing was dropped. */
  return out_of == 0 ? NAN
         : has_begun ? round (10 * points * get_tested_out_of (lesson) / out_of) / 10
                     : points;
}

double
cyt_marks_get_written (const CytValue *lesson, const CytValue *student)
{
  const CytValue *given = get_mark (student, "rubric");
  double points = 0, out_of = 0;
  gboolean is_marked = FALSE;

  for (guint i = 0; i < MIN (cyt_value_get_length (given), CYT_N_CRITERIA); i++)
    {
      is_marked |= cyt_value_get_float (cyt_value_get_item (given, i)) >= 0;
      points += fmax (cyt_value_get_float (cyt_value_get_item (given, i)), 0);
      out_of += cyt_rubric[i].out_of;
    }
  return is_marked
           ? round (10 * points * cyt_value_get_float (cyt_value_lookup (lesson, "written_out_of"))
                    / out_of)
               / 10
           : NAN;
}

double
cyt_marks_get_total (const CytValue *lesson, const CytValue *student)
{
  double tested = cyt_marks_get_tested (lesson, student),
         written = cyt_marks_get_written (lesson, student);

  return isnan (tested) ? written : isnan (written) ? tested : tested + written;
}

/* Forms. The headings that other programs look for are not translated. */

static const char *
get_text (const CytValue *fields, const char *name)
{
  return cyt_value_lookup_string (fields, name) ?: "";
}

static void
add_heading (GString *csv, const CytValue *lesson, const char *part)
{
  g_autofree char *heading = g_strjoin (": ", get_text (lesson, "title"), part, NULL);

  cyt_csv_add_text (csv, heading);
}

static void
add_headings (GString *csv, CytGradebookForm form, const CytValue *lesson)
{
  if (form != CYT_GRADEBOOK_PLAIN)
    {
      cyt_csv_add_text (csv, get_text (lesson, "title"));
      return;
    }

  add_heading (csv, lesson, C_ ("column", "total"));
  add_heading (csv, lesson, C_ ("column", "tested"));
  add_heading (csv, lesson, C_ ("column", "written"));
  for (guint i = 0; i < count_items (lesson); i++)
    add_heading (csv, lesson,
                 cyt_value_get_string (cyt_value_get_item (
                   cyt_value_get_item (cyt_value_lookup (lesson, "items"), i), 0)));
  add_heading (csv, lesson, C_ ("column", "answer"));
  add_heading (csv, lesson, C_ ("column", "note"));
}

static void
add_marks (GString *csv, CytGradebookForm form, const CytValue *lesson, const CytValue *student)
{
  cyt_csv_add_number (csv, cyt_marks_get_total (lesson, student));
  if (form != CYT_GRADEBOOK_PLAIN)
    return;

  cyt_csv_add_number (csv, cyt_marks_get_tested (lesson, student));
  cyt_csv_add_number (csv, cyt_marks_get_written (lesson, student));
  for (guint i = 0; i < count_items (lesson); i++)
    cyt_csv_add_number (csv, cyt_marks_get_item (student, i));
  cyt_csv_add_text (csv, get_text (cyt_value_lookup (student, "work"), "written"));
  cyt_csv_add_text (csv, get_text (cyt_value_lookup (student, "marks"), "note"));
}

/* Canvas looks a student up by its own ID first, so another kind of ID in that column could give
 * the mark to someone else. */
static void
add_canvas_student (GString *csv, const CytValue *student)
{
  const char *heading = get_text (student, "id_heading"), *id = get_text (student, "id");
  gboolean is_own = g_str_equal (heading, CYT_CANVAS_ID_HEADING);
  gboolean is_login =
    g_regex_match_simple ("login|username|usuario|mail|correo", heading, G_REGEX_CASELESS, 0);

  cyt_csv_add_text (csv, get_text (student, "name"));
  cyt_csv_add_text (csv, is_own ? id : "");
  cyt_csv_add_text (csv, !is_own && !is_login ? id : "");
  cyt_csv_add_text (csv, is_login ? id : "");
  cyt_csv_add_text (csv, "");
}

static const char *
get_moodle_heading (const CytValue *student)
{
  const char *heading = get_text (student, "id_heading");

  return g_regex_match_simple ("mail|correo", heading, G_REGEX_CASELESS, 0) ? "Email address"
         : g_regex_match_simple ("login|username|usuario", heading, G_REGEX_CASELESS, 0)
           ? "Username"
           : "ID number";
}

char *
cyt_gradebook_write (CytGradebookForm form, const CytValue *lessons, const CytValue *students)
{
  const CytValue *roll = cyt_value_get_item (students, 0);
  guint n_lessons = cyt_value_get_length (lessons);
  GString *csv = g_string_new (NULL);

  if (form == CYT_GRADEBOOK_MOODLE)
    g_string_append_printf (csv, "%s,Name,", get_moodle_heading (cyt_value_get_item (roll, 0)));
  else
    g_string_append (csv, form == CYT_GRADEBOOK_PLAIN
                            ? "id,name,"
                            : "Student,ID,SIS User ID,SIS Login ID,Section,");
  for (guint i = 0; i < n_lessons; i++)
    add_headings (csv, form, cyt_value_get_item (lessons, i));
  cyt_csv_end_row (csv);

  if (form == CYT_GRADEBOOK_CANVAS)
    {
      g_string_append (csv, "Points Possible,,,,,");
      for (guint i = 0; i < n_lessons; i++)
        cyt_csv_add_number (csv, cyt_marks_get_out_of (cyt_value_get_item (lessons, i)));
      cyt_csv_end_row (csv);
    }

  for (guint row = 0; row < cyt_value_get_length (roll); row++)
    {
      if (form == CYT_GRADEBOOK_CANVAS)
        add_canvas_student (csv, cyt_value_get_item (roll, row));
      else
        {
          cyt_csv_add_text (csv, get_text (cyt_value_get_item (roll, row), "id"));
          cyt_csv_add_text (csv, get_text (cyt_value_get_item (roll, row), "name"));
        }
      for (guint i = 0; i < n_lessons; i++)
        add_marks (csv, form, cyt_value_get_item (lessons, i),
                   cyt_value_get_item (cyt_value_get_item (students, i), row));
      cyt_csv_end_row (csv);
    }
  return g_string_free (csv, FALSE);
}
