#include "config.h"

#include "server/links/cyt-atlas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "server/objects/cyt-places.h"

#define EYE_HEIGHT 1.6

const char *
cyt_portal_get_server (const CytObject *portal)
{
  const char *server = cyt_object_get_string (portal, "server");

  return server != NULL && server[0] != '\0' ? server : NULL;
}

static CytObject *
find_key (const CytRealm *realm, const char *key)
{
  return key != NULL ? g_hash_table_lookup (realm->by_key, key) : NULL;
}

static const char *
get_end (const CytObject *path, guint which)
{
  return cyt_value_get_string (cyt_value_get_item (cyt_object_get (path, "ends", NULL), which));
}

/* A player's own copy of a room is on the map as the room in world.json. */
static CytObject *
find_original (CytObject *room)
{
  return room != NULL && room->owner != NULL && !room->is_clone ? room->parent : room;
}

/* Returns: (nullable): NULL for any other object, and for a Place that is only a parent */
static CytObject *
get_room_of_place (const CytRealm *realm, const CytObject *place)
{
  return cyt_realm_is_a (realm, place, "Place")
           ? find_key (realm, cyt_object_get_string (place, "room"))
           : NULL;
}

CytObject *
cyt_atlas_get_room (const CytAtlas *self, CytObject *stop)
{
  return cyt_realm_personalize (
    self->realm,
    cyt_realm_is_a (self->realm, stop, "Place") ? get_room_of_place (self->realm, stop) : stop,
    self->player);
}

CytValue *
cyt_atlas_get_pose (const CytAtlas *self, const CytObject *stop)
{
  return cyt_realm_is_a (self->realm, stop, "Place")
           ? cyt_value_pack ("vv", cyt_object_get (stop, "position", NULL),
                             cyt_object_get (stop, "orientation", NULL))
           : cyt_value_pack ("{fff}{ffff}", 0.0, EYE_HEIGHT, 0.0, 0.0, 0.0, 1.0, 0.0);
}

CytObject *
cyt_atlas_find (const CytAtlas *self, const char *key)
{
  CytObject *named = find_key (self->realm, key);

  if (!cyt_realm_is_a (self->realm, named, "Room"))
    return get_room_of_place (self->realm, named) != NULL ? named : NULL;

  for (guint i = 0; i < self->stops->len; i++)
    if (get_room_of_place (self->realm, self->stops->pdata[i]) == named)
      return self->stops->pdata[i];
  return named;
}

CytObject *
cyt_atlas_locate (const CytAtlas *self, const CytObject *object)
{
  CytObject *room = find_original (object->location), *nearest = room;
  double least = INFINITY, here[3], there[3];

  for (guint i = 0; room != NULL && i < self->stops->len; i++)
    if (get_room_of_place (self->realm, self->stops->pdata[i]) == room
        && cyt_value_get_floats (cyt_object_get (object, "position", NULL), here, 3)
        && cyt_value_get_floats (cyt_object_get (self->stops->pdata[i], "position", NULL), there, 3)
        && cyt_places_get_distance (here, there) < least)
      {
        least = cyt_places_get_distance (here, there);
        nearest = self->stops->pdata[i];
      }
  return nearest;
}

static void
add_way (CytAtlas *self, CytWay way)
{
  if (way.from == NULL || way.to == NULL)
    return;

  g_array_append_val (self->ways, way);
  if (!g_ptr_array_find (self->stops, way.from, NULL))
    g_ptr_array_add (self->stops, way.from);
  if (!g_ptr_array_find (self->stops, way.to, NULL))
    g_ptr_array_add (self->stops, way.to);
}

static void
add_ways (CytAtlas *self, CytObject *via)
{
  if (cyt_realm_is_a (self->realm, via, "Portal"))
    add_way (self, (CytWay){ cyt_atlas_locate (self, via),
                             cyt_portal_get_server (via) != NULL
                               ? via
                               : cyt_atlas_find (self, cyt_object_get_string (via, "to")),
                             via });
  else if (cyt_realm_is_a (self->realm, via, "Path"))
    for (guint end = 0; end < 2; end++)
      add_way (self, (CytWay){ cyt_atlas_find (self, get_end (via, end)),
                               cyt_atlas_find (self, get_end (via, 1 - end)), via });
}

CytAtlas *
cyt_atlas_new (CytRealm *realm, CytPlayer *player)
{
  CytAtlas *self = g_new (CytAtlas, 1);

  *self =
    (CytAtlas){ realm, player, g_ptr_array_new (), g_array_new (FALSE, FALSE, sizeof (CytWay)) };
  for (const GList *link = realm->landmarks; link != NULL; link = link->next)
    if (get_room_of_place (realm, link->data) != NULL)
      g_ptr_array_add (self->stops, link->data);
  for (const GList *link = realm->landmarks; link != NULL; link = link->next)
    add_ways (self, cyt_realm_personalize (realm, link->data, player));
  return self;
}

void
cyt_atlas_free (CytAtlas *self)
{
  g_ptr_array_unref (self->stops);
  g_array_unref (self->ways);
  g_free (self);
}

static gboolean
check_stop (const CytAtlas *self, const char *key, GError **error)
{
  return cyt_atlas_find (self, key) != NULL
         || cyt_refuse (error, _ ("there is no Place or Room “%s”"), key ?: "");
}

static gboolean
check_landmark (const CytAtlas *self, const CytObject *object, GError **error)
{
  const char *room = cyt_object_get_string (object, "room");

  if (cyt_realm_is_a (self->realm, object, "Portal"))
    return object->location == NULL || cyt_portal_get_server (object) != NULL
           || check_stop (self, cyt_object_get_string (object, "to"), error);
  if (object->children->len > 0)
    return TRUE;
  if (cyt_realm_is_a (self->realm, object, "Place"))
    return cyt_realm_is_a (self->realm, find_key (self->realm, room), "Room")
           || cyt_refuse (error, _ ("its “room” must be the key of a Room"));
  if (cyt_value_get_length (cyt_object_get (object, "ends", NULL)) != 2)
    return cyt_refuse (error, _ ("its “ends” must be the keys of two places"));
  return check_stop (self, get_end (object, 0), error)
         && check_stop (self, get_end (object, 1), error);
}

gboolean
cyt_atlas_check (CytRealm *realm, GError **error)
{
  g_autoptr (CytAtlas) self = cyt_atlas_new (realm, NULL);

  for (const GList *link = realm->landmarks; link != NULL; link = link->next)
    if (!check_landmark (self, link->data, error))
      {
        g_prefix_error (error, "%s/world.json: “%s”: ", realm->folder,
                        ((CytObject *) link->data)->key);
        return FALSE;
      }
  return TRUE;
}

gboolean
cyt_atlas_is_open (const CytAtlas *self, const CytWay *way)
{
  return cyt_value_get_int (cyt_object_get (way->via, "open", self->player)) != 0;
}

GArray *
cyt_atlas_find_route (const CytAtlas *self,
                      CytObject *from,
                      CytObject *to,
                      gboolean (*is_usable) (const CytAtlas *self, const CytWay *way))
{
  g_autoptr (GHashTable) reached_by = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();

  g_hash_table_insert (reached_by, from, NULL);
  g_ptr_array_add (queue, from);
  for (guint next = 0; next < queue->len && !g_hash_table_contains (reached_by, to); next++)
    for (guint i = 0; i < self->ways->len; i++)
      {
        CytWay *way = &g_array_index (self->ways, CytWay, i);

        if (way->from == queue->pdata[next] && !g_hash_table_contains (reached_by, way->to)
            && (is_usable == NULL || is_usable (self, way)))
          {
            g_hash_table_insert (reached_by, way->to, way);
            g_ptr_array_add (queue, way->to);
          }
      }
  if (from == NULL || !g_hash_table_contains (reached_by, to))
    return NULL;

  GArray *route = g_array_new (FALSE, FALSE, sizeof (CytWay));

  for (const CytWay *way = g_hash_table_lookup (reached_by, to); way != NULL;
       way = g_hash_table_lookup (reached_by, way->from))
    g_array_prepend_vals (route, way, 1);
  return route;
}
