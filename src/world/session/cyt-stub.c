#include "config.h"

#include "world/session/cyt-stub.h"

#include <glib/gi18n-lib.h>

#include "world/session/cyt-session.h"
#include "world/things/cyt-conversion.h"
#include "world/things/cyt-plugins.h"

CytStub *
cyt_stub_new (CytSession *session, CytObjectId id, gboolean is_self)
{
  CytStub *self = g_new (CytStub, 1);

  *self =
    (CytStub){ id, session, cyt_session_get_space (session), is_self, .hangs_from = CYT_NOTHING };
  return self;
}

void
cyt_stub_drop_representation (CytStub *self)
{
  g_clear_pointer (&self->thing, cyt_thing_discard);
  g_clear_pointer (&self->socket, cyt_socket_free);
  g_clear_pointer (&self->properties, g_hash_table_unref);
  self->is_shown = FALSE;
}

void
cyt_stub_free (CytStub *self)
{
  cyt_stub_drop_representation (self);
  g_free (self);
}

CytValue *
cyt_stub_get_value (const CytStub *self, const char *name)
{
  return self->properties != NULL ? g_hash_table_lookup (self->properties, name) : NULL;
}

void
cyt_stub_store (CytStub *self, const char *name, CytValue *value)
{
  g_hash_table_insert (self->properties, g_strdup (name), cyt_value_ref (value));
}

gboolean
cyt_stub_has_role (const CytStub *self, CytThingRoles role)
{
  return self->thing != NULL && CYT_THING_GET_CLASS (self->thing)->roles & role;
}

void
cyt_stub_report (const CytStub *self, const char *cause)
{
  const char *name = cyt_socket_get_name (self->socket);
  g_autofree char *sentence = g_strdup_printf (_ ("“%s” may not work as it should."), name);
  g_autofree char *detail =
    g_strdup_printf ("#%" G_GINT64_FORMAT " (%s): %s", self->id, name, cause);

  cyt_space_add_problem (self->space, TRUE, sentence, detail);
}

static void
apply_name (CytStub *self)
{
  g_autofree char *number = g_strdup_printf ("#%" G_GINT64_FORMAT, self->id);

  cyt_socket_set_name (self->socket,
                       cyt_value_get_string (cyt_stub_get_value (self, "name")) ?: number);
}

/* A missing property has VRML's default. So has a malformed one, with a notice. */
static CytFieldValue
read_field (const CytStub *self, const char *name, CytFieldType type, CytFieldValue fallback)
{
  const CytValue *value = cyt_stub_get_value (self, name);
  CytFieldValue field;

  if (value == NULL)
    return fallback;
  if (cyt_field_from_value (type, value, &field))
    return field;

  g_autofree char *cause =
    g_strdup_printf (_ ("its %s is not a list of %u numbers"), name, cyt_field_types[type].width);

  cyt_stub_report (self, cause);
  return fallback;
}

static CytPose
read_pose (const CytStub *self)
{
  return (CytPose){
    read_field (self, "position", CYT_SFVec3f, (CytFieldValue){ .vec3 = CYT_VEC3_ZERO }).vec3,
    cyt_quat_from_rotation (read_field (self, "orientation", CYT_SFRotation,
                                        (CytFieldValue){ .rotation = { { 0, 0, 1 }, 0 } })
                              .rotation),
    read_field (self, "scale", CYT_SFVec3f, (CytFieldValue){ .vec3 = { 1, 1, 1 } }).vec3
  };
}

static void
apply_pose (CytStub *self)
{
  CytPose pose = read_pose (self);

  cyt_socket_glide_to (self->socket, &pose);
  if (self->is_self || !self->is_shown)
    cyt_socket_arrive (self->socket);
  if (self->is_self)
    cyt_navigator_place (cyt_space_get_navigator (self->space), pose.position, pose.orientation);
}

void
cyt_stub_follow_camera (CytStub *self)
{
  const CytNavigator *navigator = cyt_space_get_navigator (self->space);
  CytRotation rotation = cyt_quat_to_rotation (navigator->orientation);
  g_autoptr (CytValue) position = cyt_value_from_field (CYT_SFVec3f, &navigator->position);
  g_autoptr (CytValue) orientation = cyt_value_from_field (CYT_SFRotation, &rotation);

  cyt_stub_store (self, "position", position);
  cyt_stub_store (self, "orientation", orientation);

  CytPose pose = read_pose (self);

  cyt_socket_glide_to (self->socket, &pose);
  cyt_socket_arrive (self->socket);
}

static GType
find_thing_type (const CytStub *self)
{
  const char *name = cyt_value_get_string (cyt_stub_get_value (self, "Class")) ?: "";
  g_autoptr (GError) error = NULL;
  GType type = cyt_plugins_find_class (name, &error);

  if (type != G_TYPE_INVALID)
    return type;

  g_autofree char *sentence = g_strdup_printf (
    _ (
      "This world has things of a kind that this Cytosol cannot use (%s), so they are only shown."),
    name);

  cyt_space_add_problem (self->space, TRUE, sentence, error->message);
  if (cyt_stub_get_value (self, "url") == NULL)
    cyt_socket_show_placeholder (self->socket, CYT_PLACEHOLDER_BROKEN);
  return cyt_plugins_find_class ("Generic", NULL) ?: CYT_TYPE_THING;
}

static void
replace_thing (CytStub *self)
{
  g_clear_pointer (&self->thing, cyt_thing_discard);
  self->thing = cyt_thing_new (find_thing_type (self), self);
}

void
cyt_stub_represent (CytStub *self, const CytValue *properties)
{
  g_autoptr (GHashTable) previous = g_steal_pointer (&self->properties);

  self->properties =
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cyt_value_unref);
  for (guint i = 0; i < cyt_value_get_length (properties); i++)
    {
      const char *name;
      CytValue *value;

      if (cyt_value_unpack (cyt_value_get_item (properties, i), "sv", &name, &value))
        cyt_stub_store (self, name, value);
    }

  if (previous == NULL)
    {
      self->socket = cyt_socket_new (self->space);
      cyt_socket_set_flags (self->socket, CYT_PLACEMENT_INVISIBLE | CYT_PLACEMENT_INTANGIBLE);
    }
  apply_name (self);

  /* The server's idea of where we are is older than ours, unless it has moved us elsewhere. */
  if (self->is_self && previous != NULL
      && cyt_value_equal (g_hash_table_lookup (previous, "location"),
                          cyt_stub_get_value (self, "location")))
    cyt_stub_follow_camera (self);
  else
    apply_pose (self);

  if (previous == NULL
      || !cyt_value_equal (g_hash_table_lookup (previous, "Class"),
                           cyt_stub_get_value (self, "Class")))
    replace_thing (self);
  CYT_THING_GET_CLASS (self->thing)->represented (self->thing);
}

void
cyt_stub_update (CytStub *self, const char *name, CytValue *value)
{
  gboolean changes_class =
    g_str_equal (name, "Class") && !cyt_value_equal (value, cyt_stub_get_value (self, name));

  cyt_stub_store (self, name, value);
  if (g_str_equal (name, "position") || g_str_equal (name, "orientation")
      || g_str_equal (name, "scale"))
    apply_pose (self);
  else if (g_str_equal (name, "name"))
    apply_name (self);

  if (changes_class)
    {
      replace_thing (self);
      CYT_THING_GET_CLASS (self->thing)->represented (self->thing);
    }
  else
    CYT_THING_GET_CLASS (self->thing)->updated (self->thing, name, value);
}

void
cyt_stub_update_pose (CytStub *self, CytValue *position, CytValue *orientation)
{
  cyt_stub_store (self, "orientation", orientation);
  cyt_stub_update (self, "position", position);
  CYT_THING_GET_CLASS (self->thing)->updated (self->thing, "orientation", orientation);
}
