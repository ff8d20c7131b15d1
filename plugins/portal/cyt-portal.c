/* Portal: a VRMLButton that is also set off by going into it, that draws in whoever clicks it, and
 * that loads the place beyond ahead of time. The server says who gets through. */

#include "cyt-portal-resources.h"
#include "vrml-button/cyt-vrml-button.h"

/* One who arrives within a portal has not gone into it. */
#define ARRIVAL_GRACE_US (G_USEC_PER_SEC / 2)

typedef struct
{
  CytVrmlButton parent_instance;

  gint64 ready_at;
  gboolean is_passing;
} CytPortal;

typedef CytVrmlButtonClass CytPortalClass;

CYT_DEFINE_THING_CLASS (Portal, CytPortal, cyt_portal)

static gboolean
is_open (CytThing *thing)
{
  return cyt_thing_get_value (thing, "open") == NULL
         || cyt_value_get_int (cyt_thing_get_value (thing, "open")) != 0;
}

/* A portal's file need have none of these events. Takes @value. */
static void
offer (CytThing *thing, const char *event, const char *type, CytValue *value, CytSendMode mode)
{
  g_autoptr (CytValue) taken = value;
  g_autoptr (GError) error = NULL;

  if (!cyt_thing_send_event (thing, event, type, taken, mode, &error)
      && error->code != CYT_THING_ERROR_NO_EVENT)
    cyt_thing_report (thing, "%s", error->message);
}

static void
show_state (CytThing *thing, CytSendMode mode)
{
  offer (thing, "set_state", "SFInt32", cyt_value_new_int (is_open (thing)), mode);
  offer (thing, "set_label", "MFString",
         cyt_value_pack ("s", cyt_value_get_string (cyt_thing_get_value (thing, "name")) ?: ""),
         mode);
  if (cyt_thing_get_value (thing, "tint") != NULL)
    offer (thing, "set_tint", "SFColor", cyt_value_ref (cyt_thing_get_value (thing, "tint")), mode);
}

static void
load (CytThing *thing)
{
  const char *url = cyt_value_get_string (cyt_thing_get_value (thing, "url")) ?: "";
  g_autoptr (GBytes) ring =
    g_resource_lookup_data (cyt_portal_get_resource (), "/org/cytosol/portal/portal.wrl",
                            G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  if (url[0] != '\0')
    cyt_thing_load_geometry (thing, url);
  else
    cyt_thing_set_geometry (thing, g_bytes_get_data (ring, NULL));
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytThing) thing = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_thing_call_finish (result, &error);

  ((CytPortal *) thing)->is_passing = FALSE;
  cyt_thing_release_viewer (thing);
  if (error != NULL)
    cyt_thing_tell_user (thing, error->message);
}

/* Takes a reference to @thing. */
static gboolean
ask_to_pass (gpointer thing)
{
  if (cyt_thing_has_geometry (thing))
    cyt_thing_call_async (thing, "activate", NULL, NULL, on_answered, thing);
  else
    g_object_unref (thing);
  return G_SOURCE_REMOVE;
}

static void
pass (CytPortal *self, gboolean draws_in)
{
  if (self->is_passing)
    return;

  self->is_passing = TRUE;

  guint milliseconds = draws_in ? 1000 * cyt_thing_draw_viewer (CYT_THING (self)) : 0;

  if (milliseconds > 0)
    g_timeout_add (milliseconds, ask_to_pass, g_object_ref (CYT_THING (self)));
  else
    ask_to_pass (g_object_ref (CYT_THING (self)));
}

static void
cyt_portal_activate (CytVrmlButton *button)
{
  pass ((CytPortal *) button, is_open (CYT_THING (button)));
}

static void
on_local_enter (CytThing *thing, const char *event, CytValue *value)
{
  CytPortal *self = (CytPortal *) thing;

  if (cyt_value_get_int (value) != 0 && g_get_monotonic_time () - self->ready_at > ARRIVAL_GRACE_US)
    pass (self, FALSE);
}

static void
cyt_portal_geometry_ready (CytThing *thing)
{
  const CytValue *beyond = cyt_thing_get_value (thing, "beyond");

  show_state (thing, CYT_SEND_HISTORY);
  CYT_THING_CLASS (cyt_portal_parent_class)->geometry_ready (thing);

  ((CytPortal *) thing)->ready_at = g_get_monotonic_time ();
  ((CytPortal *) thing)->is_passing = FALSE;
  cyt_thing_listen (thing, "local_enter", "SFBool", on_local_enter, NULL);
  for (guint i = 0; i < cyt_value_get_length (beyond); i++)
    cyt_thing_preload (thing, cyt_value_get_string (cyt_value_get_item (beyond, i)) ?: "");
}

static void
cyt_portal_represented (CytThing *thing)
{
  load (thing);
  show_state (thing, CYT_SEND_HISTORY);
}

static void
cyt_portal_updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_str_equal (name, "url"))
    load (thing);
  else if (g_strv_contains ((const char *[]){ "open", "name", "tint", NULL }, name))
    show_state (thing, CYT_SEND_NEWS);
}

static void
cyt_portal_class_init (CytPortalClass *klass)
{
  CYT_THING_CLASS (klass)->represented = cyt_portal_represented;
  CYT_THING_CLASS (klass)->updated = cyt_portal_updated;
  CYT_THING_CLASS (klass)->geometry_ready = cyt_portal_geometry_ready;
  klass->activation_is_optional = TRUE;
  klass->activate = cyt_portal_activate;
}

static void
cyt_portal_init (CytPortal *self)
{
}
