#include "world/class/cyt-student.h"

#include "world/panels/cyt-album.h"

G_DEFINE_FINAL_TYPE (CytStudent, cyt_student, G_TYPE_OBJECT)

static guint changed_signal;

static void
cyt_student_finalize (GObject *object)
{
  CytStudent *self = CYT_STUDENT (object);

  g_clear_pointer (&self->fields, cyt_value_unref);
  g_object_unref (self->album);
  cyt_panels_free (self->book);

  G_OBJECT_CLASS (cyt_student_parent_class)->finalize (object);
}

static void
cyt_student_class_init (CytStudentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_student_finalize;

  changed_signal = g_signal_new ("changed", CYT_TYPE_STUDENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
cyt_student_init (CytStudent *self)
{
  self->book = cyt_panels_new ();
}

CytStudent *
cyt_student_new (CytSession *session, CytObjectId object)
{
  CytStudent *self = g_object_new (CYT_TYPE_STUDENT, NULL);

  self->session = session;
  self->object = object;
  self->album = cyt_album_new (session, self->book);
  return self;
}

void
cyt_student_update (CytStudent *self, CytValue *fields)
{
  g_clear_pointer (&self->fields, cyt_value_unref);
  self->fields = cyt_value_ref (fields);
  g_signal_emit (self, changed_signal, 0);
}

void
cyt_student_close (CytStudent *self)
{
  cyt_album_close (self->album);
  self->session = NULL;
}

const char *
cyt_student_get_text (const CytStudent *self, const char *name)
{
  return cyt_value_lookup_string (self->fields, name) ?: "";
}

gint64
cyt_student_get_number (const CytStudent *self, const char *name)
{
  return cyt_value_get_int (cyt_value_lookup (self->fields, name));
}

CytValue *
cyt_student_get_work (const CytStudent *self, const char *name)
{
  return cyt_value_lookup (cyt_value_lookup (self->fields, "work"), name);
}

CytValue *
cyt_student_get_mark (const CytStudent *self, const char *name)
{
  return cyt_value_lookup (cyt_value_lookup (self->fields, "marks"), name);
}

guint
cyt_student_count_done (const CytStudent *self, guint *set)
{
  const CytValue *items = cyt_student_get_work (self, "items");
  double points, out_of;
  gint64 is_done;
  guint done = 0;

  *set = 0;
  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (items, i), "ffx", &points, &out_of, &is_done); i++)
    {
      *set += out_of > 0;
      done += out_of > 0 && is_done;
    }
  return done;
}

void
cyt_student_fetch_book (CytStudent *self)
{
  if (self->session == NULL)
    return;

  const char *own = cyt_album_get_address (cyt_session_get_album (self->session));
  g_autofree char *theirs =
    own != NULL ? g_strdup_printf ("%s%" G_GINT64_FORMAT "/", own, self->object) : NULL;

  cyt_album_set_address (self->album, theirs);
  self->is_awaiting_book = TRUE;
  cyt_link_send (cyt_session_get_link (self->session), NULL, "book", "o", self->object);
}

void
cyt_student_read_book (CytStudent *self, const CytValue *entry)
{
  if (cyt_value_get_length (entry) > 0)
    cyt_panels_read (self->book, "Entry", entry);
  else
    self->is_awaiting_book = FALSE;
}

gboolean
cyt_student_has_book (CytStudent *self)
{
  return !self->is_awaiting_book && !cyt_album_is_busy (self->album);
}
