#include "discovery/cyt-beacon.h"

#include <ifaddrs.h>
#include <libgssdp/gssdp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>

#define SERVICE "urn:cytosol-org:service:Class:1"
/* A class whose computer has gone off the network leaves the lists within this time. */
#define MAX_AGE_SECONDS 30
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

/* Returns: a GSSDPClient for each network that @only is on, or for all if that is NULL */
static GPtrArray *
open_networks (GInetAddress *only)
{
  g_autoptr (GPtrArray) addresses = cyt_list_own_addresses ();
  GPtrArray *clients = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < addresses->len && g_getenv ("CYTOSOL_NO_DISCOVERY") == NULL; i++)
    {
      GSSDPClient *client =
        only == NULL || g_inet_address_equal (only, addresses->pdata[i])
          ? gssdp_client_new_for_address (addresses->pdata[i], 0, GSSDP_UDA_VERSION_1_0, NULL)
          : NULL;

      /* By default it would tell the network which system and version this is. */
      if (client != NULL)
        {
          gssdp_client_set_server_id (client, "Cytosol");
          g_ptr_array_add (clients, client);
        }
    }
  return clients;
}

/* Announcing */

struct _CytBeacon
{
  GPtrArray *groups;
};

CytBeacon *
cyt_beacon_new (GInetAddress *address, guint16 port, const char *title)
{
  g_autoptr (GPtrArray) clients =
    open_networks (g_inet_address_get_is_any (address) ? NULL : address);
  g_autofree char *uuid = g_uuid_string_random ();
  g_autofree char *name = g_strconcat ("uuid:", uuid, "::" SERVICE, NULL);
  g_autofree char *escaped = g_uri_escape_string (title, NULL, FALSE);
  CytBeacon *self = g_new (CytBeacon, 1);

  self->groups = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < clients->len; i++)
    {
      GSSDPResourceGroup *group = gssdp_resource_group_new (clients->pdata[i]);
      g_autofree char *location = g_strdup_printf (
        "cytosol://%s:%u/#%s", gssdp_client_get_host_ip (clients->pdata[i]), port, escaped);

      gssdp_resource_group_set_max_age (group, MAX_AGE_SECONDS);
      gssdp_resource_group_add_resource_simple (group, SERVICE, name, location);
      gssdp_resource_group_set_available (group, TRUE);
      g_ptr_array_add (self->groups, group);
    }
  return self;
}

void
cyt_beacon_free (CytBeacon *self)
{
  g_ptr_array_unref (self->groups);
  g_free (self);
}

/* Finding */

struct _CytFinder
{
  GPtrArray *browsers;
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

CytFinder *
cyt_finder_new (void (*changed) (gpointer user_data), gpointer user_data)
{
  g_autoptr (GPtrArray) clients = open_networks (NULL);
  CytFinder *self = g_new (CytFinder, 1);

  *self = (CytFinder){ g_ptr_array_new_with_free_func (g_object_unref),
                       g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_found), changed,
                       user_data };
  for (guint i = 0; i < clients->len; i++)
    {
      GSSDPResourceBrowser *browser = gssdp_resource_browser_new (clients->pdata[i], SERVICE);

      g_signal_connect_swapped (browser, "resource-available", G_CALLBACK (on_available), self);
      g_signal_connect_swapped (browser, "resource-unavailable", G_CALLBACK (on_unavailable), self);
      gssdp_resource_browser_set_mx (browser, 1);
      gssdp_resource_browser_set_active (browser, TRUE);
      g_ptr_array_add (self->browsers, browser);
    }
  return self;
}

void
cyt_finder_free (CytFinder *self)
{
  for (guint i = 0; i < self->browsers->len; i++)
    g_signal_handlers_disconnect_by_data (self->browsers->pdata[i], self);
  g_ptr_array_unref (self->browsers);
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
