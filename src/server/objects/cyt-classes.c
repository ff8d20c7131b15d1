#include "config.h"

#include "server/objects/cyt-classes.h"

#include <glib/gi18n.h>

#include "server/building/cyt-building.h"
#include "server/building/cyt-kit.h"
#include "server/items/cyt-avatars.h"
#include "server/items/cyt-carrying.h"
#include "server/items/cyt-files.h"
#include "server/links/cyt-passports.h"
#include "server/links/cyt-travel.h"
#include "server/objects/cyt-places.h"
#include "server/objects/cyt-robot.h"
#include "server/players/cyt-player-verbs.h"

/* Properties */

static CytValue *
compute_contents (const CytObject *object, const CytPlayer *player)
{
  return cyt_objects_to_value (object->contents, player);
}

static CytValue *
compute_location (const CytObject *object, const CytPlayer *player)
{
  return cyt_value_new_object (cyt_object_get_id (object->location));
}

static gboolean
check_positive (const CytObject *object, const CytValue *value, GError **error)
{
  return cyt_value_get_float (value) > 0 || cyt_refuse (error, _ ("it must be more than 0"));
}

const CytPropertyRules cyt_positive_rules = { .check = check_positive };

static gboolean
check_bounds (const CytObject *object, const CytValue *value, GError **error)
{
  double least[3], most[3];

  return (cyt_value_get_length (value) == 2
          && cyt_value_get_floats (cyt_value_get_item (value, 0), least, 3)
          && cyt_value_get_floats (cyt_value_get_item (value, 1), most, 3) && least[0] <= most[0]
          && least[1] <= most[1] && least[2] <= most[2])
         || cyt_refuse (
           error,
           _ (
             "it must be the least corner and then the greatest, such as [[-5, 0, -5], [5, 3, 5]]"));
}

static gboolean
check_viewpoint (const CytObject *object, const CytValue *value, GError **error)
{
  g_autoptr (CytValue) pose = cyt_pose_from_fields (value, error);

  return pose != NULL;
}

static gboolean
check_state (const CytObject *object, const CytValue *value, GError **error)
{
  return (cyt_value_get_int (value) >= 0
          && cyt_value_get_int (value)
               < cyt_value_get_int (cyt_object_get (object, "states", NULL)))
         || cyt_refuse (error, _ ("it must be at least 0, and less than “states”"));
}

/* Verbs */

static CytValue *
button_activate (const CytCall *call, GError **error)
{
  return cyt_value_new_int (0);
}

static CytValue *
gfsd_activate (const CytCall *call, GError **error)
{
  gint64 state = cyt_value_get_int (cyt_object_get (call->object, "state", call->player));
  gint64 count = cyt_value_get_int (cyt_object_get (call->object, "states", call->player));
  g_autoptr (CytValue) next = cyt_value_new_int (state + 1 < count ? state + 1 : 0);

  return cyt_realm_set (call->realm, call->object, "state", next, call->player, error)
           ? g_steal_pointer (&next)
           : NULL;
}

/* For a client that loads no models, and so cannot see which have a button. Every GenericIO
 * inherits the verb, but few have a use for it. */
static CytValue *
compute_can_activate (const CytObject *object, const CytPlayer *player)
{
  const CytVerb *verb = cyt_object_find_verb (object, "activate", NULL);

  return verb != NULL && verb->is_published
             && (verb->run != button_activate
                 || cyt_object_get (object, "vrml_inputs", NULL) == NULL)
           ? cyt_value_new_int (TRUE)
           : NULL;
}

/* Classes */

CytProperty *
cyt_class_publish (CytObject *class, const char *name, const char *type, CytValue *value)
{
  CytProperty *property = cyt_object_define (class, name, type, value);

  property->flags |= CYT_PROPERTY_PUBLISHED;
  return property;
}

CytObject *
cyt_classes_add (GHashTable *classes, const char *name, CytObject *parent, const char *client_class)
{
  CytObject *class = cyt_object_new (CYT_NOTHING, name, parent);

  if (client_class != NULL)
    cyt_class_publish (class, "Class", "SFString", cyt_value_new_string (client_class));
  g_hash_table_insert (classes, class->key, class);
  return class;
}

GHashTable *
cyt_classes_new (void)
{
  static const CytPropertyRules contents = { compute_contents }, location = { compute_location },
                                can_activate = { compute_can_activate },
                                bounds = { .check = check_bounds },
                                viewpoint = { .check = check_viewpoint },
                                state = { .check = check_state };
  GHashTable *classes =
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) cyt_object_free);
  CytObject *thing = cyt_classes_add (classes, "Thing", NULL, "Generic");
  CytObject *player = cyt_classes_add (classes, "Player", thing, "Player");
  CytObject *generic = cyt_classes_add (classes, "Generic", thing, NULL);
  CytObject *room = cyt_classes_add (classes, "Room", generic, NULL);
  CytObject *button = cyt_classes_add (classes, "VRMLButton", generic, "VRMLButton");
  CytObject *gfsd = cyt_classes_add (classes, "GFSD", button, "GFSD");
  CytObject *io = cyt_classes_add (classes, "GenericIO", button, "GenericIO");

  cyt_classes_add (classes, "SceneRoot", thing, "SceneRoot");
  cyt_robot_define (cyt_classes_add (classes, "Robot", generic, NULL));

  cyt_class_publish (thing, "name", "SFString", cyt_value_new_string (""));
  cyt_class_publish (thing, "description", "SFString", cyt_value_new_string (""));
  cyt_class_publish (thing, "position", "SFVec3f", cyt_value_pack ("fff", 0.0, 0.0, 0.0));
  cyt_class_publish (thing, "orientation", "SFRotation",
                     cyt_value_pack ("ffff", 0.0, 0.0, 1.0, 0.0));
  cyt_class_publish (thing, "scale", "SFVec3f", cyt_value_pack ("fff", 1.0, 1.0, 1.0));
  cyt_class_publish (thing, "location", NULL, NULL)->rules = &location;
  cyt_class_publish (thing, "contents", NULL, NULL)->rules = &contents;
  cyt_object_define (thing, "reach", "SFFloat", NULL)->rules = &cyt_positive_rules;
  cyt_object_define (thing, "memory", "SFString", NULL);

  cyt_class_publish (player, "url", "SFString", NULL);
  cyt_player_verbs_define (player);

  cyt_class_publish (generic, "url", "SFString", cyt_value_new_string (""));

  cyt_class_publish (generic, "can_activate", NULL, NULL)->rules = &can_activate;

  cyt_class_publish (room, "picture", "SFString", NULL);
  cyt_class_publish (room, "picture_viewpoint", NULL, NULL)->rules = &viewpoint;
  cyt_object_define (room, "speed", "SFFloat", NULL)->rules = &cyt_positive_rules;
  cyt_object_define (room, "bounds", "MFVec3f", NULL)->rules = &bounds;

  cyt_object_define_verb (button, "activate", (CytVerb){ button_activate, .is_published = TRUE });

  cyt_class_publish (gfsd, "state", "SFInt32", cyt_value_new_int (0))->rules = &state;
  cyt_object_define (gfsd, "states", "SFInt32", cyt_value_new_int (2))->rules = &cyt_positive_rules;
  cyt_object_define_verb (gfsd, "activate", (CytVerb){ gfsd_activate, .is_published = TRUE });

  cyt_class_publish (io, "vrml_inputs", NULL, cyt_value_pack (""));
  cyt_class_publish (io, "vrml_outputs", NULL, cyt_value_pack (""));
  cyt_class_publish (io, "vrml_specials", "MFString", cyt_value_pack (""));

  cyt_travel_define (classes);
  cyt_carrying_define (classes);
  cyt_files_define (classes);
  cyt_avatars_define (player);
  cyt_passports_define (player);
  cyt_kit_define (classes);
  cyt_building_define (player);
  return classes;
}
