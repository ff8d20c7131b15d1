/* The other servers that this one's operator has agreed to, from links.ini in the data folder.
 * Each shares a secret with this one, by which they sign what they tell each other. */

#pragma once

#include "wire/cyt-address.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct
{
  char *name, *url, *secret;
  CytAddress *address;
} CytPeer;

/* Returns: (nullable): CytPeers, of which there are none if there is no file */
GPtrArray *cyt_peers_read (const char *data_folder, GError **error);
/* Returns: (nullable) */
const CytPeer *cyt_peers_find (const GPtrArray *peers, const char *name);

/* @purpose keeps what was signed for one use from serving for another.
 * Returns: @value and its signature, as one word of ASCII */
char *cyt_peer_seal (const CytPeer *self, const char *purpose, const CytValue *value);
/* Returns: (nullable): the value, and in *@signer the peer that signed it */
CytValue *cyt_peers_unseal (const GPtrArray *peers,
                            const char *purpose,
                            const char *sealed,
                            const CytPeer **signer);

G_END_DECLS
