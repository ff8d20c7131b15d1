/* MyThing: a ball of the colour that the server gives, which offers commands when it is clicked. */

#include <vrml-button/cyt-vrml-button.h>

/* A Thing's events and fields are those of the first node in its geometry. */
static const char geometry[] =
  "PROTO Ball [ exposedField SFColor colour 1 1 1  eventOut SFBool local_activate ] {"
  "  Group { children ["
  "    TouchSensor { isActive IS local_activate }"
  "    Shape {"
  "      appearance Appearance { material Material { diffuseColor IS colour } }"
  "      geometry Sphere { radius 0.5 }"
  "    }"
  "  ] }"
  "}"
  "Ball {}";

typedef struct
{
  CytVrmlButton parent_instance;
  int clicks;
} MyThingThing;

typedef CytVrmlButtonClass MyThingThingClass;

CYT_DEFINE_THING_CLASS (MyThing, MyThingThing, my_thing_thing)

static void
show_colour (CytThing *thing, CytSendMode mode)
{
  CytValue *colour = cyt_thing_get_value (thing, "colour");
  g_autoptr (GError) error = NULL;

  if (colour != NULL && cyt_thing_has_geometry (thing)
      && !cyt_thing_send_event (thing, "set_colour", "SFColor", colour, mode, &error))
    cyt_thing_report (thing, "%s", error->message);
}

/* This does not chain up, since the parent would load the file at "url". */
static void
represented (CytThing *thing)
{
  cyt_thing_set_geometry (thing, geometry);
  show_colour (thing, CYT_SEND_HISTORY);
}

static void
updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_str_equal (name, "colour"))
    show_colour (thing, CYT_SEND_NEWS);
}

static void
geometry_ready (CytThing *thing)
{
  CYT_THING_CLASS (my_thing_thing_parent_class)->geometry_ready (thing);
  show_colour (thing, CYT_SEND_HISTORY);
}

static void
activate (CytVrmlButton *button)
{
  g_autoptr (CytValue) commands =
    cyt_value_pack ("{ss{}}{ss{}}", "Paint it for everyone", "paint", "Note my clicks", "count");

  ((MyThingThing *) button)->clicks++;
  cyt_thing_show_commands (CYT_THING (button), "What shall be done with the ball?", commands);
}

/* "count" is done here. The parent sends any other verb to the server. */
static void
chosen (CytThing *thing, const char *verb, CytValue *arguments)
{
  g_autofree char *note =
    g_strdup_printf ("Clicks on the ball: %d", ((MyThingThing *) thing)->clicks);

  if (g_str_equal (verb, "count"))
    cyt_thing_write_note (thing, note);
  else
    CYT_THING_CLASS (my_thing_thing_parent_class)->chosen (thing, verb, arguments);
}

static void
my_thing_thing_class_init (MyThingThingClass *klass)
{
  CYT_THING_CLASS (klass)->represented = represented;
  CYT_THING_CLASS (klass)->updated = updated;
  CYT_THING_CLASS (klass)->geometry_ready = geometry_ready;
  CYT_THING_CLASS (klass)->chosen = chosen;
  klass->activate = activate;
}

static void
my_thing_thing_init (MyThingThing *self)
{
}
