#include "wire/cyt-class-code.h"

#include <gnutls/x509.h>
#include <string.h>

#define CODE_LENGTH 16
#define GROUP_LENGTH 4
#define BITS_PER_CHARACTER 5

/* Crockford's base 32, which leaves out the letters that are easily misread. */
static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

static void
append_grouped (GString *code, char character)
{
  if (code->len % (GROUP_LENGTH + 1) == GROUP_LENGTH)
    g_string_append_c (code, '-');
  g_string_append_c (code, character);
}

static gboolean
hash_public_key (const GByteArray *der, guint8 *digest, size_t size)
{
  const gnutls_datum_t datum = { der->data, der->len };
  gnutls_x509_crt_t parsed;

  if (gnutls_x509_crt_init (&parsed) != 0)
    return FALSE;

  gboolean hashed =
    gnutls_x509_crt_import (parsed, &datum, GNUTLS_X509_FMT_DER) == 0
    && gnutls_x509_crt_get_key_id (parsed, GNUTLS_KEYID_USE_SHA256, digest, &size) == 0;

  gnutls_x509_crt_deinit (parsed);
  return hashed;
}

char *
cyt_class_code_for_certificate (GTlsCertificate *certificate)
{
  g_autoptr (GByteArray) der = NULL;
  guint8 digest[32];

  g_object_get (certificate, "certificate", &der, NULL);
  if (!hash_public_key (der, digest, sizeof digest))
    return NULL;

  GString *code = g_string_new (NULL);

  for (guint bit = 0; bit < CODE_LENGTH * BITS_PER_CHARACTER; bit += BITS_PER_CHARACTER)
    {
      guint window = digest[bit / 8] << 8 | digest[bit / 8 + 1];

      append_grouped (code, alphabet[window >> (16 - BITS_PER_CHARACTER - bit % 8) & 31]);
    }
  return g_string_free (code, FALSE);
}

char *
cyt_class_code_normalize (const char *typed)
{
  g_autoptr (GString) code = g_string_new (NULL);
  guint length = 0;

  for (; *typed != '\0'; typed++)
    {
      char character = g_ascii_toupper (*typed);

      if (character == '-' || character == ' ')
        continue;
      if (character == 'O')
        character = '0';
      if (character == 'I' || character == 'L')
        character = '1';
      if (strchr (alphabet, character) == NULL)
        return NULL;
      append_grouped (code, character);
      length++;
    }
  return length == CODE_LENGTH ? g_strdup (code->str) : NULL;
}
