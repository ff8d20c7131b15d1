#include "world/panels/cyt-form.h"

/* More would take the window seconds to build. */
#define MAX_PARTS 100
#define MAX_OPTIONS 200
/* Any text of this length fits in a command, whatever its script. */
#define MAX_CHARACTERS 4000

G_DEFINE_FINAL_TYPE (CytForm, cyt_form, G_TYPE_OBJECT)

static guint edited_signal, refused_signal;

static const char *const kind_names[] = { "label", "entry", "page",  "actions",
                                          "one",   "many",  "order", "text" };

int
cyt_part_find_chosen (const CytPart *part, guint option)
{
  for (guint i = 0; i < part->chosen->len; i++)
    if (g_array_index (part->chosen, guint, i) == option)
      return i;
  return -1;
}

static gboolean
add_choice (CytPart *part, guint option)
{
  if (part->kind == CYT_PART_ONE)
    g_array_set_size (part->chosen, 0);
  if (part->chosen->len >= part->most || cyt_part_find_chosen (part, option) >= 0)
    return FALSE;
  g_array_append_val (part->chosen, option);
  return TRUE;
}

gboolean
cyt_form_choose (CytForm *self, CytPart *part, guint option, gboolean is_chosen)
{
  int place = cyt_part_find_chosen (part, option);

  if (is_chosen == (place >= 0))
    return TRUE;
  if (!is_chosen)
    g_array_remove_index (part->chosen, place);
  else if (!add_choice (part, option))
    return FALSE;
  g_signal_emit (self, edited_signal, 0);
  return TRUE;
}

void
cyt_form_write (CytForm *self, CytPart *part, const char *text)
{
  g_free (part->written);
  part->written = g_strdup (text);
  g_signal_emit (self, edited_signal, 0);
}

static CytValue *
get_answer (const CytPart *part)
{
  if (part->kind == CYT_PART_TEXT)
    return cyt_value_new_string (part->written);

  GPtrArray *values = g_ptr_array_new ();

  for (guint i = 0; i < part->chosen->len; i++)
    g_ptr_array_add (values,
                     cyt_value_new_string (
                       cyt_part_get_option (part, g_array_index (part->chosen, guint, i))->value));

  g_autoptr (CytValue) list = cyt_value_new_list_take (values);

  return part->kind == CYT_PART_ONE
           ? cyt_value_new_string (cyt_value_get_string (cyt_value_get_item (list, 0)) ?: "")
           : g_steal_pointer (&list);
}

CytValue *
cyt_form_get_arguments (CytForm *self, const CytOption *action)
{
  GPtrArray *arguments = g_ptr_array_new (), *answers = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (action->arguments); i++)
    g_ptr_array_add (arguments, cyt_value_ref (cyt_value_get_item (action->arguments, i)));
  for (guint i = 0; i < self->parts->len; i++)
    if (cyt_form_get_part (self, i)->kind >= CYT_PART_ONE)
      g_ptr_array_add (answers, cyt_value_pack ("sV", cyt_form_get_part (self, i)->id,
                                                get_answer (cyt_form_get_part (self, i))));
  g_ptr_array_add (arguments, cyt_value_new_list_take (answers));
  return cyt_value_new_list_take (arguments);
}

void
cyt_form_refuse (CytForm *self, const char *message)
{
  g_signal_emit (self, refused_signal, 0, message);
}

/* Reading */

static gboolean
read_options (CytPart *part, const CytValue *options)
{
  for (guint i = 0; i < cyt_value_get_length (options); i++)
    {
      const CytValue *item = cyt_value_get_item (options, i);
      gboolean is_action = part->kind == CYT_PART_ACTIONS;
      CytOption option = { .detail = cyt_value_get_string (cyt_value_get_item (item, 2 + is_action))
                                       ?: "" };

      if (i == MAX_OPTIONS
          || !cyt_value_unpack (item, is_action ? "ssl" : "ss", &option.label, &option.value,
                                &option.arguments))
        return FALSE;
      g_array_append_val (part->options, option);
    }
  return TRUE;
}

static void
read_answer (CytPart *part, const CytValue *answer)
{
  part->written = g_strdup (cyt_value_get_string (answer) ?: "");

  for (guint i = 0; i < MAX (cyt_value_get_length (answer), 1); i++)
    for (guint j = 0; j < part->options->len; j++)
      if (g_strcmp0 (cyt_value_get_string (cyt_value_get_item (answer, i) ?: answer),
                     cyt_part_get_option (part, j)->value)
          == 0)
        add_choice (part, j);
}

static void
clear_part (gpointer data)
{
  CytPart *part = data;

  g_array_unref (part->options);
  g_array_unref (part->chosen);
  g_free (part->written);
}

/* A kind that is not known is left out. */
static gboolean
read_part (CytForm *self, const CytValue *fields)
{
  const char *kind = cyt_value_lookup_string (fields, "kind");
  gint64 most = cyt_value_get_int (cyt_value_lookup (fields, "most"));

  for (guint i = 0; i < G_N_ELEMENTS (kind_names); i++)
    {
      if (g_strcmp0 (kind, kind_names[i]) != 0)
        continue;

      CytPart part = { i,
                       cyt_value_lookup_string (fields, "id") ?: "",
                       cyt_value_lookup_string (fields, "label") ?: "",
                       cyt_value_lookup_string (fields, "text") ?: "",
                       cyt_value_lookup_string (fields, "style") ?: "",
                       g_array_new (FALSE, FALSE, sizeof (CytOption)),
                       most > 0 && most < MAX_CHARACTERS ? most : MAX_CHARACTERS,
                       g_array_new (FALSE, FALSE, sizeof (guint)) };
      gboolean is_sound = read_options (&part, cyt_value_lookup (fields, "options"));

      read_answer (&part, cyt_value_lookup (fields, "value"));
      g_array_append_val (self->parts, part);
      return is_sound;
    }
  return kind != NULL;
}

CytForm *
cyt_form_new (const CytValue *values)
{
  g_autoptr (CytForm) self = g_object_new (CYT_TYPE_FORM, NULL);
  const char *id, *title;
  CytValue *parts;

  self->source = cyt_value_ref ((CytValue *) values);
  if (!cyt_value_unpack (values, "ssol", &id, &title, &self->object, &parts)
      || cyt_value_get_length (parts) > MAX_PARTS)
    return NULL;
  if (!cyt_value_unpack (cyt_value_get_item (values, 4), "sl", &self->draft.value,
                         &self->draft.arguments))
    self->draft.value = NULL;

  for (guint i = 0; i < cyt_value_get_length (parts); i++)
    if (!read_part (self, cyt_value_get_item (parts, i)))
      return NULL;
  return g_steal_pointer (&self);
}

static void
cyt_form_finalize (GObject *object)
{
  g_array_unref (CYT_FORM (object)->parts);
  cyt_value_unref (CYT_FORM (object)->source);

  G_OBJECT_CLASS (cyt_form_parent_class)->finalize (object);
}

static void
cyt_form_class_init (CytFormClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_form_finalize;

  edited_signal =
    g_signal_new ("edited", CYT_TYPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  refused_signal = g_signal_new ("refused", CYT_TYPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
cyt_form_init (CytForm *self)
{
  self->parts = g_array_new (FALSE, FALSE, sizeof (CytPart));
  g_array_set_clear_func (self->parts, clear_part);
}
