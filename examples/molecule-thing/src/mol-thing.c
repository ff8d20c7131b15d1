/* Molecule: shows the PDB file at "url". A click lets each student pick a style for themselves. */

#include <world/things/cyt-thing.h>

#include "mol-vrml.h"

typedef struct
{
  CytThing parent_instance;
  MolStyle style;
  char *given_style; /* the server's, which the student's own choice overrides until it changes */
} MolThing;

typedef CytThingClass MolThingClass;

CYT_DEFINE_THING_CLASS (Molecule, MolThing, mol_thing)

static char *
convert (GBytes *file, const CytValue *options, GCancellable *cancellable, GError **error)
{
  gint64 style, model, is_centred;

  cyt_value_unpack (options, "xxx", &style, &model, &is_centred);

  g_autoptr (MolStructure) structure =
    mol_pdb_read (file, (guint) CLAMP (model, 0, G_MAXINT), error);

  if (structure == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (is_centred)
    mol_structure_centre (structure);

  g_autofree char *nodes = mol_write_vrml (structure, (MolStyle) style);

  return g_strconcat ("TouchSensor {}\n", nodes, NULL);
}

static gint64
get_number (CytThing *thing, const char *name, gint64 fallback)
{
  const CytValue *value = cyt_thing_get_value (thing, name);

  return cyt_value_is (value, CYT_VALUE_INT) ? cyt_value_get_int (value) : fallback;
}

/* Asking for what is already shown does nothing, so any change can lead here. */
static void
show (CytThing *thing)
{
  MolThing *self = (MolThing *) thing;
  const char *style = cyt_value_get_string (cyt_thing_get_value (thing, "style")) ?: "";

  if (g_strcmp0 (style, self->given_style) != 0)
    {
      g_free (self->given_style);
      self->given_style = g_strdup (style);
      if (!mol_style_parse (style, &self->style) && style[0] != '\0')
        cyt_thing_report (
          thing, "its style “%.40s” is not space-filling, ball-and-stick or backbone", style);
    }

  g_autoptr (CytValue) options = cyt_value_pack ("ixx", self->style, get_number (thing, "model", 1),
                                                 get_number (thing, "centred", TRUE));

  cyt_thing_convert_geometry (thing, cyt_value_get_string (cyt_thing_get_value (thing, "url")),
                              convert, options);
}

static void
mol_thing_updated (CytThing *thing, const char *name, CytValue *value)
{
  show (thing);
}

static void
on_touched (CytThing *thing, const char *event, CytValue *value)
{
  g_autoptr (CytValue) commands = cyt_value_pack (
    "{ss{}}{ss{}}{ss{}}", "Space-filling", mol_style_names[MOL_SPACE_FILLING], "Ball and stick",
    mol_style_names[MOL_BALL_AND_STICK], "Backbone", mol_style_names[MOL_BACKBONE]);

  cyt_thing_show_commands (thing, cyt_value_get_string (cyt_thing_get_value (thing, "name")) ?: "",
                           commands);
}

static void
mol_thing_geometry_ready (CytThing *thing)
{
  cyt_thing_listen (thing, "touchTime", "SFTime", on_touched, NULL);
}

static void
mol_thing_chosen (CytThing *thing, const char *verb, CytValue *arguments)
{
  MolStyle style;

  if (mol_style_parse (verb, &style))
    {
      ((MolThing *) thing)->style = style;
      show (thing);
    }
  else
    CYT_THING_CLASS (mol_thing_parent_class)->chosen (thing, verb, arguments);
}

static void
mol_thing_finalize (GObject *object)
{
  g_free (((MolThing *) object)->given_style);

  G_OBJECT_CLASS (mol_thing_parent_class)->finalize (object);
}

static void
mol_thing_class_init (MolThingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mol_thing_finalize;
  klass->represented = show;
  klass->updated = mol_thing_updated;
  klass->geometry_ready = mol_thing_geometry_ready;
  klass->chosen = mol_thing_chosen;
}

static void
mol_thing_init (MolThing *self)
{
}
