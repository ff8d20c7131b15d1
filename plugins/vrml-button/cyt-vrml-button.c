#include "vrml-button/cyt-vrml-button.h"

CYT_DEFINE_THING_CLASS (VRMLButton, CytVrmlButton, cyt_vrml_button)

static CytVrmlButtonClass *
get_class (CytThing *thing)
{
  return (CytVrmlButtonClass *) CYT_THING_GET_CLASS (thing);
}

static void
cyt_vrml_button_activate (CytVrmlButton *self)
{
  cyt_thing_call_async (CYT_THING (self), "activate", NULL, NULL, NULL, NULL);
}

static void
on_local_activate (CytThing *thing, const char *event, CytValue *value)
{
  if (cyt_value_get_int (value) != 0)
    get_class (thing)->activate ((CytVrmlButton *) thing);
}

static void
cyt_vrml_button_geometry_ready (CytThing *thing)
{
  g_autoptr (GError) error = NULL;

  CYT_THING_CLASS (cyt_vrml_button_parent_class)->geometry_ready (thing);

  if (!cyt_thing_listen (thing, "local_activate", "SFBool", on_local_activate, &error)
      && !(get_class (thing)->activation_is_optional && error->code == CYT_THING_ERROR_NO_EVENT))
    cyt_thing_report (thing, "%s", error->message);
}

static void
cyt_vrml_button_class_init (CytVrmlButtonClass *klass)
{
  CYT_THING_CLASS (klass)->geometry_ready = cyt_vrml_button_geometry_ready;
  klass->activate = cyt_vrml_button_activate;
}

static void
cyt_vrml_button_init (CytVrmlButton *self)
{
}
