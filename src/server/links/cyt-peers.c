#include "config.h"

#include "server/links/cyt-peers.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/objects/cyt-object.h"
#include "server/store/cyt-passwords.h"
#include "wire/cyt-value-text.h"

#define FILE_NAME "links.ini"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LEAST_SECRET_LENGTH 32

static void
free_peer (gpointer data)
{
  CytPeer *peer = data;

  g_free (peer->name);
  g_free (peer->url);
  g_free (peer->secret);
  g_clear_pointer (&peer->address, cyt_address_free);
  g_free (peer);
}

static char *
read_key (GKeyFile *keys, const char *name, const char *key)
{
  return g_strstrip (g_key_file_get_value (keys, name, key, NULL) ?: g_strdup (""));
}

static gboolean
read_peer (GPtrArray *peers, GKeyFile *keys, const char *name, GError **error)
{
  CytPeer *peer = g_new (CytPeer, 1);

  *peer =
    (CytPeer){ g_strdup (name), read_key (keys, name, "address"), read_key (keys, name, "secret") };
  g_ptr_array_add (peers, peer);
  if (peer->url[0] == '\0' || strlen (peer->secret) < LEAST_SECRET_LENGTH)
    return cyt_refuse (error, _ ("it needs an “address”, and a “secret” of at least %d characters"),
                       LEAST_SECRET_LENGTH);
  for (guint i = 0; i + 1 < peers->len; i++)
    if (g_str_equal (((CytPeer *) peers->pdata[i])->secret, peer->secret))
      return cyt_refuse (error, _ ("each link needs a secret of its own"));

  peer->address = cyt_address_parse (peer->url, error);
  return peer->address != NULL
         && ((peer->address->tls ? peer->address->code != NULL
                                 : !cyt_address_is_exposed (peer->address))
             || cyt_refuse (
               error,
               _ (
                 "the address must be a cytosol:// one with its ?code=, or a moo:// one on this computer")));
}

static gboolean
read_peers (GPtrArray *peers, const char *path, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autofree char *text = NULL;
  gsize length;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!g_file_get_contents (path, &text, &length, error))
    return FALSE;

  gsize start = g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;

  if (!g_utf8_validate_len (text, length, NULL))
    return cyt_refuse (error, _ ("save it as UTF-8"));
  /* Its own message would quote the line, which may hold a secret. */
  if (!g_key_file_load_from_data (keys, g_strdelimit (text + start, "\r", '\n'), length - start,
                                  G_KEY_FILE_NONE, NULL))
    return cyt_refuse (error,
                       _ ("each line must be a [name], a key=value after one, or a # comment"));

  g_auto (GStrv) names = g_key_file_get_groups (keys, NULL);

  for (char **name = names; *name != NULL; name++)
    if (!read_peer (peers, keys, *name, error))
      {
        g_prefix_error (error, "[%s]: ", *name);
        return FALSE;
      }
  return TRUE;
}

GPtrArray *
cyt_peers_read (const char *data_folder, GError **error)
{
  g_autofree char *path = g_build_filename (data_folder, FILE_NAME, NULL);
  g_autoptr (GPtrArray) peers = g_ptr_array_new_with_free_func (free_peer);

  if (read_peers (peers, path, error))
    return g_steal_pointer (&peers);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

const CytPeer *
cyt_peers_find (const GPtrArray *peers, const char *name)
{
  for (guint i = 0; i < peers->len; i++)
    if (g_strcmp0 (((CytPeer *) peers->pdata[i])->name, name) == 0)
      return peers->pdata[i];
  return NULL;
}

static char *
sign (const CytPeer *self, const char *purpose, const char *encoded)
{
  g_autofree char *message = g_strjoin (" ", purpose, encoded, NULL);

  return g_compute_hmac_for_string (G_CHECKSUM_SHA256, (const guchar *) self->secret,
                                    strlen (self->secret), message, -1);
}

char *
cyt_peer_seal (const CytPeer *self, const char *purpose, const CytValue *value)
{
  g_autofree char *text = cyt_value_to_text (value);
  g_autofree char *encoded = g_base64_encode ((const guchar *) text, strlen (text));
  g_autofree char *signature = sign (self, purpose, encoded);

  return g_strjoin (".", signature, encoded, NULL);
}

CytValue *
cyt_peers_unseal (const GPtrArray *peers,
                  const char *purpose,
                  const char *sealed,
                  const CytPeer **signer)
{
  g_auto (GStrv) parts = g_strsplit (sealed, ".", 2);

  for (guint i = 0; g_strv_length (parts) == 2 && i < peers->len; i++)
    {
      g_autofree char *signature = sign (peers->pdata[i], purpose, parts[1]);
      gsize length;

      if (!cyt_secrets_equal (signature, parts[0]))
        continue;

      g_autofree guchar *decoded = g_base64_decode (parts[1], &length);
      g_autofree char *text = g_strndup ((const char *) decoded, length);

      *signer = peers->pdata[i];
      return cyt_value_parse (text, NULL);
    }
  return NULL;
}
