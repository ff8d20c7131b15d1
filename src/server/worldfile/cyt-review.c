#include "config.h"

#include "server/worldfile/cyt-review.h"

#include <glib/gi18n.h>
#include <string.h>

/* The same but for case, or for one letter that is added, dropped or changed. */
static gboolean
looks_alike (const char *a, const char *b)
{
  while (*a != '\0' && g_ascii_tolower (*a) == g_ascii_tolower (*b))
    a++, b++;

  const char *after_a = a + (*a != '\0'), *after_b = b + (*b != '\0');

  return g_ascii_strcasecmp (after_a, b) == 0 || g_ascii_strcasecmp (a, after_b) == 0
         || g_ascii_strcasecmp (after_a, after_b) == 0;
}

static void
review_name (const CytObject *object, const char *name)
{
  if (cyt_object_get_type (object, name) != NULL || cyt_object_has_property (object->parent, name)
      || cyt_object_get_rules (object, name)->check != NULL)
    return;

  for (const CytObject *ancestor = object->parent; ancestor != NULL; ancestor = ancestor->parent)
    {
      g_autoptr (GList) inherited = g_hash_table_get_keys (ancestor->properties);

      for (const GList *other = inherited; other != NULL; other = other->next)
        if (looks_alike (name, other->data))
          g_printerr (_ ("cytosol-server: “%s”: is the property “%s” a slip for “%s”?\n"),
                      object->key, name, (const char *) other->data);
    }
}

static void
review_url (const CytObject *object, const CytAssetServer *assets)
{
  const char *url = cyt_value_get_string (cyt_object_get (object, "url", NULL)) ?: "";
  g_autofree char *path = g_uri_unescape_segment (url, url + strcspn (url, "#?"), NULL);

  if (path != NULL && path[0] != '\0' && g_uri_peek_scheme (url) == NULL
      && !cyt_asset_server_has (assets, path))
    g_printerr (
      _ (
        "cytosol-server: “%s”: “%s” is not in the world’s folder, or is not a kind of file that is served\n"),
      object->key, url);
}

void
cyt_review_world (const CytRealm *realm, const CytAssetServer *assets)
{
  g_autoptr (GList) objects = g_hash_table_get_values (realm->by_key);

  for (const GList *link = objects; link != NULL; link = link->next)
    {
      const CytObject *object = link->data;
      g_autoptr (GList) names = g_hash_table_get_keys (object->properties);

      for (const GList *name = names; name != NULL; name = name->next)
        review_name (object, name->data);
      review_url (object, assets);
    }
}
