/* Classes on the local network, by SSDP. What a class says of itself is only a hint: the class code
 * is never sent, since anyone could send it. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* Returns: the IPv4 addresses at which other computers may reach this one, as GInetAddress */
GPtrArray *cyt_list_own_addresses (void);

typedef struct _CytBeacon CytBeacon;

/* Announces a class on the network that @address is on or, if that is any address, on each. */
CytBeacon *cyt_beacon_new (GInetAddress *address, guint16 port, const char *title);
void cyt_beacon_free (CytBeacon *self);

typedef struct
{
  char *title;
  CytAddress *address;
} CytFoundClass;

typedef struct _CytFinder CytFinder;

CytFinder *cyt_finder_new (void (*changed) (gpointer user_data), gpointer user_data);
void cyt_finder_free (CytFinder *self);
/* Returns: (transfer container): each CytFoundClass, in the order of their titles */
GList *cyt_finder_list (const CytFinder *self);

G_END_DECLS
