/* "connect NAME PASSWORD", "create NAME PASSWORD" and "connect guest". */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/net/cyt-client.h"
#include "server/store/cyt-passwords.h"
#include "wire/cyt-address.h"

#define MAX_FAILED_LOGINS 10
/* Stands for the hash of an account that only a solo secret opens. It matches no password. */
#define NO_PASSWORD "!"

typedef struct
{
  CytClient *client; /* gone, if the task was cancelled */
  char *name;
  gboolean is_new;
} Attempt;

static void
refuse (CytClient *self, const char *reason)
{
  cyt_client_send_unkeyed (self, "Refused", "s", reason);
  if (++self->failed_logins >= MAX_FAILED_LOGINS)
    cyt_client_dismiss (self, _ ("Too many failed logins."));
}

static void
refuse_password (CytClient *self)
{
  refuse (self, _ ("That name or password is not right. Check both, and try again."));
}

static void
admit (CytClient *self, CytPlayer *player)
{
  if (player->outlet != NULL)
    cyt_client_dismiss ((CytClient *) player->outlet, _ ("You have joined from somewhere else."));

  g_clear_handle_id (&self->login_source, g_source_remove);
  self->player = player;
  cyt_player_enter (player, &self->outlet);
  cyt_client_send_unkeyed (self, "Ready", "i", CYT_PROTOCOL_VERSION);
}

static void
conclude (CytClient *self, const Attempt *attempt, const char *hash)
{
  /* Looked up only now, since the name may have been taken while the hash was made. */
  CytPlayer *player = cyt_player_find (self->server->realm, attempt->name);

  if (attempt->is_new && player != NULL)
    refuse (self, _ ("That name is taken. Choose another, or join with its password."));
  else if (attempt->is_new && hash != NULL)
    admit (self, cyt_player_new_account (self->server->realm, attempt->name, hash));
  else if (player != NULL && hash != NULL && !player->is_guest
           && cyt_secrets_equal (hash, player->password_hash))
    admit (self, player);
  else
    refuse_password (self);
}

static void
on_hashed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Attempt *attempt = user_data;
  g_autofree char *name = attempt->name;
  g_autoptr (GError) error = NULL;
  g_autofree char *hash = cyt_password_hash_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  cyt_connection_resume (attempt->client->connection);
  conclude (attempt->client, attempt, hash);
}

/* An unknown name costs a hash too, so that the delay does not tell which names exist. */
static void
check_password (CytClient *self, const char *name, const char *password, gboolean is_new)
{
  const CytPlayer *player = is_new ? NULL : cyt_player_find (self->server->realm, name);
  Attempt *attempt = g_new (Attempt, 1);

  *attempt = (Attempt){ self, g_strdup (name), is_new };
  cyt_connection_pause (self->connection);
  cyt_password_hash_async (password, player != NULL ? player->password_hash : NULL,
                           self->cancellable, on_hashed, attempt);
}

static void
log_in_solo (CytClient *self, const char *name, const char *password)
{
  CytRealm *realm = self->server->realm;

  if (!cyt_secrets_equal (password, self->server->options.solo_secret)
      || cyt_player_check_name (name) != NULL)
    refuse_password (self);
  else
    admit (self,
           cyt_player_find (realm, name) ?: cyt_player_new_account (realm, name, NO_PASSWORD));
}

static void
log_in (CytClient *self, const char *name, const char *password, gboolean is_new)
{
  const CytServerOptions *options = &self->server->options;
  gboolean is_guest = !is_new && cyt_name_is_guest (name);

  if (is_guest && options->allows_guests)
    admit (self, cyt_player_new_guest (self->server->realm));
  else if (is_guest)
    refuse (self, _ ("This server does not take guests. Join with a name and a password."));
  else if (options->solo_secret != NULL)
    log_in_solo (self, name, password);
  else if (is_new && !options->is_open)
    refuse (self, _ ("This server does not let players make accounts. Ask your teacher for one."));
  else if (is_new && cyt_player_check_name (name) != NULL)
    refuse (self, cyt_player_check_name (name));
  else if (password[0] == '\0' || strlen (password) > CYT_MAX_PASSWORD_BYTES)
    refuse (self, _ ("A password is needed, and may have at most 256 letters."));
  else
    check_password (self, name, password, is_new);
}

/* Reads a string in quotes or, as someone at a terminal would type it, a bare word. */
static CytValue *
read_word (const char **cursor)
{
  const char *start = *cursor + strspn (*cursor, " ");

  *cursor = start;
  if (*start == '"')
    return cyt_value_scan (cursor, NULL);
  *cursor += strcspn (start, " ");
  return cyt_value_new_string_len (start, *cursor - start);
}

static void
tell_status (CytClient *self)
{
  g_autoptr (GList) clients = g_hash_table_get_keys (self->server->clients);
  int players = 0;

  for (const GList *link = clients; link != NULL; link = link->next)
    players += ((CytClient *) link->data)->player != NULL;
  cyt_client_send_unkeyed (self, "Status", "{{ss}{ss}{si}}", "version", CYT_VERSION, "world",
                           self->server->realm->title, "players", players);
}

void
cyt_client_read_login (CytClient *self, const char *line)
{
  const char *cursor = line;
  g_autoptr (CytValue) verb = read_word (&cursor);
  g_autoptr (CytValue) name = read_word (&cursor);
  g_autoptr (CytValue) password = read_word (&cursor);
  gboolean is_new = g_strcmp0 (cyt_value_get_string (verb), "create") == 0;

  if (g_str_equal (line, CYT_COMMAND_PREFIX "status|"))
    tell_status (self);
  else if (line[0] == '\0' || g_str_has_prefix (line, "#$#"))
    return;
  else if (name != NULL && password != NULL
           && (is_new || g_strcmp0 (cyt_value_get_string (verb), "connect") == 0))
    log_in (self, cyt_value_get_string (name), cyt_value_get_string (password), is_new);
  else
    refuse (self, _ ("Log in with: connect \"name\" \"password\""));
}
