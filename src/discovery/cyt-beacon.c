#include "discovery/cyt-beacon.h"

#include <ifaddrs.h>
#include <libgssdp/gssdp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>

#define SERVICE "urn:cytosol-org:service:Class:1"
/* A class whose computer has gone off the network leaves the lists within this time. */
#define MAX_AGE_SECONDS 30
#define NETWORK_CHECK_SECONDS 2
#define MAX_FOUND 20
#define MAX_TITLE_CHARACTERS 80

GPtrArray *
cyt_list_own_addresses (void)
{
  const unsigned wanted = IFF_UP | IFF_RUNNING | IFF_MULTICAST;
  GPtrArray *addresses = g_ptr_array_new_with_free_func (g_object_unref);
  struct ifaddrs *all = NULL;

  /* A VPN is point to point, and a class is not for the network at its far end. */
  for (const struct ifaddrs *one = getifaddrs (&all) == 0 ? all : NULL; one != NULL;
       one = one->ifa_next)
    if (one->ifa_addr != NULL && one->ifa_addr->sa_family == AF_INET
        && (one->ifa_flags & (wanted | IFF_LOOPBACK | IFF_POINTOPOINT)) == wanted)
      g_ptr_array_add (addresses, g_inet_address_new_from_bytes (
                                    (guint8 *) &((struct sockaddr_in *) one->ifa_addr)->sin_addr,
                                    G_SOCKET_FAMILY_IPV4));
  g_clear_pointer (&all, freeifaddrs);
  return addresses;
}

/* An announcer or a browser on each network, for as long as this computer is on it. */
typedef struct
{
  GInetAddress *only; /* nullable */
  gpointer (*open) (GSSDPClient *client, gpointer owner);
  gpointer owner;
  GHashTable *opened; /* by address */
  guint source;
} Networks;

static gpointer
open_network (const Networks *self, GInetAddress *address)
{
  /* By default it would cross four routers, and tell them which system and version this is. */
  g_autoptr (GSSDPClient) client =
    g_initable_new (GSSDP_TYPE_CLIENT, NULL, NULL, "address", address, "uda-version",
                    GSSDP_UDA_VERSION_1_0, "socket-ttl", 1, "server-id", "Cytosol", NULL);

  return client != NULL ? self->open (client, self->owner) : NULL;
}

static gboolean
follow_networks (gpointer user_data)
{
  Networks *self = user_data;
  g_autoptr (GPtrArray) addresses = cyt_list_own_addresses ();
  g_autoptr (GHashTable) before = self->opened;

  self->opened = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  for (guint i = 0; i < addresses->len; i++)
    {
      g_autofree char *name = g_inet_address_to_string (addresses->pdata[i]);
      gpointer opened = before != NULL ? g_hash_table_lookup (before, name) : NULL;

      if (opened != NULL)
        g_object_ref (opened);
      else if (self->only == NULL || g_inet_address_equal (self->only, addresses->pdata[i]))
        opened = open_network (self, addresses->pdata[i]);
      if (opened != NULL)
        g_hash_table_insert (self->opened, g_steal_pointer (&name), opened);
    }
  return G_SOURCE_CONTINUE;
}

static void
open_networks (Networks *self)
{
  if (g_getenv ("CYTOSOL_NO_DISCOVERY") != NULL)
    return;

  follow_networks (self);
  self->source = g_timeout_add_seconds (NETWORK_CHECK_SECONDS, follow_networks, self);
}

static void
close_networks (Networks *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_pointer (&self->opened, g_hash_table_unref);
  g_clear_object (&self->only);
}

/* Announcing */

struct _CytBeacon
{
  Networks networks;
  guint16 port;
  char *escaped_title;
};

static gpointer
open_group (GSSDPClient *client, gpointer owner)
{
  const CytBeacon *self = owner;
  GSSDPResourceGroup *group = gssdp_resource_group_new (client);
  g_autofree char *uuid = g_uuid_string_random ();
  g_autofree char *name = g_strconcat ("uuid:", uuid, "::" SERVICE, NULL);
  g_autofree char *location = g_strdup_printf (
    "cytosol://%s:%u/#%s", gssdp_client_get_host_ip (client), self->port, self->escaped_title);

  gssdp_resource_group_set_max_age (group, MAX_AGE_SECONDS);
  gssdp_resource_group_add_resource_simple (group, SERVICE, name, location);
  gssdp_resource_group_set_available (group, TRUE);
  return group;
}

CytBeacon *
cyt_beacon_new (GInetAddress *address, guint16 port, const char *title)
{
  CytBeacon *self = g_new (CytBeacon, 1);

  *self = (CytBeacon){ { g_inet_address_get_is_any (address) ? NULL : g_object_ref (address),
                         open_group, self },
                       port,
                       g_uri_escape_string (title, NULL, FALSE) };
  open_networks (&self->networks);
  return self;
}

void
cyt_beacon_free (CytBeacon *self)
{
  close_networks (&self->networks);
  g_free (self->escaped_title);
  g_free (self);
}

/* Finding */

struct _CytFinder
{
  Networks networks;
  GHashTable *found; /* by the name that each gives itself for this run */
  void (*changed) (gpointer user_data);
  gpointer user_data;
};

static void
free_found (gpointer data)
{
  CytFoundClass *found = data;

  cyt_address_free (found->address);
  g_free (found->title);
  g_free (found);
}

/* Only the host and port are taken, or an impostor could supply its own class code. */
static void
on_available (CytFinder *self, const char *name, const GList *locations)
{
  g_autoptr (GUri) uri =
    locations != NULL ? g_uri_parse (locations->data, G_URI_FLAGS_NONE, NULL) : NULL;

  if (uri == NULL || g_uri_get_host (uri) == NULL
      || !g_hostname_is_ip_address (g_uri_get_host (uri)) || g_uri_get_port (uri) <= 0
      || g_hash_table_size (self->found) >= MAX_FOUND)
    return;

  g_autofree char *title = g_utf8_make_valid (g_uri_get_fragment (uri) ?: "", -1);
  CytFoundClass *found = g_new (CytFoundClass, 1);

  *found = (CytFoundClass){
    g_utf8_substring (title, 0, MIN (g_utf8_strlen (title, -1), MAX_TITLE_CHARACTERS)),
    cyt_address_copy (&(CytAddress){ TRUE, (char *) g_uri_get_host (uri), g_uri_get_port (uri) })
  };
  g_hash_table_insert (self->found, g_strdup (name), found);
  self->changed (self->user_data);
}

static void
on_unavailable (CytFinder *self, const char *name)
{
  if (g_hash_table_remove (self->found, name))
    self->changed (self->user_data);
}

static gpointer
open_browser (GSSDPClient *client, gpointer self)
{
  GSSDPResourceBrowser *browser = gssdp_resource_browser_new (client, SERVICE);

  g_signal_connect_swapped (browser, "resource-available", G_CALLBACK (on_available), self);
  g_signal_connect_swapped (browser, "resource-unavailable", G_CALLBACK (on_unavailable), self);
  gssdp_resource_browser_set_mx (browser, 1);
  gssdp_resource_browser_set_active (browser, TRUE);
  return browser;
}

CytFinder *
cyt_finder_new (void (*changed) (gpointer user_data), gpointer user_data)
{
  CytFinder *self = g_new (CytFinder, 1);

  *self = (CytFinder){ { NULL, open_browser, self },
                       g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_found),
                       changed,
                       user_data };
  open_networks (&self->networks);
  return self;
}

void
cyt_finder_free (CytFinder *self)
{
  /* A browser that goes says that its classes have gone, which must then be no news. */
  g_hash_table_remove_all (self->found);
  close_networks (&self->networks);
  g_hash_table_unref (self->found);
  g_free (self);
}

static int
compare_titles (gconstpointer a, gconstpointer b)
{
  return g_utf8_collate (((const CytFoundClass *) a)->title, ((const CytFoundClass *) b)->title);
}

GList *
cyt_finder_list (const CytFinder *self)
{
  return g_list_sort (g_hash_table_get_values (self->found), compare_titles);
}
