#include "config.h"

#include "server/web/cyt-web.h"

#include <string.h>

#include "server/net/cyt-client.h"

/* Hidden, so that it can be the name of nothing in a world's folder. */
#define FOLDER "/.web"

/* With Trusted Types, a browser refuses to make any string into markup. */
#define POLICY                                                                                     \
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "    \
  "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "              \
  "require-trusted-types-for 'script'; trusted-types 'none'"

static const char *
get_header (SoupServerMessage *message, const char *name)
{
  return soup_message_headers_get_one (soup_server_message_get_request_headers (message), name)
           ?: "";
}

/* A hostile site can point a name of its own at this computer, and is then its own origin. With
 * TLS the browser sees that the certificate is not for that name. Without, we must. */
static gboolean
is_named_rightly (const CytServer *server, SoupServerMessage *message)
{
  if (server->certificate != NULL)
    return TRUE;

  g_autoptr (GSocketConnectable) named =
    g_network_address_parse (get_header (message, "Host"), 0, NULL);
  const char *host =
    named != NULL ? g_network_address_get_hostname (G_NETWORK_ADDRESS (named)) : "";
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);

  return address != NULL ? g_inet_address_get_is_loopback (address)
                         : g_ascii_strcasecmp (host, "localhost") == 0;
}

static gboolean
is_from_our_page (const CytServer *server, SoupServerMessage *message)
{
  g_autofree char *origin = g_strconcat (server->certificate != NULL ? "https://" : "http://",
                                         get_header (message, "Host"), NULL);

  return g_ascii_strcasecmp (get_header (message, "Origin"), origin) == 0;
}

/* The socket */

static void
on_switched (SoupServerMessage *message, CytServer *server)
{
  g_autoptr (GSocketAddress) local = g_object_ref (soup_server_message_get_local_address (message));
  const CytLanguage *language = cyt_web_choose_language (message, NULL);
  g_autoptr (GIOStream) stream = cyt_http_take_stream (message);

  cyt_client_accept_browser (server, stream, local, language);
}

static void
open_socket (CytServer *server, SoupServerMessage *message)
{
  if (!is_from_our_page (server, message))
    soup_server_message_set_status (message, SOUP_STATUS_FORBIDDEN, NULL);
  else if (soup_websocket_server_process_handshake (message, NULL, NULL, NULL, NULL))
    g_signal_connect (message, "wrote-informational", G_CALLBACK (on_switched), server);
}

/* The page */

static const char *
find_type (const char *name)
{
  static const char *const types[][2] = {
    { ".html", "text/html; charset=utf-8" },
    { ".css", "text/css; charset=utf-8" },
    { ".js", "text/javascript; charset=utf-8" },
    { ".svg", "image/svg+xml" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_has_suffix (name, types[i][0]))
      return types[i][1];
  return "application/json";
}

/* Returns: (nullable) */
static GBytes *
find_content (const CytServer *server, SoupServerMessage *message, const char *name)
{
  if (g_str_equal (name, "setup.json"))
    {
      char *json = cyt_web_write_setup (server, message);

      return g_bytes_new_take (json, strlen (json));
    }

  g_autofree char *path = g_strconcat (CYT_WEB_RESOURCES, name, NULL);

  return g_resources_lookup_data (path, 0, NULL);
}

static void
send_file (const CytServer *server, SoupServerMessage *message, const char *name)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  g_autoptr (GBytes) content = find_content (server, message, name);

  soup_server_message_set_status (message, content != NULL ? SOUP_STATUS_OK : SOUP_STATUS_NOT_FOUND,
                                  NULL);
  if (content == NULL)
    return;

  soup_message_headers_replace (headers, "Content-Type", find_type (name));
  soup_message_headers_replace (headers, "Content-Security-Policy", POLICY);
  soup_message_headers_replace (headers, "Referrer-Policy", "no-referrer");
  /* Nor is the page then kept for Back, with the last student's work in it. */
  soup_message_headers_replace (headers, "Cache-Control", "no-store");
  /* libsoup closes a connection that it did not accept itself, but does not say so. */
  soup_message_headers_replace (headers, "Connection", "close");
  soup_message_body_append_bytes (soup_server_message_get_response_body (message), content);
}

static void
answer (CytServer *server, SoupServerMessage *message, const char *name)
{
  const char *method = soup_server_message_get_method (message);

  if (method != SOUP_METHOD_GET && method != SOUP_METHOD_HEAD)
    soup_server_message_set_status (message, SOUP_STATUS_METHOD_NOT_ALLOWED, NULL);
  else if (!is_named_rightly (server, message))
    soup_server_message_set_status (message, SOUP_STATUS_FORBIDDEN, NULL);
  else if (server->realm == NULL)
    soup_server_message_set_status (message, SOUP_STATUS_SERVICE_UNAVAILABLE, NULL);
  else if (g_str_equal (name, "socket"))
    open_socket (server, message);
  else
    send_file (server, message, name);
}

static void
on_request (SoupServer *soup,
            SoupServerMessage *message,
            const char *path,
            GHashTable *query,
            gpointer server)
{
  answer (server, message, g_str_has_prefix (path, FOLDER "/") ? path + strlen (FOLDER "/") : "");
}

/* All else at the top is the world's. */
static void
on_any_request (SoupServer *soup,
                SoupServerMessage *message,
                const char *path,
                GHashTable *query,
                gpointer server)
{
  if (g_str_equal (path, "/"))
    answer (server, message, "index.html");
}

void
cyt_web_serve (CytServer *server)
{
  SoupServer *soup = cyt_asset_server_get_soup (server->assets);

  soup_server_add_early_handler (soup, NULL, on_any_request, server, NULL);
  soup_server_add_handler (soup, FOLDER, on_request, server, NULL);
}
