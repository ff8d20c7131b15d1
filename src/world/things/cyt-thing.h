/* The plugin API. A Thing is the half of an object that depends on its Class: what it looks
 * like, and what its properties and events mean. docs/plugins.md shows how to write one.
 *
 * Everything here runs on the main loop, except cyt_thing_call_sync(). Once an object has left
 * the scene, its Thing's functions do nothing.
 */

#pragma once

#include <gio/gio.h>
#include <gmodule.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* A plugin's key file must give this number. */
#define CYT_PLUGIN_ABI 1

#define CYT_THING_ERROR (cyt_thing_error_quark ())

typedef enum
{
  CYT_THING_ERROR_NO_EVENT, /* the geometry has no such event, or has not arrived */
  CYT_THING_ERROR_TYPE,     /* the event or the value is of another type, or of one that cannot be
                               converted */
  CYT_THING_ERROR_CALL,     /* the server refused a call, and the message is its own */
} CytThingError;

GQuark cyt_thing_error_quark (void);

typedef enum
{
  CYT_THING_SCENE_ROOT = 1 << 0, /* the scene ends here */
  CYT_THING_PLAYER = 1 << 1,     /* a person: listed as one, and never in anyone's way */
  CYT_THING_PORTABLE = 1 << 2,   /* while a player holds it, it is in their bag and out of sight */
} CytThingRoles;

typedef enum
{
  CYT_SEND_NEWS,    /* it is happening now */
  CYT_SEND_HISTORY, /* it is how things already stand, so no transition should be seen */
} CytSendMode;

#define CYT_TYPE_THING (cyt_thing_get_type ())
G_DECLARE_DERIVABLE_TYPE (CytThing, cyt_thing, CYT, THING, GObject)

/* An override should chain up to its parent class's. */
struct _CytThingClass
{
  GObjectClass parent_class;

  CytThingRoles roles;

  /* All the properties have arrived: at first, and again whenever the client resynchronises. */
  void (*represented) (CytThing *self);
  void (*updated) (CytThing *self, const char *name, CytValue *value);
  /* New geometry is running. Listeners on the old have gone with it. */
  void (*geometry_ready) (CytThing *self);
  /* It, or something that holds it, has a new place in the scene graph. */
  void (*moved) (CytThing *self);

  gpointer padding[16];
};

typedef void (*CytThingListenFunc) (CytThing *self, const char *event, CytValue *value);

CytObjectId cyt_thing_get_id (CytThing *self);
/* Whether it is the player at this client. */
gboolean cyt_thing_is_self (CytThing *self);
/* Returns: (transfer none) (nullable) */
CytValue *cyt_thing_get_value (CytThing *self, const char *name);

/* Fetches a VRML file; a relative @url is on the server. NULL or "" shows nothing. Asking for
 * the present one again does nothing. */
void cyt_thing_load_geometry (CytThing *self, const char *url);
void cyt_thing_set_geometry (CytThing *self, const char *vrml);
/* Shows more VRML beside the geometry, such as a label. NULL takes it away. */
void cyt_thing_set_decoration (CytThing *self, const char *vrml);
/* Shows the avatar that its "avatar", "tint" and "avatar_model" ask for. The first node is a
 * TouchSensor. */
void cyt_thing_show_avatar (CytThing *self);
gboolean cyt_thing_has_geometry (CytThing *self);
/* Loads a file from the server that will be wanted soon. */
void cyt_thing_preload (CytThing *self, const char *url);

/* Has the camera fly into the geometry. Returns: the seconds that it takes, which are 0, and the
 * camera stays, if the user wants less motion */
double cyt_thing_draw_viewer (CytThing *self);
/* Puts the camera back, unless it has been moved since. */
void cyt_thing_release_viewer (CytThing *self);

/* A Thing's events are those of the first node in its geometry. @type is a VRML type's name,
 * and docs/protocol.md says how values are converted. */
gboolean cyt_thing_send_event (CytThing *self,
                               const char *event,
                               const char *type,
                               CytValue *value,
                               CytSendMode mode,
                               GError **error);
gboolean cyt_thing_listen (
  CytThing *self, const char *event, const char *type, CytThingListenFunc listener, GError **error);
/* Whether values of @type can be converted, which those of SFNode and MFNode cannot. */
gboolean cyt_thing_check_type (const char *type, GError **error);
/* Stops every listener that is @listener. */
void cyt_thing_unlisten (CytThing *self, CytThingListenFunc listener);

/* Tells the server, and so everyone else, of a property's new value. */
void cyt_thing_update (CytThing *self, const char *name, CytValue *value);

/* Calls a verb on this object. @arguments is a list. With no @callback, a failure is shown in the
 * chat. */
void cyt_thing_call_async (CytThing *self,
                           const char *verb,
                           CytValue *arguments,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
CytValue *cyt_thing_call_finish (GAsyncResult *result, GError **error);
/* For other threads only. */
CytValue *cyt_thing_call_sync (
  CytThing *self, const char *verb, CytValue *arguments, GCancellable *cancellable, GError **error);

/* Shows a line in the chat. */
void cyt_thing_tell_user (CytThing *self, const char *text);
/* Tells the student that this object has a problem, and puts the details in the log. */
void cyt_thing_report (CytThing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Defines the class @Name with the structs @TypeName and @TypeName##Class, as G_DEFINE_TYPE
 * would. The parent is the one in the key file, and may be in another module. */
#define CYT_DEFINE_THING_CLASS(Name, TypeName, type_name)                                          \
  static void type_name##_class_init (TypeName##Class *klass);                                     \
  static void type_name##_init (TypeName *self);                                                   \
  static gpointer type_name##_parent_class;                                                        \
  static void type_name##_class_intern_init (gpointer klass, gpointer data)                        \
  {                                                                                                \
    type_name##_parent_class = g_type_class_peek_parent (klass);                                   \
    type_name##_class_init (klass);                                                                \
  }                                                                                                \
  G_MODULE_EXPORT GType cyt_plugin_register_##Name (GType parent);                                 \
  GType cyt_plugin_register_##Name (GType parent)                                                  \
  {                                                                                                \
    return g_type_register_static_simple (                                                         \
      parent, #TypeName, sizeof (TypeName##Class), type_name##_class_intern_init,                  \
      sizeof (TypeName), (GInstanceInitFunc) (void (*) (void)) type_name##_init, 0);               \
  }

G_END_DECLS
