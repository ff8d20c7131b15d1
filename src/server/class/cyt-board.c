#include "server/class/cyt-board.h"

#include "server/class/cyt-roll.h"

struct _CytBoard
{
  CytClass *class;
  GPtrArray *teachers;
  guint source;

  /* As they were last sent. */
  CytValue *fields;
  GHashTable *students; /* by id */
};

static GHashTable *
new_students (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free,
                                (GDestroyNotify) cyt_value_unref);
}

static CytValue *
describe_class (const CytClass *class)
{
  const CytObject *record = class->record;
  const CytLesson *assigned = cyt_class_get_lesson (class);

  return cyt_value_pack (
    "{ss}{ss}{sx}{sx}{sx}{si}{ss}{sV}", "title", cyt_object_get_name (record), "stage",
    cyt_object_get_string (record, "stage"), "paused", cyt_class_get_number (record, "paused"),
    "chat", cyt_class_get_number (record, "chat"), "sharing",
    cyt_class_get_number (record, "sharing"), "leading", class->leader != NULL, "lesson",
    assigned != NULL ? assigned->id : "", "lessons", cyt_teaching_list_lessons (class->realm));
}

/* Takes @fields. */
static void
tell_student (const CytBoard *self, CytObjectId id, CytValue *fields)
{
  for (guint i = 0; i < self->teachers->len; i++)
    cyt_player_tell (self->teachers->pdata[i], "Student", "ov", id, fields);
  cyt_value_unref (fields);
}

static gboolean
refresh_students (CytBoard *self)
{
  g_autoptr (GPtrArray) students = cyt_roll_list (self->class);
  g_autoptr (GHashTable) before = g_steal_pointer (&self->students);
  gboolean has_changed = FALSE;
  GHashTableIter iter;
  const CytObjectId *gone;

  self->students = new_students ();
  for (guint i = 0; i < students->len; i++)
    {
      CytObjectId id = ((CytPlayer *) students->pdata[i])->body->id;
      CytValue *fields = cyt_roll_describe (students->pdata[i], cyt_class_get_lesson (self->class));

      if (!cyt_value_equal (fields, g_hash_table_lookup (before, &id)))
        {
          tell_student (self, id, cyt_value_ref (fields));
          has_changed = TRUE;
        }
      g_hash_table_remove (before, &id);
      g_hash_table_insert (self->students, g_memdup2 (&id, sizeof id), fields);
    }

  for (g_hash_table_iter_init (&iter, before);
       g_hash_table_iter_next (&iter, (gpointer *) &gone, NULL);)
    tell_student (self, *gone, cyt_value_pack (""));
  return has_changed || g_hash_table_size (before) > 0;
}

void
cyt_board_refresh (CytBoard *self)
{
  if (self->teachers->len == 0)
    return;

  CYT_IN_LANGUAGE (((CytPlayer *) self->teachers->pdata[0])->language);
  g_autoptr (CytValue) fields = describe_class (self->class);

  /* It comes last, as the sign that the students are up to date too. */
  if (refresh_students (self) || !cyt_value_equal (fields, self->fields))
    for (guint i = 0; i < self->teachers->len; i++)
      cyt_player_tell (self->teachers->pdata[i], "Class", "v", fields);

  g_clear_pointer (&self->fields, cyt_value_unref);
  self->fields = g_steal_pointer (&fields);
}

static gboolean
on_second (gpointer self)
{
  cyt_board_refresh (self);
  return G_SOURCE_CONTINUE;
}

void
cyt_board_subscribe (CytBoard *self, CytPlayer *teacher)
{
  /* The others must first hear of any student who has gone. */
  cyt_board_unsubscribe (self, teacher);
  cyt_board_refresh (self);

  g_ptr_array_add (self->teachers, teacher);
  g_hash_table_remove_all (self->students);
  g_clear_pointer (&self->fields, cyt_value_unref);
  cyt_board_refresh (self);
  if (self->source == 0)
    self->source = g_timeout_add_seconds (1, on_second, self);
}

void
cyt_board_unsubscribe (CytBoard *self, const CytPlayer *teacher)
{
  g_ptr_array_remove (self->teachers, (gpointer) teacher);
}

CytBoard *
cyt_board_new (CytClass *class)
{
  CytBoard *self = g_new (CytBoard, 1);

  *self = (CytBoard){ class, g_ptr_array_new (), .students = new_students () };
  return self;
}

void
cyt_board_free (CytBoard *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_pointer (&self->fields, cyt_value_unref);
  g_hash_table_unref (self->students);
  g_ptr_array_unref (self->teachers);
  g_free (self);
}
