#include "config.h"

#include "server/objects/cyt-object.h"

#include <glib/gi18n.h>

#include "server/objects/cyt-types.h"

G_DEFINE_QUARK (cyt_object_error_quark, cyt_object_error)

gboolean
cyt_refuse (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error,
                     g_error_new_valist (CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED, format, args));
  va_end (args);
  return FALSE;
}

static void
free_property (gpointer data)
{
  CytProperty *property = data;

  g_clear_pointer (&property->value, cyt_value_unref);
  g_clear_pointer (&property->personal_values, g_hash_table_unref);
  g_free (property);
}

static void
free_verb (gpointer data)
{
  CytVerb *verb = data;

  g_clear_pointer (&verb->actions, cyt_value_unref);
  g_free (verb);
}

CytObject *
cyt_object_new (CytObjectId id, const char *key, const CytObject *parent)
{
  CytObject *self = g_new (CytObject, 1);

  *self = (CytObject){
    .id = id,
    .key = g_strdup (key),
    .parent = parent,
    .properties = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_property),
    .verbs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_verb),
    .contents = g_ptr_array_new (),
    .watchers = g_hash_table_new (NULL, NULL),
  };
  return self;
}

void
cyt_object_free (CytObject *self)
{
  g_free (self->key);
  g_hash_table_unref (self->properties);
  g_hash_table_unref (self->verbs);
  g_ptr_array_unref (self->contents);
  g_hash_table_unref (self->watchers);
  g_free (self);
}

CytProperty *
cyt_object_own_property (CytObject *self, const char *name)
{
  CytProperty *property = g_hash_table_lookup (self->properties, name);

  if (property == NULL)
    {
      property = g_new0 (CytProperty, 1);
      g_hash_table_insert (self->properties, g_strdup (name), property);
    }
  return property;
}

void
cyt_object_define (CytObject *self, const char *name, const char *type, CytValue *value)
{
  CytProperty *property = cyt_object_own_property (self, name);

  g_clear_pointer (&property->value, cyt_value_unref);
  property->value = value;
  property->type = type ?: property->type;
}

void
cyt_object_define_verb (CytObject *self, const char *name, CytVerb verb)
{
  g_hash_table_insert (self->verbs, g_strdup (name), g_memdup2 (&verb, sizeof verb));
}

CytValue *
cyt_object_get (const CytObject *self, const char *name, const CytPlayer *player)
{
  for (; self != NULL; self = self->parent)
    {
      const CytProperty *property = g_hash_table_lookup (self->properties, name);
      CytValue *personal = property != NULL && property->personal_values != NULL
                             ? g_hash_table_lookup (property->personal_values, player)
                             : NULL;

      if (personal != NULL || (property != NULL && property->value != NULL))
        return personal ?: property->value;
    }
  return NULL;
}

static const char *
listed_type (const CytObject *self, const char *list, const char *name)
{
  return cyt_value_lookup_string (cyt_object_get (self, list, NULL), name);
}

const char *
cyt_object_get_type (const CytObject *self, const char *name)
{
  for (const CytObject *ancestor = self; ancestor != NULL; ancestor = ancestor->parent)
    {
      const CytProperty *property = g_hash_table_lookup (ancestor->properties, name);

      if (property != NULL && property->type != NULL)
        return property->type;
    }
  return listed_type (self, "vrml_inputs", name) ?: listed_type (self, "vrml_outputs", name);
}

gboolean
cyt_object_check_value (const CytObject *self,
                        const char *name,
                        const CytValue *value,
                        GError **error)
{
  const char *type = cyt_object_get_type (self, name);
  const CytValue *present = cyt_object_get (self, name, NULL);

  if (type != NULL)
    return cyt_type_admits (type, value)
           || cyt_refuse (error, _ ("“%s” must be an %s, such as %s"), name, type,
                          cyt_type_get_example (type));
  if (present == NULL)
    return cyt_refuse (error, _ ("there is no property “%s”"), name);

  return cyt_value_is (value, cyt_value_get_kind (present))
         || (cyt_value_is_number (value) && cyt_value_is_number (present))
         || cyt_refuse (error, _ ("“%s” cannot change to another kind of value"), name);
}

gboolean
cyt_object_is_personal_value (const CytObject *self, const char *name)
{
  for (; self != NULL; self = self->parent)
    {
      const CytProperty *property = g_hash_table_lookup (self->properties, name);

      if (property != NULL && property->is_personal)
        return TRUE;
    }
  return FALSE;
}

gboolean
cyt_object_has_input (const CytObject *self, const char *name)
{
  return listed_type (self, "vrml_inputs", name) != NULL;
}

gboolean
cyt_object_has_output (const CytObject *self, const char *name)
{
  return listed_type (self, "vrml_outputs", name) != NULL;
}

const char *
cyt_object_get_name (const CytObject *self)
{
  return cyt_value_get_string (cyt_object_get (self, "name", NULL));
}

const CytVerb *
cyt_object_find_verb (const CytObject *self, const char *name, const CytObject **definer)
{
  for (*definer = self; *definer != NULL; *definer = (*definer)->parent)
    if (g_hash_table_contains ((*definer)->verbs, name))
      return g_hash_table_lookup ((*definer)->verbs, name);
  return NULL;
}

const CytObject *
cyt_object_get_scene (const CytObject *self)
{
  while (self->location != NULL)
    self = self->location;
  return self;
}

gboolean
cyt_object_holds (const CytObject *self, const CytObject *other)
{
  while (other != NULL && other != self)
    other = other->location;
  return other != NULL;
}
