/* What a plugin built for ABI 1 relies on. It must go on compiling against the installed headers,
 * and the library must go on exporting each function. Add to it; never change what is here. */

#include <gfsd/cyt-gfsd.h>

#define WORD sizeof (gpointer)
#define FOLLOWS(Type, Parent, words)                                                               \
  G_STATIC_ASSERT (sizeof (Type) == sizeof (Parent) + (words) * WORD)
#define PLACED(Type, Parent, member, word, MemberType)                                             \
  G_STATIC_ASSERT (                                                                                \
    offsetof (Type, member) == sizeof (Parent) + (word) * WORD                                     \
    && __builtin_types_compatible_p (__typeof__ (((Type *) 0)->member), MemberType))

G_STATIC_ASSERT (CYT_PLUGIN_ABI == 1 && CYT_NOTHING == -1 && sizeof (CytObjectId) == 8);
G_STATIC_ASSERT (CYT_VALUE_INT == 0 && CYT_VALUE_FLOAT == 1 && CYT_VALUE_OBJECT == 2
                 && CYT_VALUE_STRING == 3 && CYT_VALUE_LIST == 4);
G_STATIC_ASSERT (CYT_THING_ERROR_NO_EVENT == 0 && CYT_THING_ERROR_TYPE == 1
                 && CYT_THING_ERROR_CALL == 2);
G_STATIC_ASSERT (CYT_THING_SCENE_ROOT == 1 && CYT_THING_PLAYER == 2 && CYT_THING_PORTABLE == 4);
G_STATIC_ASSERT (CYT_SEND_NEWS == 0 && CYT_SEND_HISTORY == 1);

FOLLOWS (CytThing, GObject, 0);
FOLLOWS (CytThingClass, GObjectClass, 21);
FOLLOWS (CytGeneric, CytThing, 4);
FOLLOWS (CytGenericClass, CytThingClass, 8);
FOLLOWS (CytVrmlButton, CytGeneric, 4);
FOLLOWS (CytVrmlButtonClass, CytGenericClass, 10);
FOLLOWS (CytGfsd, CytVrmlButton, 5);
FOLLOWS (CytGfsdClass, CytVrmlButtonClass, 8);

PLACED (CytThingClass, GObjectClass, roles, 0, CytThingRoles);
PLACED (CytThingClass, GObjectClass, represented, 1, void (*) (CytThing *));
PLACED (CytThingClass, GObjectClass, updated, 2, void (*) (CytThing *, const char *, CytValue *));
PLACED (CytThingClass, GObjectClass, geometry_ready, 3, void (*) (CytThing *));
PLACED (CytThingClass, GObjectClass, moved, 4, void (*) (CytThing *));
PLACED (CytThingClass, GObjectClass, chosen, 5, void (*) (CytThing *, const char *, CytValue *));
PLACED (CytVrmlButtonClass, CytGenericClass, activation_is_optional, 0, gboolean);
PLACED (CytVrmlButtonClass, CytGenericClass, activate, 1, void (*) (CytVrmlButton *));

GType cyt_thing_get_type (void);
CytValue *cyt_value_new_int (gint64 number);
CytValue *cyt_value_new_float (double number);
CytValue *cyt_value_new_object (CytObjectId object);
CytValue *cyt_value_new_string (const char *text);
CytValue *cyt_value_new_string_len (const char *text, gsize length);
CytValue *cyt_value_new_list (CytValue *const *items, guint length);
CytValue *cyt_value_new_list_take (GPtrArray *items);
CytValue *cyt_value_new_floats (const double *numbers, guint length);
CytValue *cyt_value_ref (CytValue *self);
GType cyt_value_get_type (void);
void cyt_value_unref (CytValue *self);
CytValueKind cyt_value_get_kind (const CytValue *self);
gboolean cyt_value_equal (const CytValue *a, const CytValue *b);
gboolean cyt_value_is (const CytValue *self, CytValueKind kind);
gboolean cyt_value_is_number (const CytValue *self);
gint64 cyt_value_get_int (const CytValue *self);
double cyt_value_get_float (const CytValue *self);
CytObjectId cyt_value_get_object (const CytValue *self);
const char *cyt_value_get_string (const CytValue *self);
guint cyt_value_get_length (const CytValue *self);
CytValue *cyt_value_get_item (const CytValue *self, guint index);
gboolean cyt_value_get_floats (const CytValue *self, double *numbers, guint length);
CytValue *cyt_value_lookup (const CytValue *self, const char *name);
const char *cyt_value_lookup_string (const CytValue *self, const char *name);
CytValue *cyt_value_with (const CytValue *self, const char *name, CytValue *value);
CytValue *cyt_value_pack (const char *format, ...);
CytValue *cyt_value_pack_va (const char *format, va_list *args);
gboolean cyt_value_unpack (const CytValue *self, const char *format, ...);
char *cyt_value_to_text (const CytValue *self);
GQuark cyt_thing_error_quark (void);
typedef void (*CytThingListenFunc) (CytThing *self, const char *event, CytValue *value);
typedef char *(*CytThingConvertFunc) (GBytes *file,
                                      const CytValue *options,
                                      GCancellable *cancellable,
                                      GError **error);
CytObjectId cyt_thing_get_id (CytThing *self);
gboolean cyt_thing_is_self (CytThing *self);
CytValue *cyt_thing_get_value (CytThing *self, const char *name);
void cyt_thing_load_geometry (CytThing *self, const char *url);
void cyt_thing_convert_geometry (CytThing *self,
                                 const char *url,
                                 CytThingConvertFunc convert,
                                 CytValue *options);
void cyt_thing_set_geometry (CytThing *self, const char *vrml);
void cyt_thing_set_decoration (CytThing *self, const char *vrml);
void cyt_thing_show_avatar (CytThing *self);
gboolean cyt_thing_has_geometry (CytThing *self);
void cyt_thing_preload (CytThing *self, const char *url);
double cyt_thing_draw_viewer (CytThing *self);
void cyt_thing_release_viewer (CytThing *self);
CytValue *cyt_thing_get_field (CytThing *self, const char *name, GError **error);
gboolean cyt_thing_send_event (CytThing *self,
                               const char *event,
                               const char *type,
                               CytValue *value,
                               CytSendMode mode,
                               GError **error);
gboolean cyt_thing_listen (
  CytThing *self, const char *event, const char *type, CytThingListenFunc listener, GError **error);
void cyt_thing_unlisten (CytThing *self, CytThingListenFunc listener);
gboolean cyt_thing_check_type (const char *type, GError **error);
void cyt_thing_fetch_async (CytThing *self,
                            const char *url,
                            gsize max_size,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
GBytes *cyt_thing_fetch_finish (CytThing *self, GAsyncResult *result, GError **error);
void cyt_thing_update (CytThing *self, const char *name, CytValue *value);
void cyt_thing_call_async (CytThing *self,
                           const char *verb,
                           CytValue *arguments,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
CytValue *cyt_thing_call_finish (GAsyncResult *result, GError **error);
CytValue *cyt_thing_call_sync (
  CytThing *self, const char *verb, CytValue *arguments, GCancellable *cancellable, GError **error);
void cyt_thing_tell_user (CytThing *self, const char *text);
void cyt_thing_show_text (CytThing *self, const char *title, const char *text);
void cyt_thing_show_commands (CytThing *self, const char *title, CytValue *commands);
void cyt_thing_write_note (CytThing *self, const char *text);
void cyt_thing_report (CytThing *self, const char *format, ...);
