/* The plugin API. Its comments are also the reference, which gi-docgen makes from them. */

#pragma once

#include <gio/gio.h>
#include <gmodule.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

/**
 * CYT_PLUGIN_ABI:
 *
 * The number that a plugin's key file must give.
 */
#define CYT_PLUGIN_ABI 1

#define CYT_THING_ERROR (cyt_thing_error_quark ())

/**
 * CytThingError:
 * @CYT_THING_ERROR_NO_EVENT: the geometry has no such event or field, or has not arrived
 * @CYT_THING_ERROR_TYPE: it is of another type, or of one that cannot be converted
 * @CYT_THING_ERROR_CALL: the server refused a call, and the message is its own
 *
 * Why a Thing's function failed.
 */
typedef enum
{
  CYT_THING_ERROR_NO_EVENT,
  CYT_THING_ERROR_TYPE,
  CYT_THING_ERROR_CALL,
} CytThingError;

GQuark cyt_thing_error_quark (void);

/**
 * CytThingRoles:
 * @CYT_THING_SCENE_ROOT: the scene ends here
 * @CYT_THING_PLAYER: a person, who is listed as one and is never in anyone's way
 * @CYT_THING_PORTABLE: while a player holds it, it is in their bag and out of sight
 *
 * What the client itself needs to know of a class.
 */
typedef enum
{
  CYT_THING_SCENE_ROOT = 1 << 0,
  CYT_THING_PLAYER = 1 << 1,
  CYT_THING_PORTABLE = 1 << 2,
} CytThingRoles;

/**
 * CytSendMode:
 * @CYT_SEND_NEWS: it is happening now
 * @CYT_SEND_HISTORY: it is how things already stand, so no transition should be seen
 *
 * When an event is said to have happened.
 */
typedef enum
{
  CYT_SEND_NEWS,
  CYT_SEND_HISTORY,
} CytSendMode;

/**
 * CytThing:
 *
 * The half of an object that depends on its Class: what it looks like, and what its properties and
 * events mean.
 *
 * Everything runs on the main loop, unless it says otherwise. Once an object has left the scene,
 * its Thing's functions do nothing or fail.
 */
#define CYT_TYPE_THING (cyt_thing_get_type ())
G_DECLARE_DERIVABLE_TYPE (CytThing, cyt_thing, CYT, THING, GObject)

/**
 * CytThingClass:
 * @parent_class: the parent
 * @roles: what the client is to treat it as
 * @represented: all the properties have arrived: at first, and whenever the client resynchronises
 * @updated: one property has changed
 * @geometry_ready: new geometry is running, and listeners on the old have gone with it
 * @moved: it, or something that holds it, has a new place in the scene graph
 * @chosen: the student picked one of its commands. By default the verb is called on the server
 *
 * An override should chain up to its parent class's.
 */
struct _CytThingClass
{
  GObjectClass parent_class;

  CytThingRoles roles;

  void (*represented) (CytThing *self);
  void (*updated) (CytThing *self, const char *name, CytValue *value);
  void (*geometry_ready) (CytThing *self);
  void (*moved) (CytThing *self);
  void (*chosen) (CytThing *self, const char *verb, CytValue *arguments);

  /*< private >*/
  gpointer padding[15];
};

/**
 * CytThingListenFunc:
 * @self: the Thing that listens
 * @event: the name that it listened by
 * @value: what was sent
 *
 * Hears one of the geometry's events.
 */
typedef void (*CytThingListenFunc) (CytThing *self, const char *event, CytValue *value);

/**
 * CytThingConvertFunc:
 * @file: the file's contents
 * @options: (nullable): what was given with the URL
 * @cancellable: fires once the result is no longer wanted
 * @error: where to say what is wrong with the file
 *
 * Makes VRML from a file of another format. It runs on a worker thread, so it must not use the
 * Thing.
 *
 * Returns: (transfer full) (nullable): VRML97 with no header and no EXTERNPROTO
 */
typedef char *(*CytThingConvertFunc) (GBytes *file,
                                      const CytValue *options,
                                      GCancellable *cancellable,
                                      GError **error);

/**
 * cyt_thing_get_id:
 * @self: a Thing
 *
 * Gets the number by which the server knows the object.
 *
 * Returns: the number
 */
CytObjectId cyt_thing_get_id (CytThing *self);

/**
 * cyt_thing_is_self:
 * @self: a Thing
 *
 * Tells our own player from the others.
 *
 * Returns: whether it is the player at this client
 */
gboolean cyt_thing_is_self (CytThing *self);

/**
 * cyt_thing_get_value:
 * @self: a Thing
 * @name: a property that the server publishes
 *
 * Reads a property. The value may be of any kind.
 *
 * Returns: (transfer none) (nullable): its value
 */
CytValue *cyt_thing_get_value (CytThing *self, const char *name);

/**
 * cyt_thing_load_geometry:
 * @self: a Thing
 * @url: (nullable): a VRML file. A relative URL is on the server. `NULL` or "" shows nothing
 *
 * Fetches and shows a file. Asking for the present one again does nothing.
 */
void cyt_thing_load_geometry (CytThing *self, const char *url);

/**
 * cyt_thing_convert_geometry:
 * @self: a Thing
 * @url: (nullable): a file of up to 256 MiB, named as for [method@Thing.load_geometry]
 * @convert: (scope forever): turns it into VRML
 * @options: (nullable): for @convert
 *
 * Fetches and shows a file of another format. A failure leaves a placeholder, and the student is
 * told. Asking for the present @url and @options again does nothing.
 */
void cyt_thing_convert_geometry (CytThing *self,
                                 const char *url,
                                 CytThingConvertFunc convert,
                                 CytValue *options);

/**
 * cyt_thing_set_geometry:
 * @self: a Thing
 * @vrml: VRML97 with no header and no EXTERNPROTO
 *
 * Shows generated geometry, once it has been parsed on another thread.
 */
void cyt_thing_set_geometry (CytThing *self, const char *vrml);

/**
 * cyt_thing_set_decoration:
 * @self: a Thing
 * @vrml: (nullable): as for [method@Thing.set_geometry], or `NULL` for none
 *
 * Shows more VRML beside the geometry, such as a label.
 */
void cyt_thing_set_decoration (CytThing *self, const char *vrml);

/**
 * cyt_thing_show_avatar:
 * @self: a Thing
 *
 * Shows the avatar that its "avatar", "tint" and "avatar_model" ask for. The first node is a
 * TouchSensor.
 */
void cyt_thing_show_avatar (CytThing *self);

/**
 * cyt_thing_has_geometry:
 * @self: a Thing
 *
 * Says whether events and fields can be used yet.
 *
 * Returns: whether geometry has arrived
 */
gboolean cyt_thing_has_geometry (CytThing *self);

/**
 * cyt_thing_preload:
 * @self: a Thing
 * @url: a VRML file on the server, or any item of a Portal's `beyond`
 *
 * Loads a file that will be wanted soon, with its Inlines and textures.
 */
void cyt_thing_preload (CytThing *self, const char *url);

/**
 * cyt_thing_draw_viewer:
 * @self: a Thing
 *
 * Has the camera fly into the geometry.
 *
 * Returns: the seconds that it takes, which are 0, and the camera stays, if the user wants less
 * motion
 */
double cyt_thing_draw_viewer (CytThing *self);

/**
 * cyt_thing_release_viewer:
 * @self: a Thing
 *
 * Puts the camera back, unless it has been moved since.
 */
void cyt_thing_release_viewer (CytThing *self);

/**
 * cyt_thing_get_field:
 * @self: a Thing
 * @name: a field, exposedField or eventOut of the geometry's first node
 * @error: where a failure goes
 *
 * Reads a field. To write an exposedField, send it an event.
 *
 * Returns: (transfer full) (nullable): its present value
 */
CytValue *cyt_thing_get_field (CytThing *self, const char *name, GError **error);

/**
 * cyt_thing_send_event:
 * @self: a Thing
 * @event: an eventIn or exposedField of the geometry's first node
 * @type: its VRML type, such as "SFColor"
 * @value: in the form that the protocol gives that type
 * @mode: when it happened
 * @error: where a failure goes
 *
 * Sends the geometry an event.
 *
 * Returns: whether it was sent
 */
gboolean cyt_thing_send_event (CytThing *self,
                               const char *event,
                               const char *type,
                               CytValue *value,
                               CytSendMode mode,
                               GError **error);

/**
 * cyt_thing_listen:
 * @self: a Thing
 * @event: an eventOut or exposedField of the geometry's first node
 * @type: its VRML type
 * @listener: (scope forever): hears each event
 * @error: where a failure goes
 *
 * Listens until the geometry is replaced, so call it from `geometry_ready`.
 *
 * Returns: whether there is such an event
 */
gboolean cyt_thing_listen (
  CytThing *self, const char *event, const char *type, CytThingListenFunc listener, GError **error);

/**
 * cyt_thing_unlisten:
 * @self: a Thing
 * @listener: (scope call): a function given to [method@Thing.listen]
 *
 * Stops it for every event that it hears.
 */
void cyt_thing_unlisten (CytThing *self, CytThingListenFunc listener);

/**
 * cyt_thing_check_type:
 * @type: a VRML type's name
 * @error: where the reason goes
 *
 * Says whether a type can be converted, which SFNode and MFNode cannot.
 *
 * Returns: whether it can
 */
gboolean cyt_thing_check_type (const char *type, GError **error);

/**
 * cyt_thing_fetch_async:
 * @self: a Thing
 * @url: a file. A relative URL is on the server
 * @max_size: the most bytes to take
 * @cancellable: (nullable): stops it
 * @callback: is called when it ends
 * @user_data: for @callback
 *
 * Fetches a file through the cache, and under the world's rules: never from the disk, and from
 * another host only if the student allows it.
 */
void cyt_thing_fetch_async (CytThing *self,
                            const char *url,
                            gsize max_size,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);

/**
 * cyt_thing_fetch_finish:
 * @self: a Thing
 * @result: what the callback was given
 * @error: where a failure goes
 *
 * Ends [method@Thing.fetch_async].
 *
 * Returns: (transfer full) (nullable): the file
 */
GBytes *cyt_thing_fetch_finish (CytThing *self, GAsyncResult *result, GError **error);

/**
 * cyt_thing_update:
 * @self: a Thing
 * @name: one of the object's declared outputs
 * @value: its new value
 *
 * Tells the server, and so everyone else, of a change.
 */
void cyt_thing_update (CytThing *self, const char *name, CytValue *value);

/**
 * cyt_thing_call_async:
 * @self: a Thing
 * @verb: one that the object publishes
 * @arguments: (nullable): a list
 * @cancellable: (nullable): stops the waiting
 * @callback: (nullable): without one, a failure is shown in the chat
 * @user_data: for @callback
 *
 * Calls a verb of this object on the server.
 */
void cyt_thing_call_async (CytThing *self,
                           const char *verb,
                           CytValue *arguments,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);

/**
 * cyt_thing_call_finish:
 * @result: what the callback was given
 * @error: where a failure goes
 *
 * Ends [method@Thing.call_async].
 *
 * Returns: (transfer full) (nullable): the reply
 */
CytValue *cyt_thing_call_finish (GAsyncResult *result, GError **error);

/**
 * cyt_thing_call_sync:
 * @self: a Thing
 * @verb: one that the object publishes
 * @arguments: (nullable): a list
 * @cancellable: (nullable): stops the waiting
 * @error: where a failure goes
 *
 * Calls a verb and waits. It is for other threads, and fails on the main loop's.
 *
 * Returns: (transfer full) (nullable): the reply
 */
CytValue *cyt_thing_call_sync (
  CytThing *self, const char *verb, CytValue *arguments, GCancellable *cancellable, GError **error);

/**
 * cyt_thing_tell_user:
 * @self: a Thing
 * @text: plain text
 *
 * Shows a line in the chat.
 */
void cyt_thing_tell_user (CytThing *self, const char *text);

/**
 * cyt_thing_show_text:
 * @self: a Thing
 * @title: the window's
 * @text: plain text
 *
 * Opens the Thing's window, or replaces what it holds. It closes when the object leaves.
 */
void cyt_thing_show_text (CytThing *self, const char *title, const char *text);

/**
 * cyt_thing_show_commands:
 * @self: a Thing
 * @title: the window's
 * @commands: `{{label, verb, {arguments}}, ...}`
 *
 * Offers commands in the Thing's window. The one picked goes to the class's `chosen`.
 */
void cyt_thing_show_commands (CytThing *self, const char *title, CytValue *commands);

/**
 * cyt_thing_write_note:
 * @self: a Thing
 * @text: plain text
 *
 * Adds to the student's lab book, as a note of their own. A failure is shown in the chat.
 */
void cyt_thing_write_note (CytThing *self, const char *text);

/**
 * cyt_thing_report:
 * @self: a Thing
 * @format: as for printf()
 * @...: its values
 *
 * Tells the student that this object has a problem, and puts the details in the log.
 */
void cyt_thing_report (CytThing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/**
 * CYT_DEFINE_THING_CLASS:
 * @Name: the class, as worlds and the key file name it
 * @TypeName: the instance struct. The class struct has `Class` after that name
 * @type_name: the prefix of the `_class_init` and `_init` functions, and of `_parent_class`
 *
 * Defines a class as G_DEFINE_TYPE() would. The parent is the one in the key file, and may be in
 * another module.
 */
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
