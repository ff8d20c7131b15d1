/* GenericIO: joins an object's properties to its file's events. Each name in "vrml_inputs" goes
 * to set_NAME, and each in "vrml_outputs" comes back from NAME_changed. */

#include <string.h>

#include "vrml-button/cyt-vrml-button.h"

#define MAX_EARLY_EVENTS 1000
#define OUTPUT_SUFFIX "_changed"

typedef struct
{
  CytVrmlButton parent_instance;

  /* The inputs that had a property in the representation, and the value that each last showed.
   * Any other input is an event with no state, and is never repeated. */
  GHashTable *states;
  GQueue early_events;    /* of {name, value}: stateless ones that came before the geometry */
  const char *delivering; /* the input whose cascade is under way */
} CytGenericIo;

typedef CytVrmlButtonClass CytGenericIoClass;

CYT_DEFINE_THING_CLASS (GenericIO, CytGenericIo, cyt_generic_io)

/* Returns: (nullable): the type that the list of {name, type} in @property gives for @name */
static const char *
declared_type (CytThing *thing, const char *property, const char *name)
{
  return cyt_value_lookup_string (cyt_thing_get_value (thing, property), name);
}

/* Returns: (nullable): the name in the @index-th {name, type} of @property */
static const char *
declared_name (CytThing *thing, const char *property, guint index)
{
  const char *name, *type;

  return cyt_value_unpack (cyt_value_get_item (cyt_thing_get_value (thing, property), index), "ss",
                           &name, &type)
           ? name
           : NULL;
}

static guint
count_declared (CytThing *thing, const char *property)
{
  return cyt_value_get_length (cyt_thing_get_value (thing, property));
}

static void
unref_if_set (gpointer value)
{
  if (value != NULL)
    cyt_value_unref (value);
}

static void
remember_state (CytGenericIo *self, const char *name, CytValue *value)
{
  if (g_hash_table_contains (self->states, name))
    g_hash_table_insert (self->states, g_strdup (name), cyt_value_ref (value));
}

static void
deliver (CytGenericIo *self, const char *name, CytValue *value, CytSendMode mode)
{
  CytThing *thing = CYT_THING (self);
  const char *type = declared_type (thing, "vrml_inputs", name);
  g_autofree char *event = g_strconcat ("set_", name, NULL);
  g_autoptr (GError) error = NULL;

  if (type == NULL || !cyt_thing_has_geometry (thing))
    return;

  remember_state (self, name, value);
  self->delivering = name;
  if (!cyt_thing_send_event (thing, event, type, value, mode, &error))
    cyt_thing_report (thing, "%s", error->message);
  self->delivering = NULL;
}

static void
deliver_state (CytGenericIo *self, const char *name, gboolean even_if_shown)
{
  CytValue *value = name != NULL ? cyt_thing_get_value (CYT_THING (self), name) : NULL;
  CytValue *shown;

  if (value != NULL && g_hash_table_lookup_extended (self->states, name, NULL, (gpointer *) &shown)
      && (even_if_shown || !cyt_value_equal (shown, value)))
    deliver (self, name, value, CYT_SEND_HISTORY);
}

static void
deliver_states (CytGenericIo *self, gboolean even_if_shown)
{
  for (guint i = 0; i < count_declared (CYT_THING (self), "vrml_inputs"); i++)
    deliver_state (self, declared_name (CYT_THING (self), "vrml_inputs", i), even_if_shown);
}

static void
on_output (CytThing *thing, const char *event, CytValue *value)
{
  CytGenericIo *self = (CytGenericIo *) thing;
  g_autofree char *name = g_strndup (event, strlen (event) - strlen (OUTPUT_SUFFIX));

  /* An output that only repeats its own input, at once or later, would echo round the room. */
  if (g_strcmp0 (name, self->delivering) == 0)
    {
      remember_state (self, name, value);
      return;
    }
  if (cyt_value_equal (value, g_hash_table_lookup (self->states, name)))
    return;

  remember_state (self, name, value);
  cyt_thing_update (thing, name, value);
}

static void
listen_to_outputs (CytThing *thing)
{
  cyt_thing_unlisten (thing, on_output);

  for (guint i = 0; cyt_thing_has_geometry (thing) && i < count_declared (thing, "vrml_outputs");
       i++)
    {
      const char *name = declared_name (thing, "vrml_outputs", i);
      g_autofree char *event = g_strconcat (name, OUTPUT_SUFFIX, NULL);
      g_autoptr (GError) error = NULL;

      if (name != NULL
          && !cyt_thing_listen (thing, event, declared_type (thing, "vrml_outputs", name) ?: "",
                                on_output, &error))
        cyt_thing_report (thing, "%s", error->message);
    }
}

static void
read_declarations (CytGenericIo *self)
{
  CytThing *thing = CYT_THING (self);

  for (guint i = 0; i < count_declared (thing, "vrml_inputs"); i++)
    {
      const char *name = declared_name (thing, "vrml_inputs", i);
      g_autoptr (GError) error = NULL;

      if (name == NULL)
        continue;
      if (!cyt_thing_check_type (declared_type (thing, "vrml_inputs", name) ?: "", &error))
        cyt_thing_report (thing, "set_%s: %s", name, error->message);
      if (cyt_thing_get_value (thing, name) != NULL && !g_hash_table_contains (self->states, name))
        g_hash_table_insert (self->states, g_strdup (name), NULL);
    }

  listen_to_outputs (thing);
  deliver_states (self, FALSE);
}

static void
cyt_generic_io_represented (CytThing *thing)
{
  CYT_THING_CLASS (cyt_generic_io_parent_class)->represented (thing);

  read_declarations ((CytGenericIo *) thing);
}

static void
cyt_generic_io_updated (CytThing *thing, const char *name, CytValue *value)
{
  CytGenericIo *self = (CytGenericIo *) thing;

  CYT_THING_CLASS (cyt_generic_io_parent_class)->updated (thing, name, value);

  if (g_str_equal (name, "vrml_inputs") || g_str_equal (name, "vrml_outputs"))
    read_declarations (self);
  else if (cyt_thing_has_geometry (thing))
    deliver (self, name, value, CYT_SEND_NEWS);
  else if (declared_type (thing, "vrml_inputs", name) != NULL
           && !g_hash_table_contains (self->states, name))
    {
      g_queue_push_tail (&self->early_events, cyt_value_pack ("sv", name, value));
      if (self->early_events.length > MAX_EARLY_EVENTS)
        cyt_value_unref (g_queue_pop_head (&self->early_events));
    }
}

static void
cyt_generic_io_geometry_ready (CytThing *thing)
{
  CytGenericIo *self = (CytGenericIo *) thing;

  CYT_THING_CLASS (cyt_generic_io_parent_class)->geometry_ready (thing);

  listen_to_outputs (thing);
  deliver_states (self, TRUE);
  while (self->early_events.length > 0)
    {
      g_autoptr (CytValue) event = g_queue_pop_head (&self->early_events);

      deliver (self, cyt_value_get_string (cyt_value_get_item (event, 0)),
               cyt_value_get_item (event, 1), CYT_SEND_NEWS);
    }
}

static void
cyt_generic_io_moved (CytThing *thing)
{
  CYT_THING_CLASS (cyt_generic_io_parent_class)->moved (thing);

  for (guint i = 0; i < count_declared (thing, "vrml_specials"); i++)
    {
      const char *name =
        cyt_value_get_string (cyt_value_get_item (cyt_thing_get_value (thing, "vrml_specials"), i));

      if (name != NULL && cyt_thing_get_value (thing, name) != NULL)
        deliver ((CytGenericIo *) thing, name, cyt_thing_get_value (thing, name), CYT_SEND_NEWS);
    }
}

static void
cyt_generic_io_finalize (GObject *object)
{
  CytGenericIo *self = (CytGenericIo *) object;

  g_hash_table_unref (self->states);
  g_queue_clear_full (&self->early_events, unref_if_set);

  G_OBJECT_CLASS (cyt_generic_io_parent_class)->finalize (object);
}

static void
cyt_generic_io_class_init (CytGenericIoClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_generic_io_finalize;
  CYT_THING_CLASS (klass)->represented = cyt_generic_io_represented;
  CYT_THING_CLASS (klass)->updated = cyt_generic_io_updated;
  CYT_THING_CLASS (klass)->geometry_ready = cyt_generic_io_geometry_ready;
  CYT_THING_CLASS (klass)->moved = cyt_generic_io_moved;
  klass->activation_is_optional = TRUE;
}

static void
cyt_generic_io_init (CytGenericIo *self)
{
  self->states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, unref_if_set);
}
