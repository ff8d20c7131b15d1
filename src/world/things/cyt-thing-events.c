/* The fields and events of the first node in a Thing's geometry. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "world/session/cyt-session-private.h"
#include "world/things/cyt-conversion.h"
#include "world/things/cyt-thing-private.h"

typedef struct
{
  CytThing *thing;
  char *event;
  CytFieldType type;
  CytThingListenFunc callback;
} Listener;

void
cyt_thing_free_listener (gpointer data)
{
  Listener *listener = data;

  g_free (listener->event);
  g_free (listener);
}

static CytNode *
get_first_node (CytThing *self)
{
  const CytArray *roots = cyt_thing_has_geometry (self)
                            ? cyt_socket_get_model (cyt_thing_get_stub (self)->socket)->roots
                            : NULL;

  return cyt_array_length (roots) > 0 ? cyt_array_index (roots, CytNode *, 0) : NULL;
}

/* A late initialize() would undo what the server has sent, or pass for something the user did. */
static CytNode *
get_started_node (CytThing *self)
{
  if (cyt_thing_has_geometry (self))
    cyt_space_start_all_scripts (cyt_thing_get_stub (self)->space);
  return get_first_node (self);
}

gboolean
cyt_thing_check_type (const char *type, GError **error)
{
  CytFieldType known;

  if (!cyt_field_type_from_name (type, &known))
    g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_TYPE, _ ("“%s” is not a VRML type"), type);
  else if (cyt_field_types[known].scalar == CYT_SCALAR_NODE)
    g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_TYPE,
                 _ ("an %s cannot travel between server and client"), type);
  else
    return TRUE;
  return FALSE;
}

static const CytField *
find_event (
  CytThing *self, const char *event, const char *type_name, CytAccess access, GError **error)
{
  const CytNode *node = get_started_node (self);
  const CytField *field =
    node != NULL ? cyt_node_type_find_field (node->type, event, strlen (event), access) : NULL;
  if (!cyt_thing_check_type (type_name, error))
    g_prefix_error (error, "%s: ", event);
  else if (field == NULL)
    g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_NO_EVENT,
                 _ ("the first node of its file has no %s “%s”"),
                 access == CYT_ACCESS_IN ? "eventIn" : "eventOut", event);
  else if (!g_str_equal (cyt_field_types[field->type].name, type_name))
    g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_TYPE,
                 _ ("%s is an %s in its file, and not an %s"), event,
                 cyt_field_types[field->type].name, type_name);
  else
    return field;
  return NULL;
}

CytValue *
cyt_thing_get_field (CytThing *self, const char *name, GError **error)
{
  const CytNode *node = get_started_node (self);
  const CytField *field = NULL;

  if (node != NULL)
    field = cyt_node_type_find_field (node->type, name, strlen (name), CYT_ACCESS_INIT)
              ?: cyt_node_type_find_field (node->type, name, strlen (name), CYT_ACCESS_OUT);

  if (field == NULL)
    g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_NO_EVENT,
                 _ ("the first node of its file has no %s “%s”"), "field", name);
  else if (cyt_thing_check_type (cyt_field_types[field->type].name, error))
    return cyt_value_from_field (field->type, cyt_node_slot (node, field));
  return NULL;
}

gboolean
cyt_thing_send_event (CytThing *self,
                      const char *event,
                      const char *type,
                      CytValue *value,
                      CytSendMode mode,
                      GError **error)
{
  const CytField *in = find_event (self, event, type, CYT_ACCESS_IN, error);
  CytFieldValue converted;

  if (in == NULL)
    return FALSE;
  if (!cyt_field_from_value (in->type, value, &converted))
    {
      g_autofree char *text = cyt_value_to_text (value);

      g_set_error (error, CYT_THING_ERROR, CYT_THING_ERROR_TYPE, _ ("%s: %.60s is not an %s"),
                   event, text, type);
      return FALSE;
    }

  (mode == CYT_SEND_HISTORY ? cyt_node_send_as_history : cyt_node_send) (get_first_node (self), in,
                                                                         &converted);
  cyt_field_clear (in->type, &converted);
  return TRUE;
}

static void
on_event (gconstpointer field_value, gpointer user_data)
{
  const Listener *listener = user_data;
  g_autoptr (CytValue) value = cyt_value_from_field (listener->type, field_value);

  if (cyt_thing_get_stub (listener->thing) != NULL)
    listener->callback (listener->thing, listener->event, value);
}

gboolean
cyt_thing_listen (
  CytThing *self, const char *event, const char *type, CytThingListenFunc listener, GError **error)
{
  const CytField *out = find_event (self, event, type, CYT_ACCESS_OUT, error);

  if (out == NULL)
    return FALSE;

  Listener *added = g_new (Listener, 1);

  *added = (Listener){ self, g_strdup (event), out->type, listener };
  g_ptr_array_add (cyt_thing_get_listeners (self), added);
  cyt_node_listen (get_first_node (self), out, on_event, added);
  return TRUE;
}

void
cyt_thing_unlisten (CytThing *self, CytThingListenFunc listener)
{
  GPtrArray *listeners = cyt_thing_get_listeners (self);

  for (guint i = listeners->len; i-- > 0;)
    if (((Listener *) listeners->pdata[i])->callback == listener)
      {
        if (get_first_node (self) != NULL)
          cyt_node_unlisten (get_first_node (self), listeners->pdata[i]);
        g_ptr_array_remove_index (listeners, i);
      }
}
