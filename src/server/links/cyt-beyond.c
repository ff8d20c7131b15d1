#include "config.h"

#include "server/links/cyt-beyond.h"

#include "server/links/cyt-atlas.h"
#include "server/links/cyt-peers.h"

#define MAX_FILES 64

static void
gather_files (const CytObject *object, const CytPlayer *player, GPtrArray *urls)
{
  CytValue *url = cyt_object_get (object, "url", player);

  if (object->player != NULL || cyt_object_is_anothers (object, player) || urls->len == MAX_FILES)
    return;
  if ((cyt_value_get_string (url) ?: "")[0] != '\0'
      && !g_ptr_array_find_with_equal_func (urls, url, (GEqualFunc) cyt_value_equal, NULL))
    g_ptr_array_add (urls, cyt_value_ref (url));
  for (guint i = 0; i < object->contents->len; i++)
    gather_files (object->contents->pdata[i], player, urls);
}

/* Lists the scene of the stop @key or, failing that, of @fallback, which may be NULL. */
static CytValue *
list_files (CytRealm *realm, const CytPlayer *player, const char *key, CytObject *fallback)
{
  g_autoptr (CytAtlas) atlas = cyt_atlas_new (realm, (CytPlayer *) player);
  CytObject *stop = cyt_atlas_find (atlas, key) ?: fallback;
  GPtrArray *urls = g_ptr_array_new ();

  if (stop != NULL)
    gather_files (cyt_object_get_scene (cyt_atlas_get_room (atlas, stop)), player, urls);
  return cyt_value_new_list_take (urls);
}

static CytValue *
refer_to_peer (const CytObject *portal, const CytPlayer *player)
{
  const CytClient *client = cyt_client_of (player);
  const CytPeer *peer = client != NULL && !player->is_guest
                          ? cyt_peers_find (client->server->peers, cyt_portal_get_server (portal))
                          : NULL;

  if (peer == NULL)
    return cyt_value_pack ("");

  g_autoptr (CytValue) key = cyt_value_new_string (cyt_object_get_string (portal, "to") ?: "");
  g_autofree char *pass = cyt_peer_seal (peer, "glimpse", key);
  g_autofree char *url = g_strjoin ("#", peer->url, pass, NULL);

  return cyt_value_pack ("s", url);
}

CytValue *
cyt_beyond_compute (const CytObject *portal, const CytPlayer *player)
{
  if (player == NULL)
    return cyt_value_pack ("");
  return cyt_portal_get_server (portal) != NULL
           ? refer_to_peer (portal, player)
           : list_files (player->realm, player, cyt_object_get_string (portal, "to"), NULL);
}

void
cyt_beyond_read_glimpse (CytClient *client, const char *pass)
{
  CytRealm *realm = client->server->realm;
  const CytPeer *peer;
  g_autoptr (CytValue) key = cyt_peers_unseal (client->server->peers, "glimpse", pass, &peer);

  if (key != NULL)
    cyt_client_send_unkeyed (client, "Glimpse", "sV", client->asset_base,
                             list_files (realm, NULL, cyt_value_get_string (key), realm->start));
  else
    cyt_client_send_unkeyed (client, "Refused", "s",
                             _ ("Its operator has not agreed to a link with this server."));
  cyt_client_see_off (client);
}
