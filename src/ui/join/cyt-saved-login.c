#include "config.h"

#include "ui/join/cyt-saved-login.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

#include "world/session/cyt-known-servers.h"

static const SecretSchema schema = { CYT_APP_ID ".Login",
                                     SECRET_SCHEMA_NONE,
                                     { { "server", SECRET_SCHEMA_ATTRIBUTE_STRING } } };

typedef struct
{
  CytAddress *address;
  GCancellable *cancellable;
  void (*on_failure) (gpointer user_data, const char *cause);
  gpointer user_data;
} Storing;

static void
on_stored (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Storing *storing = user_data;
  g_autoptr (CytAddress) address = storing->address;
  g_autoptr (GCancellable) cancellable = storing->cancellable;
  g_autoptr (GError) error = NULL;

  if (secret_password_store_finish (result, &error))
    cyt_known_servers_set_has_login (address, TRUE);
  else if (!g_cancellable_is_cancelled (cancellable))
    storing->on_failure (storing->user_data, error->message);
}

void
cyt_saved_login_store (const CytAddress *address,
                       const char *name,
                       const char *password,
                       GCancellable *cancellable,
                       void (*on_failure) (gpointer user_data, const char *cause),
                       gpointer user_data)
{
  g_autofree char *server = cyt_address_to_string (address),
                  *secret = g_strconcat (name, "\n", password, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Cytosol login for %s"), address->host);
  Storing storing = { cyt_address_copy (address), g_object_ref (cancellable), on_failure,
                      user_data };

  secret_password_store (&schema, NULL, label, secret, NULL, on_stored,
                         g_memdup2 (&storing, sizeof storing), "server", server, NULL);
}

void
cyt_saved_login_forget (const CytAddress *address)
{
  g_autofree char *server = cyt_address_to_string (address);

  if (!cyt_known_servers_has_login (address))
    return;
  cyt_known_servers_set_has_login (address, FALSE);
  secret_password_clear (&schema, NULL, NULL, NULL, "server", server, NULL);
}

void
cyt_saved_login_find_async (const CytAddress *address,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autofree char *server = cyt_address_to_string (address);

  secret_password_lookup (&schema, cancellable, callback, user_data, "server", server, NULL);
}

GStrv
cyt_saved_login_find_finish (GAsyncResult *result)
{
  g_autofree char *secret = secret_password_lookup_finish (result, NULL);

  return secret != NULL && strchr (secret, '\n') != NULL ? g_strsplit (secret, "\n", 2) : NULL;
}
