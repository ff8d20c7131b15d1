/* What cytosol-server can do with a data folder besides serving it. */

#pragma once

#include "server/cyt-server.h"

G_BEGIN_DECLS

/* Each returns the exit status. */

/* Makes the account or sets its password, from CYTOSOL_PASSWORD or a prompt. A negative
 * @is_wizard leaves that as it is. */
int cyt_task_account (const CytServerOptions *options, const char *name, int is_wizard);
int cyt_task_backup (const CytServerOptions *options, const char *destination);
/* Prints the ID, name and PIN of each student in the file. */
int cyt_task_roster (const CytServerOptions *options, const char *path);
/* @form is "plain", "canvas" or "moodle". */
int cyt_task_grades (const CytServerOptions *options, const char *form);

G_END_DECLS
