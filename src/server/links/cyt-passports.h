/* A player's standing among linked servers. docs/connecting.md gives the steps of a handover.
 *
 * All of it is in private properties of the body, so it shares a commit with what it concerns:
 *   passport   a random name that is the same on every server
 *   away       {link, trip} while another server has them, and otherwise {}
 *   parcels    {{trip, link, parcel}, ...} that count for nothing until a ticket comes
 *   tickets    {{number, expiry}, ...} that are spent
 */

#pragma once

#include "server/links/cyt-peers.h"
#include "server/net/cyt-client.h"

G_BEGIN_DECLS

#define CYT_MAX_PARCEL_LENGTH ((gsize) 1500 * 1000)

void cyt_passports_define (CytObject *player_class);

/* Whether their account is on another server. Its name here begins with "#". */
gboolean cyt_passport_is_visitor (const CytPlayer *player);
/* Returns: theirs, made if need be */
const char *cyt_passport_ensure (CytPlayer *player);

/* If another server has @player, sends @client there with a ticket. Returns: whether it did */
gboolean cyt_passport_forward (CytClient *client, CytPlayer *player);

/* The command "parcel" {text, whether it is the last}, from another server. */
void cyt_passport_read_parcel (CytClient *client, const CytValue *values);
/* Spends a ticket. Returns: (nullable): whose it is */
CytPlayer *cyt_passport_read_ticket (CytClient *client, const char *sealed, GError **error);

G_END_DECLS
