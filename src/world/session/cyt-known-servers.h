/* The servers that this user has joined, and the class codes that they have confirmed. */

#pragma once

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* Returns: (nullable) */
char *cyt_known_servers_get_code (const CytAddress *address);
void cyt_known_servers_set_code (const CytAddress *address, const char *code);

/* Returns: addresses without names, the latest first */
GStrv cyt_known_servers_list_recent (void);
void cyt_known_servers_add_recent (const CytAddress *address);

G_END_DECLS
