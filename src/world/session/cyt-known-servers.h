/* The servers that this user has joined, and the class codes that they have confirmed. */

#pragma once

#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* Returns: one for each class that has been joined there, since a teacher may host several */
GStrv cyt_known_servers_list_codes (const CytAddress *address);
void cyt_known_servers_add_code (const CytAddress *address, const char *code);

/* Whether the keyring has a login for it, which is known without asking to unlock that. */
gboolean cyt_known_servers_has_login (const CytAddress *address);
void cyt_known_servers_set_has_login (const CytAddress *address, gboolean has_login);

/* Returns: addresses without names, the latest first */
GStrv cyt_known_servers_list_recent (void);
void cyt_known_servers_add_recent (const CytAddress *address);

G_END_DECLS
