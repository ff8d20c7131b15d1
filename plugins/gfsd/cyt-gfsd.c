#include "gfsd/cyt-gfsd.h"

CYT_DEFINE_THING_CLASS (GFSD, CytGfsd, cyt_gfsd)

static void
show_state (CytThing *thing, CytSendMode mode)
{
  CytGfsd *self = (CytGfsd *) thing;
  CytValue *state = cyt_thing_get_value (thing, "state");
  g_autoptr (GError) error = NULL;

  if (state == NULL || !cyt_thing_has_geometry (thing))
    return;

  g_clear_pointer (&self->shown_state, cyt_value_unref);
  self->shown_state = cyt_value_ref (state);
  if (!cyt_thing_send_event (thing, "set_state", "SFInt32", state, mode, &error))
    cyt_thing_report (thing, "%s", error->message);
}

static void
cyt_gfsd_represented (CytThing *thing)
{
  CYT_THING_CLASS (cyt_gfsd_parent_class)->represented (thing);

  if (!cyt_value_equal (((CytGfsd *) thing)->shown_state, cyt_thing_get_value (thing, "state")))
    show_state (thing, CYT_SEND_HISTORY);
}

static void
cyt_gfsd_updated (CytThing *thing, const char *name, CytValue *value)
{
  CYT_THING_CLASS (cyt_gfsd_parent_class)->updated (thing, name, value);

  if (g_str_equal (name, "state"))
    show_state (thing, CYT_SEND_NEWS);
}

/* The state goes first, so that nothing it sets off can count as a press. */
static void
cyt_gfsd_geometry_ready (CytThing *thing)
{
  show_state (thing, CYT_SEND_HISTORY);

  CYT_THING_CLASS (cyt_gfsd_parent_class)->geometry_ready (thing);
}

static void
cyt_gfsd_finalize (GObject *object)
{
  g_clear_pointer (&((CytGfsd *) object)->shown_state, cyt_value_unref);

  G_OBJECT_CLASS (cyt_gfsd_parent_class)->finalize (object);
}

static void
cyt_gfsd_class_init (CytGfsdClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_gfsd_finalize;
  CYT_THING_CLASS (klass)->represented = cyt_gfsd_represented;
  CYT_THING_CLASS (klass)->updated = cyt_gfsd_updated;
  CYT_THING_CLASS (klass)->geometry_ready = cyt_gfsd_geometry_ready;
  klass->parent_class.activation_is_optional = TRUE;
}

static void
cyt_gfsd_init (CytGfsd *self)
{
}
