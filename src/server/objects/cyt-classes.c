#include "config.h"

#include "server/objects/cyt-classes.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/objects/cyt-player.h"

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

static CytValue *
player_note (const CytCall *call, GError **error)
{
  const char *text;

  if (call->object != call->player->body)
    g_set_error_literal (error, CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED,
                         _ ("You can write only in your own lab book."));
  else if (!cyt_value_unpack (call->arguments, "s", &text)
           || text[strspn (text, " \t\r\n")] == '\0')
    g_set_error_literal (error, CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED,
                         _ ("A note needs some text."));
  else
    return cyt_player_add_entry (call->player, _ ("Note"), text, error);
  return NULL;
}

/* @client_class is the Thing that shows it, or NULL for the same as its parent's. */
static CytObject *
add_class (GHashTable *classes, const char *name, const CytObject *parent, const char *client_class)
{
  CytObject *class = cyt_object_new (CYT_NOTHING, name, parent);

  if (client_class != NULL)
    cyt_object_define (class, "Class", "SFString", cyt_value_new_string (client_class));
  g_hash_table_insert (classes, class->key, class);
  return class;
}

GHashTable *
cyt_classes_new (void)
{
  GHashTable *classes =
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) cyt_object_free);
  CytObject *thing = add_class (classes, "Thing", NULL, "Generic");
  CytObject *player = add_class (classes, "Player", thing, "Player");
  CytObject *generic = add_class (classes, "Generic", thing, NULL);
  CytObject *button = add_class (classes, "VRMLButton", generic, "VRMLButton");
  CytObject *gfsd = add_class (classes, "GFSD", button, "GFSD");
  CytObject *io = add_class (classes, "GenericIO", generic, "GenericIO");

  add_class (classes, "SceneRoot", thing, "SceneRoot");
  add_class (classes, "Room", generic, NULL);

  cyt_object_define (thing, "name", "SFString", cyt_value_new_string (""));
  cyt_object_define (thing, "description", "SFString", cyt_value_new_string (""));
  cyt_object_define (thing, "position", "SFVec3f", cyt_value_pack ("fff", 0.0, 0.0, 0.0));
  cyt_object_define (thing, "orientation", "SFRotation",
                     cyt_value_pack ("ffff", 0.0, 0.0, 1.0, 0.0));
  cyt_object_define (thing, "scale", "SFVec3f", cyt_value_pack ("fff", 1.0, 1.0, 1.0));

  cyt_object_define (player, "url", "SFString", NULL);
  cyt_object_define_verb (player, "note", (CytVerb){ player_note });

  cyt_object_define (generic, "url", "SFString", cyt_value_new_string (""));
  cyt_object_define_verb (button, "activate", (CytVerb){ button_activate });

  cyt_object_define (gfsd, "state", "SFInt32", cyt_value_new_int (0));
  cyt_object_define (gfsd, "states", "SFInt32", cyt_value_new_int (2));
  cyt_object_define_verb (gfsd, "activate", (CytVerb){ gfsd_activate });

  cyt_object_define (io, "vrml_inputs", NULL, cyt_value_pack (""));
  cyt_object_define (io, "vrml_outputs", NULL, cyt_value_pack (""));
  cyt_object_define (io, "vrml_specials", "MFString", cyt_value_pack (""));
  return classes;
}
