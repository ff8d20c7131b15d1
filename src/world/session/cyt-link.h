/* The client's end of the protocol: connecting, checking the class code, logging in, and telling
 * directives from text.
 *
 * Signals:
 *   confirm-code (const char *code, gboolean has_changed)
 *       No password has been sent yet. Answer with cyt_link_confirm_code().
 *   greeted ()      "hello" has been sent: at first, and again after lines or the link were lost
 *   interrupted (const GError *error)   the link was lost, and it is trying to join again
 *   resumed ()                          and now it has
 *   crossed ()      it is about to greet another server than the last, to which it has been sent
 *   directive (const char *name, CytValue *values)
 *   text (const char *line)
 *   garbled (const char *detail)
 *   ended (const GError *error)   once, unless cyt_link_close() came first
 */

#pragma once

#include <gio/gio.h>

#include "assets/cyt-assets.h"
#include "wire/cyt-address.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_LINK_ERROR (cyt_link_error_quark ())

typedef enum
{
  CYT_LINK_ERROR_NO_NETWORK,
  CYT_LINK_ERROR_NO_NAME,
  CYT_LINK_ERROR_NO_ANSWER,
  CYT_LINK_ERROR_NO_SERVER,
  CYT_LINK_ERROR_UNREACHABLE, /* something is there, but not a server that we can speak to */
  CYT_LINK_ERROR_LOST,
  /* To try again would not help with these. */
  CYT_LINK_ERROR_CODE,
  CYT_LINK_ERROR_REFUSED,
} CytLinkError;

GQuark cyt_link_error_quark (void);

typedef struct
{
  const char *name; /* NULL for a guest */
  const char *password;
  gboolean is_new; /* make the account */
} CytLogin;

#define CYT_TYPE_LINK (cyt_link_get_type ())
G_DECLARE_FINAL_TYPE (CytLink, cyt_link, CYT, LINK, GObject)

CytLink *cyt_link_new (const CytAddress *address, const CytLogin *login);
void cyt_link_confirm_code (CytLink *self, gboolean is_right);
/* How long it goes on trying after an interruption. It is ten minutes at first. */
void cyt_link_set_persistence (CytLink *self, guint seconds);
gboolean cyt_link_is_interrupted (CytLink *self);
/* Whether the server is asking another to take the player. */
gboolean cyt_link_is_departing (CytLink *self);
gboolean cyt_link_is_guest (CytLink *self);
/* What is queued is still sent. */
void cyt_link_close (CytLink *self);

/* Returns: the one that the user chose, wherever that has sent them */
const CytAddress *cyt_link_get_address (CytLink *self);
/* Returns: (transfer none) (nullable): that of the server that the user chose, once accepted */
GTlsCertificate *cyt_link_get_certificate (CytLink *self);
/* Has @assets accept the present server's certificate from @base, and ask no consent if that is on
 * the server's host. */
void cyt_link_introduce (CytLink *self, CytAssets *assets, const char *base);

/* Sends a command with values as for cyt_value_pack(). It fails if the link is not up or the line
 * is too long. */
gboolean
cyt_link_send (CytLink *self, GError **error, const char *command, const char *format, ...);
gboolean
cyt_link_send_values (CytLink *self, const char *command, const CytValue *values, GError **error);

G_END_DECLS
