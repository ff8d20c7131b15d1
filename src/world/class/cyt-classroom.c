#include "config.h"

#include "world/class/cyt-classroom.h"

#include <glib/gi18n-lib.h>

/* With the longest IDs and names, this many still fit in one line. */
#define STUDENTS_PER_ORDER 30

struct _CytClassroom
{
  GObject parent_instance;

  CytSession *session;
  GCancellable *cancellable;
  CytValue *rules, *fields; /* nullable */

  gboolean has_asked_for_board;
  GListStore *students;
  GHashTable *by_id;
  GHashTable *unconfirmed; /* those whom the server has not named since it was last asked */
};

G_DEFINE_FINAL_TYPE (CytClassroom, cyt_classroom, G_TYPE_OBJECT)

static guint rules_changed_signal, announced_signal, changed_signal, refused_signal;

static void
replace (CytValue **slot, CytValue *value)
{
  g_clear_pointer (slot, cyt_value_unref);
  *slot = cyt_value_ref (value);
}

/* Everyone's side */

static gint64
get_rule (CytClassroom *self, const char *name)
{
  return cyt_value_get_int (cyt_value_lookup (self->rules, name));
}

gboolean
cyt_classroom_is_teacher (CytClassroom *self)
{
  return get_rule (self, "teacher") != 0;
}

gboolean
cyt_classroom_is_paused (CytClassroom *self)
{
  return get_rule (self, "paused") != 0;
}

static CytObjectId
get_leader (CytClassroom *self)
{
  return cyt_value_get_object (cyt_value_lookup (self->rules, "following"));
}

gboolean
cyt_classroom_is_following (CytClassroom *self)
{
  return get_leader (self) != CYT_NOTHING && !cyt_classroom_is_teacher (self);
}

const char *
cyt_classroom_get_silence (CytClassroom *self)
{
  const char *reason = cyt_value_lookup_string (self->rules, "silence");

  return reason != NULL && reason[0] != '\0' ? reason : NULL;
}

gboolean
cyt_classroom_has_hand (CytClassroom *self)
{
  return self->rules != NULL && get_rule (self, "hand") >= 0;
}

gboolean
cyt_classroom_is_hand_up (CytClassroom *self)
{
  return get_rule (self, "hand") > 0;
}

static CytObjectId
get_player (CytClassroom *self)
{
  return cyt_graph_get_player (cyt_session_get_graph (self->session));
}

void
cyt_classroom_raise_hand (CytClassroom *self, gboolean is_up)
{
  g_autoptr (CytValue) arguments = cyt_value_pack ("i", is_up);

  cyt_session_act (self->session, get_player (self), "hand", arguments);
}

static void
add_chat (CytClassroom *self, CytChatKind kind, const char *speaker, const char *text)
{
  cyt_panels_add_chat (cyt_session_get_panels (self->session), kind, FALSE, speaker, text);
}

static void
read_rules (CytClassroom *self, CytValue *rules)
{
  gboolean was_paused = cyt_classroom_is_paused (self);

  replace (&self->rules, rules);
  if (cyt_classroom_is_paused (self) != was_paused)
    add_chat (self, CYT_CHAT_TEXT, "",
              was_paused ? _ ("You can go on now.") : _ ("Your teacher has paused the class."));
  cyt_graph_follow (cyt_session_get_graph (self->session), get_leader (self));

  if (cyt_classroom_is_teacher (self) && !self->has_asked_for_board)
    {
      g_autoptr (GPtrArray) students = cyt_classroom_list_students (self);

      for (guint i = 0; i < students->len; i++)
        g_hash_table_add (self->unconfirmed, students->pdata[i]);
      self->has_asked_for_board =
        cyt_link_send (cyt_session_get_link (self->session), NULL, "board", "");
    }
  g_signal_emit (self, rules_changed_signal, 0);
}

/* The teacher's side */

CytValue *
cyt_classroom_get (CytClassroom *self, const char *name)
{
  return cyt_value_lookup (self->fields, name);
}

const char *
cyt_classroom_get_text (CytClassroom *self, const char *name)
{
  return cyt_value_lookup_string (self->fields, name) ?: "";
}

CytValue *
cyt_classroom_get_lesson (CytClassroom *self)
{
  const CytValue *lessons = cyt_classroom_get (self, "lessons");

  for (guint i = 0; i < cyt_value_get_length (lessons); i++)
    if (g_strcmp0 (cyt_value_lookup_string (cyt_value_get_item (lessons, i), "id"),
                   cyt_classroom_get_text (self, "lesson"))
        == 0)
      return cyt_value_get_item (lessons, i);
  return NULL;
}

GListModel *
cyt_classroom_get_students (CytClassroom *self)
{
  return G_LIST_MODEL (self->students);
}

GPtrArray *
cyt_classroom_list_students (CytClassroom *self)
{
  GPtrArray *students = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->students)); i++)
    g_ptr_array_add (students, g_list_model_get_item (G_LIST_MODEL (self->students), i));
  return students;
}

const char *
cyt_classroom_find_commonest_mistake (CytClassroom *self, guint *count)
{
  g_autoptr (GPtrArray) students = cyt_classroom_list_students (self);
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  const char *commonest = NULL, *text;

  *count = 0;
  for (guint i = 0; i < students->len; i++)
    {
      const CytValue *mistakes = cyt_student_get_work (students->pdata[i], "mistakes");
      g_autoptr (GHashTable) own = g_hash_table_new (g_str_hash, g_str_equal);

      for (guint j = 0; (text = cyt_value_get_string (cyt_value_get_item (mistakes, j))) != NULL;
           j++)
        {
          guint makers = GPOINTER_TO_UINT (g_hash_table_lookup (counts, text))
                         + g_hash_table_add (own, (char *) text);

          g_hash_table_insert (counts, (char *) text, GUINT_TO_POINTER (makers));
          if (makers > *count)
            commonest = text;
          *count = MAX (*count, makers);
        }
    }
  return commonest;
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, &error);

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_signal_emit (self, refused_signal, 0, error->message);
}

void
cyt_classroom_order (CytClassroom *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) arguments = cyt_value_pack_va (format, &args);
  va_end (args);

  cyt_calls_call_async (cyt_session_get_calls (self->session), get_player (self), "teach",
                        arguments, self->cancellable, on_answered, self);
}

void
cyt_classroom_enrol (CytClassroom *self, const CytValue *roster)
{
  for (guint first = 0; first < cyt_value_get_length (roster); first += STUDENTS_PER_ORDER)
    {
      GPtrArray *some = g_ptr_array_new ();

      for (guint i = first; i < MIN (first + STUDENTS_PER_ORDER, cyt_value_get_length (roster));
           i++)
        g_ptr_array_add (some, cyt_value_ref (cyt_value_get_item (roster, i)));
      cyt_classroom_order (self, "sV", "enrol", cyt_value_new_list_take (some));
    }
}

static void
unlist (CytClassroom *self, CytStudent *student)
{
  guint position;

  if (g_list_store_find (self->students, student, &position))
    g_list_store_remove (self->students, position);
}

static gboolean
drop (gpointer student, gpointer unused, gpointer user_data)
{
  CytClassroom *self = user_data;

  unlist (self, student);
  g_hash_table_remove (self->by_id, &((CytStudent *) student)->object);
  return TRUE;
}

static int
compare_students (gconstpointer a, gconstpointer b, gpointer unused)
{
  return g_utf8_collate (cyt_student_get_text (a, "name"), cyt_student_get_text (b, "name"))
           ?: g_strcmp0 (cyt_student_get_text (a, "id"), cyt_student_get_text (b, "id"));
}

static void
read_student (CytClassroom *self, CytObjectId id, CytValue *fields)
{
  CytStudent *student = g_hash_table_lookup (self->by_id, &id);

  g_hash_table_remove (self->unconfirmed, student);
  if (cyt_value_get_length (fields) == 0)
    {
      if (student != NULL)
        drop (student, NULL, self);
      return;
    }

  if (student == NULL)
    {
      student = cyt_student_new (self->session, id);
      g_hash_table_insert (self->by_id, &student->object, student);
    }

  gboolean has_new_place =
    student->fields == NULL
    || g_strcmp0 (cyt_student_get_text (student, "name"), cyt_value_lookup_string (fields, "name"))
         != 0;

  cyt_student_update (student, fields);
  if (has_new_place)
    {
      unlist (self, student);
      g_list_store_insert_sorted (self->students, student, compare_students, NULL);
    }
}

/* Directives */

static void
on_directive (CytClassroom *self, const char *name, const CytValue *values)
{
  const char *teacher, *text;
  CytValue *fields;
  CytObjectId id;

  if (g_str_equal (name, "Rules") && cyt_value_unpack (values, "l", &fields))
    read_rules (self, fields);
  else if (g_str_equal (name, "Announce") && cyt_value_unpack (values, "ss", &teacher, &text))
    {
      add_chat (self, CYT_CHAT_SAY, teacher, text);
      g_signal_emit (self, announced_signal, 0, teacher, text);
    }
  else if (!self->has_asked_for_board)
    return;
  else if (g_str_equal (name, "Student") && cyt_value_unpack (values, "ol", &id, &fields))
    read_student (self, id, fields);
  else if (g_str_equal (name, "Book") && cyt_value_unpack (values, "ol", &id, &fields)
           && g_hash_table_contains (self->by_id, &id))
    cyt_student_read_book (g_hash_table_lookup (self->by_id, &id), fields);
  else if (g_str_equal (name, "Class") && cyt_value_unpack (values, "l", &fields))
    {
      replace (&self->fields, fields);
      g_hash_table_foreach_remove (self->unconfirmed, drop, self);
      g_signal_emit (self, changed_signal, 0);
    }
}

static void
on_greeted (CytClassroom *self)
{
  self->has_asked_for_board = FALSE;
}

/* The object */

static void
close_student (gpointer student)
{
  cyt_student_close (student);
  g_object_unref (student);
}

static void
cyt_classroom_dispose (GObject *object)
{
  CytClassroom *self = CYT_CLASSROOM (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->rules, cyt_value_unref);
  g_clear_pointer (&self->fields, cyt_value_unref);
  g_clear_pointer (&self->by_id, g_hash_table_unref);
  g_clear_pointer (&self->unconfirmed, g_hash_table_unref);
  g_clear_object (&self->students);

  G_OBJECT_CLASS (cyt_classroom_parent_class)->dispose (object);
}

static void
cyt_classroom_class_init (CytClassroomClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = cyt_classroom_dispose;

  rules_changed_signal = g_signal_new ("rules-changed", CYT_TYPE_CLASSROOM, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  announced_signal = g_signal_new ("announced", CYT_TYPE_CLASSROOM, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  changed_signal = g_signal_new ("changed", CYT_TYPE_CLASSROOM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  refused_signal = g_signal_new ("refused", CYT_TYPE_CLASSROOM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
cyt_classroom_init (CytClassroom *self)
{
  self->cancellable = g_cancellable_new ();
  self->students = g_list_store_new (CYT_TYPE_STUDENT);
  self->by_id = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, close_student);
  self->unconfirmed = g_hash_table_new (NULL, NULL);
}

/* A server with no teacher sends no rules to replace the last one's. */
static void
on_crossed (CytClassroom *self)
{
  g_autoptr (CytValue) none = cyt_value_pack ("");

  read_rules (self, none);
}

CytClassroom *
cyt_classroom_new (CytSession *session)
{
  CytClassroom *self = g_object_new (CYT_TYPE_CLASSROOM, NULL);

  self->session = session;
  g_signal_connect_object (cyt_session_get_link (session), "directive", G_CALLBACK (on_directive),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (cyt_session_get_link (session), "crossed", G_CALLBACK (on_crossed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (cyt_session_get_link (session), "greeted", G_CALLBACK (on_greeted), self,
                           G_CONNECT_SWAPPED);
  return self;
}

CytSession *
cyt_classroom_get_session (CytClassroom *self)
{
  return self->session;
}
