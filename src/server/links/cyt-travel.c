#include "config.h"

#include "server/links/cyt-travel.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/links/cyt-beyond.h"
#include "server/links/cyt-departure.h"
#include "server/links/cyt-walking.h"
#include "server/objects/cyt-classes.h"
#include "server/players/cyt-progress.h"

#define MAX_TRAIL 20

/* The trail: the stops that a player has set out from, the latest first */

static CytObject *
get_last_stop (const CytPlayer *player)
{
  return cyt_realm_lookup (player->realm, cyt_value_get_object (cyt_value_get_item (
                                            cyt_object_get (player->body, "trail", NULL), 0)));
}

void
cyt_travel_tell (CytPlayer *player)
{
  if (player->realm->landmarks == NULL)
    return;
  cyt_player_tell (player, "Offer", "ss", "map", "");
  cyt_player_tell (player, "Offer", "ss", "back",
                   get_last_stop (player) != NULL ? cyt_object_get_label (get_last_stop (player))
                                                  : "");
}

/* Adds @stop, which may be NULL, in place of the latest @n_dropped. */
static void
change_trail (CytPlayer *player, const CytObject *stop, guint n_dropped)
{
  const CytValue *trail = cyt_object_get (player->body, "trail", NULL);
  GPtrArray *ids = g_ptr_array_new ();

  if (stop != NULL)
    g_ptr_array_add (ids, cyt_value_new_object (stop->id));
  for (guint i = n_dropped; i < cyt_value_get_length (trail) && ids->len < MAX_TRAIL; i++)
    g_ptr_array_add (ids, cyt_value_ref (cyt_value_get_item (trail, i)));
  cyt_realm_put (player->realm, player->body, "trail", cyt_value_new_list_take (ids));
  cyt_travel_tell (player);
}

/* Going */

static void
come_to (const CytAtlas *atlas, CytObject *stop)
{
  g_autoptr (CytValue) pose = cyt_atlas_get_pose (atlas, stop);

  cyt_player_go (atlas->player, cyt_atlas_get_room (atlas, stop), pose);
}

void
cyt_travel_arrive (CytPlayer *player, const char *server, const char *key)
{
  g_autoptr (CytAtlas) atlas = cyt_atlas_new (player->realm, player);
  const CytObject *way_back = NULL;

  for (guint i = 0; way_back == NULL && i < atlas->stops->len; i++)
    if (cyt_realm_is_a (player->realm, atlas->stops->pdata[i], "Portal")
        && g_strcmp0 (cyt_portal_get_server (atlas->stops->pdata[i]), server) == 0)
      way_back = atlas->stops->pdata[i];
  change_trail (player, way_back, MAX_TRAIL);

  if (cyt_atlas_find (atlas, key) != NULL)
    come_to (atlas, cyt_atlas_find (atlas, key));
  else
    cyt_player_go_to_start (player);
}

static gboolean
refuse_closed (const CytWay *way, GError **error)
{
  return cyt_refuse (error, _ ("“%s” is closed."), cyt_object_get_label (way->via));
}

static CytValue *
portal_activate (const CytCall *call, GError **error)
{
  g_autoptr (CytAtlas) atlas = cyt_atlas_new (call->realm, call->player);
  CytWay way = { cyt_atlas_locate (atlas, call->player->body),
                 cyt_atlas_find (atlas, cyt_object_get_string (call->object, "to")), call->object };

  if (!cyt_atlas_is_open (atlas, &way))
    return cyt_verb_conclude (refuse_closed (&way, error));
  if (cyt_portal_get_server (way.via) != NULL)
    return cyt_verb_conclude (cyt_departure_begin (call->player, way.via, error));
  if (way.to == NULL)
    return cyt_verb_conclude (
      cyt_refuse (error, _ ("“%s” leads nowhere."), cyt_object_get_label (way.via)));

  come_to (atlas, way.to);
  change_trail (call->player, way.from, 0);
  return cyt_verb_conclude (TRUE);
}

/* A portal with an "activate" of its own may ask for more than being open. */
static gboolean
is_free_to_pass (const CytAtlas *atlas, const CytWay *way)
{
  const CytVerb *verb = cyt_object_find_verb (way->via, "activate", NULL);

  return cyt_atlas_is_open (atlas, way) && (verb == NULL || verb->run == portal_activate);
}

static gboolean
explain_barrier (const CytAtlas *atlas, CytObject *from, CytObject *to, GError **error)
{
  g_autoptr (GArray) route = cyt_atlas_find_route (atlas, from, to, cyt_atlas_is_open)
                               ?: cyt_atlas_find_route (atlas, from, to, NULL);

  for (guint i = 0; route != NULL && i < route->len; i++)
    {
      const CytWay *way = &g_array_index (route, CytWay, i);

      if (!cyt_atlas_is_open (atlas, way))
        return refuse_closed (way, error);
      if (!is_free_to_pass (atlas, way))
        return cyt_refuse (error, _ ("The way is through “%s”, which you must use yourself."),
                           cyt_object_get_label (way->via));
    }
  return cyt_refuse (error, _ ("No way leads from here to “%s”."), cyt_object_get_label (to));
}

static gboolean
travel (const CytAtlas *atlas, CytObject *to, GError **error)
{
  CytObject *from = cyt_atlas_locate (atlas, atlas->player->body);
  g_autoptr (GArray) route = cyt_atlas_find_route (atlas, from, to, is_free_to_pass);

  if (route == NULL)
    return explain_barrier (atlas, from, to, error);
  if (cyt_realm_is_a (atlas->realm, to, "Portal"))
    return cyt_departure_begin (atlas->player, to, error);

  come_to (atlas, to);
  for (guint i = 0; i < route->len; i++)
    cyt_progress_achieve (atlas->player->progress, g_array_index (route, CytWay, i).via->key,
                          "activate");
  return TRUE;
}

/* A whole name wins over the beginning of one, and a place over a portal that leads from here. */
static CytObject *
find_named (const CytAtlas *atlas, const CytObject *here, const CytValue *wanted, GError **error)
{
  g_autofree char *typed = cyt_player_fold_name (cyt_value_get_string (wanted) ?: "");
  g_autoptr (GHashTable) likely = g_hash_table_new (NULL, NULL);
  CytObject *latest = NULL;

  for (guint i = 0; i < atlas->stops->len + atlas->ways->len; i++)
    {
      const CytWay *way =
        i < atlas->stops->len ? NULL : &g_array_index (atlas->ways, CytWay, i - atlas->stops->len);
      CytObject *stop = way != NULL ? way->to : atlas->stops->pdata[i];
      g_autofree char *name =
        cyt_player_fold_name (cyt_object_get_label (way != NULL ? way->via : stop));

      if (way != NULL && way->from != here)
        continue;
      if (stop->id == cyt_value_get_object (wanted) || g_str_equal (name, typed))
        return stop;
      if (typed[0] != '\0' && g_str_match_string (typed, name, TRUE)
          && (way == NULL || cyt_object_get_name (way->via)[0] != '\0'))
        g_hash_table_add (likely, latest = stop);
    }

  if (g_hash_table_size (likely) == 1)
    return latest;
  cyt_refuse (error,
              latest == NULL ? _ ("There is no place called “%.40s”.")
                             : _ ("More than one place has a name like “%.40s”."),
              cyt_value_get_string (wanted) ?: "");
  return NULL;
}

static CytValue *
player_go (const CytCall *call, GError **error)
{
  if (!cyt_player_verbs_check_caller (call, error))
    return NULL;

  g_autoptr (CytAtlas) atlas = cyt_atlas_new (call->realm, call->player);
  CytObject *from = cyt_atlas_locate (atlas, call->object),
            *to = find_named (atlas, from, cyt_value_get_item (call->arguments, 0), error);

  if (to == NULL || !travel (atlas, to, error))
    return NULL;
  if (to != from && !cyt_realm_is_a (call->realm, to, "Portal"))
    change_trail (call->player, from, 0);
  return cyt_value_new_object (to->id);
}

static CytValue *
player_back (const CytCall *call, GError **error)
{
  if (!cyt_player_verbs_check_caller (call, error))
    return NULL;

  g_autoptr (CytAtlas) atlas = cyt_atlas_new (call->realm, call->player);
  CytObject *to = get_last_stop (call->player);

  if (to == NULL)
    return cyt_verb_conclude (cyt_refuse (error, _ ("There is nowhere to go back to.")));
  if (!travel (atlas, to, error))
    return NULL;
  if (!cyt_realm_is_a (call->realm, to, "Portal"))
    change_trail (call->player, NULL, 1);
  return cyt_value_new_object (to->id);
}

static CytValue *
player_map (const CytCall *call, GError **error)
{
  if (!cyt_player_verbs_check_caller (call, error))
    return NULL;

  g_autoptr (CytAtlas) atlas = cyt_atlas_new (call->realm, call->player);
  GPtrArray *stops = g_ptr_array_new (), *ways = g_ptr_array_new ();

  for (guint i = 0; i < atlas->stops->len; i++)
    {
      CytObject *stop = atlas->stops->pdata[i];

      g_ptr_array_add (
        stops, cyt_value_pack ("osss", stop->id, cyt_object_get_label (stop),
                               T_ (cyt_object_get_string (stop, "description")),
                               cyt_realm_is_a (call->realm, stop, "Portal")
                                 ? _ ("Another server")
                                 : cyt_object_get_label (cyt_atlas_get_room (atlas, stop))));
    }
  for (guint i = 0; i < atlas->ways->len; i++)
    {
      const CytWay *way = &g_array_index (atlas->ways, CytWay, i);

      g_ptr_array_add (
        ways, cyt_value_pack (
                "oosii", way->from->id, way->to->id,
                cyt_object_get_name (way->via)[0] != '\0' ? cyt_object_get_label (way->via) : "",
                cyt_realm_is_a (call->realm, way->via, "Portal"), cyt_atlas_is_open (atlas, way)));
    }
  return cyt_value_pack ("oVV", cyt_object_get_id (cyt_atlas_locate (atlas, call->object)),
                         cyt_value_new_list_take (stops), cyt_value_new_list_take (ways));
}

/* Setting up */

void
cyt_travel_define (GHashTable *classes)
{
  static const CytPropertyRules beyond = { cyt_beyond_compute };
  CytObject *thing = g_hash_table_lookup (classes, "Thing"),
            *player = g_hash_table_lookup (classes, "Player");
  CytObject *portal =
    cyt_classes_add (classes, "Portal", g_hash_table_lookup (classes, "VRMLButton"), "Portal");
  CytObject *path = cyt_classes_add (classes, "Path", thing, NULL);

  cyt_object_define (cyt_classes_add (classes, "Place", thing, NULL), "room", "SFString", NULL);
  cyt_object_define (path, "ends", "MFString", NULL);
  cyt_object_define (path, "open", "SFBool", cyt_value_new_int (TRUE));

  cyt_object_define (portal, "to", "SFString", NULL);
  cyt_object_define (portal, "server", "SFString", NULL);
  cyt_class_publish (portal, "open", "SFBool", cyt_value_new_int (TRUE));
  cyt_class_publish (portal, "tint", "SFColor", NULL);
  cyt_class_publish (portal, "beyond", NULL, NULL)->rules = &beyond;
  cyt_object_define_verb (portal, "activate", (CytVerb){ portal_activate, .is_published = TRUE });

  cyt_object_define (player, "trail", NULL, cyt_value_pack (""));
  cyt_object_define_verb (player, "map", (CytVerb){ player_map, .is_published = TRUE });
  cyt_object_define_verb (player, "go", (CytVerb){ player_go, .is_published = TRUE });
  cyt_object_define_verb (player, "back", (CytVerb){ player_back, .is_published = TRUE });
  cyt_walking_define (g_hash_table_lookup (classes, "Generic"));
}

gboolean
cyt_travel_start (CytRealm *realm, GError **error)
{
  g_autoptr (GList) objects = g_hash_table_get_values (realm->by_key);

  for (const GList *link = objects; link != NULL; link = link->next)
    if (cyt_realm_is_a (realm, link->data, "Place") || cyt_realm_is_a (realm, link->data, "Path")
        || cyt_realm_is_a (realm, link->data, "Portal"))
      realm->landmarks = g_list_prepend (realm->landmarks, link->data);
  realm->landmarks = g_list_sort (realm->landmarks, cyt_object_compare_ids);
  return cyt_atlas_check (realm, error);
}
