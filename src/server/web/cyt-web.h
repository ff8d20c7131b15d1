/* The browser client: its page at the root of the asset server, and its WebSocket. */

#pragma once

#include "server/cyt-server.h"

G_BEGIN_DECLS

void cyt_web_serve (CytServer *server);

/* cyt-web-words.c */

/* Returns: the first language in the request's Accept-Language that we have, and its name in
 * *@locale, if that is not NULL */
const CytLanguage *cyt_web_choose_language (SoupServerMessage *message, char **locale);
/* Returns: JSON with what the page must know before anyone signs in, its own words included */
char *cyt_web_write_setup (const CytServer *server, SoupServerMessage *message);

#define CYT_WEB_RESOURCES "/org/cytosol/web/"

G_END_DECLS
