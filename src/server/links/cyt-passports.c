#include "config.h"

#include "server/links/cyt-passports.h"

#include <string.h>

#include "server/class/cyt-roll.h"
#include "server/cyt-log.h"
#include "server/items/cyt-avatars.h"
#include "server/items/cyt-luggage.h"
#include "server/links/cyt-travel.h"

#define RANDOM_DIGITS 32
#define TICKET_SECONDS 120
#define MAX_NAME_BYTES 400
/* An attempt that was given up may still arrive after the one that counts. */
#define MAX_PARCELS 4

void
cyt_passports_define (CytObject *player_class)
{
  cyt_object_define_sealed (player_class, "passport", "SFString", NULL);
  cyt_object_define_sealed (player_class, "name_at_home", "SFString", NULL);
  cyt_object_define_sealed (player_class, "away", NULL, cyt_value_pack (""));
  cyt_object_define_sealed (player_class, "parcels", NULL, cyt_value_pack (""));
  cyt_object_define_sealed (player_class, "tickets", NULL, cyt_value_pack (""));
}

gboolean
cyt_passport_is_visitor (const CytPlayer *player)
{
  return cyt_object_get (player->body, "name_at_home", NULL) != NULL;
}

const char *
cyt_passport_ensure (CytPlayer *player)
{
  if (cyt_object_get (player->body, "passport", NULL) == NULL)
    {
      g_autofree char *passport = cyt_random_hex (RANDOM_DIGITS);

      cyt_realm_put (player->realm, player->body, "passport", cyt_value_new_string (passport));
    }
  return cyt_object_get_string (player->body, "passport");
}

static CytPlayer *
find_holder (const CytRealm *realm, const char *passport)
{
  GHashTableIter iter;
  CytPlayer *player;

  for (g_hash_table_iter_init (&iter, realm->accounts);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &player);)
    if (g_strcmp0 (cyt_object_get_string (player->body, "passport"), passport) == 0)
      return player;
  return NULL;
}

static gboolean
is_away (const CytPlayer *player)
{
  return cyt_value_get_length (cyt_object_get (player->body, "away", NULL)) > 0;
}

/* Tickets */

static gint64
get_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

/* Returns: FALSE if it was spent already */
static gboolean
spend (CytPlayer *player, const char *number, gint64 expiry)
{
  const CytValue *spent = cyt_object_get (player->body, "tickets", NULL);

  if (cyt_value_lookup (spent, number) != NULL)
    return FALSE;

  GPtrArray *kept = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (spent); i++)
    if (cyt_value_get_int (cyt_value_get_item (cyt_value_get_item (spent, i), 1))
        >= get_now () - TICKET_SECONDS)
      g_ptr_array_add (kept, cyt_value_ref (cyt_value_get_item (spent, i)));
  g_ptr_array_add (kept, cyt_value_pack ("sx", number, expiry));
  cyt_realm_put (player->realm, player->body, "tickets", cyt_value_new_list_take (kept));
  return TRUE;
}

gboolean
cyt_passport_forward (CytClient *client, CytPlayer *player)
{
  const char *link, *trip;

  if (!cyt_value_unpack (cyt_object_get (player->body, "away", NULL), "ss", &link, &trip))
    return FALSE;

  const CytPeer *peer = cyt_peers_find (client->server->peers, link);

  /* Taking a link away is how an operator gets players back from a server that has gone for good.
   */
  if (peer == NULL)
    {
      cyt_log (_ ("%s was at “%s”, which is no longer linked, and comes back with nothing."),
               cyt_object_get_name (player->body), link);
      cyt_realm_put (player->realm, player->body, "away", cyt_value_pack (""));
      return FALSE;
    }

  g_autofree char *number = cyt_random_hex (RANDOM_DIGITS);
  gint64 expiry = get_now () + TICKET_SECONDS;
  g_autoptr (CytValue) ticket =
    cyt_value_pack ("sssx", cyt_passport_ensure (player), trip, number, expiry);
  g_autofree char *sealed = cyt_peer_seal (peer, "ticket", ticket);

  /* Both ends have the one secret, so it could otherwise be shown here too, for a fresh one. */
  spend (player, number, expiry);
  if (client->player != NULL)
    cyt_player_tell (player, "Redirect", "ss", peer->url, sealed);
  else
    cyt_client_send_unkeyed (client, "Redirect", "ss", peer->url, sealed);
  cyt_client_see_off (client);
  return TRUE;
}

static void
unpack (CytPlayer *player, const CytPeer *peer, const CytValue *parcel)
{
  const char *name = cyt_object_get_string (player->body, "name_at_home");

  cyt_realm_put (player->realm, player->body, "parcels", cyt_value_pack (""));
  cyt_realm_put (player->realm, player->body, "away", cyt_value_pack (""));
  if (name != NULL)
    {
      g_autofree char *marked = g_strdup_printf ("%s (%s)", name, peer->name);

      cyt_realm_put (
        player->realm, player->body, "name",
        cyt_value_new_string (cyt_roll_find (player->realm->class, name) != NULL ? marked : name));
    }
  cyt_avatar_unpack (player, cyt_value_lookup (parcel, "avatar"),
                     cyt_value_lookup_string (parcel, "model"));
  cyt_luggage_unpack (player, cyt_value_lookup (parcel, "items"));
  cyt_travel_arrive (player, peer->name, cyt_value_lookup_string (parcel, "to"));
  cyt_log (_ ("%s came from “%s”."), cyt_object_get_name (player->body), peer->name);
}

CytPlayer *
cyt_passport_read_ticket (CytClient *client, const char *sealed, GError **error)
{
  const CytPeer *peer;
  g_autoptr (CytValue) ticket = cyt_peers_unseal (client->server->peers, "ticket", sealed, &peer);
  const char *passport, *trip, *number;
  gint64 expiry;
  CytPlayer *player = cyt_value_unpack (ticket, "sssx", &passport, &trip, &number, &expiry)
                        ? find_holder (client->server->realm, passport)
                        : NULL;

  if (player == NULL)
    {
      cyt_refuse (error, _ ("The server that you were sent to does not know your ticket."));
      return NULL;
    }

  const CytValue *held = cyt_object_get (player->body, "parcels", NULL);
  g_autoptr (CytValue) parcel = NULL;
  const char *held_trip, *link;
  CytValue *content;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (held, i), "ssv", &held_trip, &link, &content); i++)
    if (parcel == NULL && g_str_equal (held_trip, trip) && g_str_equal (link, peer->name))
      parcel = cyt_value_ref (content);

  if (expiry < get_now ())
    cyt_refuse (
      error,
      _ (
        "Your ticket has expired. If that happens again, the clocks of the two servers disagree."));
  else if (!cyt_store_can_save (client->server->store))
    cyt_refuse (error, "%s", CYT_CANNOT_SAVE);
  /* No other server has a say over one of ours who is at home. */
  else if ((!cyt_passport_is_visitor (player) && !is_away (player))
           || !spend (player, number, expiry))
    cyt_refuse (error, _ ("Your ticket has been used already."));
  else
    {
      if (parcel != NULL)
        unpack (player, peer, parcel);
      return player;
    }
  return NULL;
}

/* Parcels */

static CytPlayer *
add_visitor (CytRealm *realm, const char *passport, const char *name)
{
  g_autofree char *account = g_strconcat ("#", passport, NULL);
  CytPlayer *player = cyt_player_new_account (realm, account, CYT_NO_PASSWORD);

  cyt_realm_put (realm, player->body, "passport", cyt_value_new_string (passport));
  cyt_realm_put (realm, player->body, "name_at_home", cyt_value_new_string (name));
  cyt_realm_put (realm, player->body, "name", cyt_value_new_string (name));
  return player;
}

static gboolean
hold_parcel (CytServer *server, const char *sealed, GError **error)
{
  const CytPeer *peer;
  g_autoptr (CytValue) parcel = cyt_peers_unseal (server->peers, "parcel", sealed, &peer);
  const char *passport = cyt_value_lookup_string (parcel, "passport"),
             *trip = cyt_value_lookup_string (parcel, "trip"),
             *name = cyt_value_lookup_string (parcel, "name");

  if (passport == NULL || trip == NULL || name == NULL || name[0] == '\0'
      || strlen (name) > MAX_NAME_BYTES || strlen (passport) != RANDOM_DIGITS
      || strspn (passport, "0123456789abcdef") != RANDOM_DIGITS)
    return cyt_refuse (error, _ ("Its operator has not agreed to a link with this server."));
  if (!cyt_store_can_save (server->store))
    return cyt_refuse (error, _ ("It cannot save just now."));
  if (server->realm->n_clones + cyt_value_get_length (cyt_value_lookup (parcel, "items"))
      > CYT_MAX_CLONES)
    return cyt_refuse (error, _ ("It has no room for what you carry."));

  CytPlayer *player =
    find_holder (server->realm, passport) ?: add_visitor (server->realm, passport, name);

  const char *shut_out = cyt_class_forbids (server->realm->class, player, CYT_DOING_ENTER);

  if (shut_out != NULL)
    return cyt_refuse (error, "%s", shut_out);
  if (player->outlet != NULL || (!cyt_passport_is_visitor (player) && !is_away (player)))
    return cyt_refuse (error, _ ("It says that you are there already."));

  const CytValue *held = cyt_object_get (player->body, "parcels", NULL);
  GPtrArray *kept = g_ptr_array_new ();

  g_ptr_array_add (kept, cyt_value_pack ("ssv", trip, peer->name, parcel));
  for (guint i = 0; i < cyt_value_get_length (held) && kept->len < MAX_PARCELS; i++)
    g_ptr_array_add (kept, cyt_value_ref (cyt_value_get_item (held, i)));
  cyt_realm_put (server->realm, player->body, "parcels", cyt_value_new_list_take (kept));
  return TRUE;
}

void
cyt_passport_read_parcel (CytClient *client, const CytValue *values)
{
  g_autoptr (GError) error = NULL;
  const char *text;
  gint64 is_last;

  if (!cyt_value_unpack (values, "sx", &text, &is_last))
    return;

  if (client->parcel == NULL)
    client->parcel = g_string_new (NULL);
  if (client->server->peers->len > 0 && client->parcel->len <= CYT_MAX_PARCEL_LENGTH)
    g_string_append (client->parcel, text);
  if (!is_last)
    return;

  if (hold_parcel (client->server, client->parcel->str, &error))
    cyt_client_send_unkeyed (client, "Held", "");
  else
    cyt_client_send_unkeyed (client, "Refused", "s", error->message);
  cyt_client_see_off (client);
}
