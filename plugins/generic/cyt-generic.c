#include "generic/cyt-generic.h"

CYT_DEFINE_THING_CLASS (Generic, CytGeneric, cyt_generic)

static void
load_url (CytThing *thing)
{
  cyt_thing_load_geometry (thing, cyt_value_get_string (cyt_thing_get_value (thing, "url")));
}

static void
cyt_generic_updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_str_equal (name, "url"))
    load_url (thing);
}

static void
cyt_generic_class_init (CytGenericClass *klass)
{
  CYT_THING_CLASS (klass)->represented = load_url;
  CYT_THING_CLASS (klass)->updated = cyt_generic_updated;
}

static void
cyt_generic_init (CytGeneric *self)
{
}
