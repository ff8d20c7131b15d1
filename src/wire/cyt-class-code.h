/* The class code: a short form of a server's public key that people can compare. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Returns: (nullable): the first 80 bits of the SHA-256 of the public key, as "XXXX-XXXX-XXXX-XXXX"
 */
char *cyt_class_code_for_certificate (GTlsCertificate *certificate);

/* Forgives letter case, spaces, dashes, and O, I or L typed for 0 or 1.
 * Returns: (nullable): the code in its usual form, or NULL if @typed is not one */
char *cyt_class_code_normalize (const char *typed);

G_END_DECLS
