/* Item: something to carry. Any file will do, since all of it is made to answer a click. */

#include "vrml-button/cyt-vrml-button.h"

typedef CytVrmlButton CytItem;
typedef CytVrmlButtonClass CytItemClass;

CYT_DEFINE_THING_CLASS (Item, CytItem, cyt_item)

#define CLICKABLE                                                                                  \
  "PROTO Item [ eventOut SFBool local_activate field MFNode parts [] ] {"                          \
  "  Group { children [ TouchSensor { isActive IS local_activate } Group { children IS parts } ] } }"

/* For one that has come from another server, where its file is. */
#define PARCEL                                                                                                                                     \
  "Transform { translation 0 0.13 0 children ["                                                                                                    \
  "  Shape { appearance Appearance { material Material { diffuseColor 0.76 0.58 0.38 ambientIntensity 1 } } geometry Box { size 0.36 0.26 0.3 } }" \
  "  Shape { appearance Appearance { material Material { diffuseColor 0.75 0.2 0.2 ambientIntensity 1 } } geometry Box { size 0.06 0.27 0.31 } } ] }"

static void
show (CytThing *thing)
{
  const char *url = cyt_value_get_string (cyt_thing_get_value (thing, "url")) ?: "";
  g_autofree char *escaped = g_uri_escape_string (
    url, G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
    FALSE);
  g_autofree char *vrml =
    g_strdup_printf (CLICKABLE "Item { parts Inline { url \"%s\" } }", escaped);

  cyt_thing_set_geometry (thing, url[0] != '\0' ? vrml : CLICKABLE "Item { parts " PARCEL " }");
}

static void
cyt_item_updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_str_equal (name, "url"))
    show (thing);
  else
    CYT_THING_CLASS (cyt_item_parent_class)->updated (thing, name, value);
}

static void
cyt_item_class_init (CytItemClass *klass)
{
  CYT_THING_CLASS (klass)->roles |= CYT_THING_PORTABLE;
  CYT_THING_CLASS (klass)->represented = show;
  CYT_THING_CLASS (klass)->updated = cyt_item_updated;
}

static void
cyt_item_init (CytItem *self)
{
}
