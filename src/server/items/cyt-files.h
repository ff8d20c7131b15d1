/* Files on objects, which are in the world's files/ folder, and files that players hold
 * and send. */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

void cyt_files_define (GHashTable *classes);

/* Returns: (nullable): what opening the object's file is called, such as "Read" */
const char *cyt_files_get_action (const CytObject *object);
/* The verb "open". */
CytValue *cyt_files_open (const CytCall *call, GError **error);

/* Sends #Bag. */
void cyt_files_tell (CytPlayer *player);

G_END_DECLS
