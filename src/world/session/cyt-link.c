#include "config.h"

#include "world/session/cyt-link.h"

#include <glib/gi18n-lib.h>

#include "wire/cyt-dial.h"
#include "wire/cyt-message.h"
#include "world/session/cyt-link-private.h"

#define FIRST_RETRY_DELAY_MS 100
#define LONGEST_RETRY_DELAY_MS 3000
#define DEFAULT_PERSISTENCE_SECONDS 600

G_DEFINE_QUARK (cyt_link_error_quark, cyt_link_error)
G_DEFINE_FINAL_TYPE (CytLink, cyt_link, G_TYPE_OBJECT)

/* Ending */

void
cyt_link_hang_up (CytLink *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->timeout_source, g_source_remove);
  g_clear_handle_id (&self->resync_source, g_source_remove);
  g_clear_handle_id (&self->pulse_source, g_source_remove);
  g_clear_handle_id (&self->retry_source, g_source_remove);
  if (self->connection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->connection, self);
      cyt_connection_close (self->connection);
    }
  g_clear_object (&self->connection);
  g_clear_object (&self->socket);
  g_clear_pointer (&self->key, g_free);

  /* A ticket serves once, so the way back in is always by the first server. */
  g_clear_pointer (&self->onward, cyt_address_free);
  g_clear_pointer (&self->ticket, g_free);
  self->is_departing = FALSE;
}

const CytAddress *
cyt_link_get_present_address (CytLink *self)
{
  return self->onward ?: self->address;
}

void
cyt_link_close (CytLink *self)
{
  cyt_link_hang_up (self);
  self->interrupted_at = 0;
}

static void
try_again (CytLink *self, const GError *error)
{
  gboolean is_first = !self->has_told_of_interruption;

  cyt_link_hang_up (self);
  self->n_redirects = 0;
  self->retry_delay_ms =
    is_first ? FIRST_RETRY_DELAY_MS : MIN (2 * self->retry_delay_ms, LONGEST_RETRY_DELAY_MS);
  /* Spread out, or a whole class would come back in the same instant. */
  self->retry_source =
    g_timeout_add (self->retry_delay_ms * g_random_double_range (0.5, 1), cyt_link_dial, self);
  if (is_first)
    {
      self->interrupted_at = g_get_monotonic_time ();
      self->has_told_of_interruption = TRUE;
      g_signal_emit_by_name (self, "interrupted", error);
    }
}

void
cyt_link_fail (CytLink *self, CytLinkError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (GError) error = g_error_new_valist (CYT_LINK_ERROR, code, format, args);
  va_end (args);

  gint64 waited = self->interrupted_at != 0 ? g_get_monotonic_time () - self->interrupted_at : 0;

  if (self->has_joined && code <= CYT_LINK_ERROR_LOST
      && waited < (gint64) self->persistence * G_USEC_PER_SEC)
    {
      try_again (self, error);
      return;
    }
  cyt_link_close (self);
  g_signal_emit_by_name (self, "ended", error);
}

/* Sending */

gboolean
cyt_link_send_values (CytLink *self, const char *command, const CytValue *values, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  cyt_message_write_command (line, command, values);
  if (line->len > CYT_MAX_COMMAND_LENGTH)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                         _ ("That is too long to send."));
  else if (self->key == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                         _ ("You are not connected to the server."));
  else
    {
      cyt_connection_send (self->connection, line->str, line->len);
      return TRUE;
    }
  return FALSE;
}

gboolean
cyt_link_send (CytLink *self, GError **error, const char *command, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  return cyt_link_send_values (self, command, values, error);
}

CytLink *
cyt_link_new (const CytAddress *address, const CytLogin *login)
{
  CytLink *self = g_object_new (CYT_TYPE_LINK, NULL);

  self->address = cyt_address_copy (address);
  self->name = g_strdup (login->name);
  self->password = g_strdup (login->password);
  self->is_new = login->is_new;
  cyt_link_dial (self);
  return self;
}

void
cyt_link_set_persistence (CytLink *self, guint seconds)
{
  self->persistence = seconds;
}

gboolean
cyt_link_is_interrupted (CytLink *self)
{
  return self->interrupted_at != 0;
}

gboolean
cyt_link_is_departing (CytLink *self)
{
  return self->is_departing;
}

gboolean
cyt_link_is_guest (CytLink *self)
{
  return self->name == NULL;
}

const CytAddress *
cyt_link_get_address (CytLink *self)
{
  return self->address;
}

GTlsCertificate *
cyt_link_get_certificate (CytLink *self)
{
  return self->certificate;
}

void
cyt_link_introduce (CytLink *self, CytAssets *assets, const char *base)
{
  cyt_assets_add_home (assets, base, cyt_link_get_present_address (self)->host,
                       cyt_connection_get_peer (self->connection));
  cyt_assets_trust (assets, base, cyt_dial_get_certificate (self->socket));
}

static void
cyt_link_finalize (GObject *object)
{
  CytLink *self = CYT_LINK (object);

  cyt_link_close (self);

  g_clear_object (&self->certificate);
  cyt_address_free (self->address);
  g_free (self->greeted);
  g_free (self->name);
  g_free (self->password);
  g_free (self->client_id);
  g_free (self->last_text);

  G_OBJECT_CLASS (cyt_link_parent_class)->finalize (object);
}

static void
cyt_link_class_init (CytLinkClass *klass)
{
  const GType string = G_TYPE_STRING | G_SIGNAL_TYPE_STATIC_SCOPE;

  G_OBJECT_CLASS (klass)->finalize = cyt_link_finalize;

  g_signal_new ("confirm-code", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, string, G_TYPE_BOOLEAN);
  g_signal_new ("crossed", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("greeted", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("directive", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                string, G_TYPE_POINTER);
  g_signal_new ("text", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                string);
  g_signal_new ("garbled", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                string);
  g_signal_new ("interrupted", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_ERROR);
  g_signal_new ("resumed", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("ended", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_ERROR);
}

static void
cyt_link_init (CytLink *self)
{
  self->client_id = cyt_random_hex (2 * CYT_KEY_LENGTH);
  self->persistence = DEFAULT_PERSISTENCE_SECONDS;
}
