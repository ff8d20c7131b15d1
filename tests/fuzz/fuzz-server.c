/* What a server reads: commands, tickets, worlds, lessons and rosters. */

#include "config.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/socket.h>

#include "cyt-fuzz.h"
#include "records/cyt-roster.h"
#include "server/class/cyt-class.h"
#include "server/lessons/cyt-lesson.h"
#include "server/links/cyt-peers.h"
#include "server/net/cyt-client.h"
#include "wire/cyt-message.h"
#include "wire/cyt-value-text.h"

#define SECRET "0123456789abcdef0123456789abcdef"
/* What earlier inputs have left behind makes a finding harder to repeat. */
#define INPUTS_PER_SERVER 200

static CytServer *
start_server (const char *world)
{
  static GInetSocketAddress *address;
  static GMainLoop *loop;
  g_autoptr (GError) error = NULL;

  address =
    address ?: G_INET_SOCKET_ADDRESS (g_inet_socket_address_new_from_string ("127.0.0.1", 0));
  loop = loop ?: g_main_loop_new (NULL, FALSE);
  g_mkdir ("class", 0700);
  g_unlink ("class/" CYT_STORE_FILE_NAME);
  cyt_fuzz_write ("class/links.ini", "[annex]\naddress=moo://127.0.0.1:1\nsecret=" SECRET "\n", -1);

  CytServer *server = cyt_server_new (
    &(CytServerOptions){ "class", world, address, .is_plain = TRUE, .allows_guests = TRUE,
                         .owner_secret = SECRET, .is_hosting = TRUE, .patience = 300 },
    loop, &error);

  g_assert_no_error (error);
  return server;
}

static GSocket *
connect_to (CytServer *server)
{
  int ends[2];

  g_assert_cmpint (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), ==, 0);

  g_autoptr (GSocket) far = g_socket_new_from_fd (ends[0], NULL);
  g_autoptr (GSocketConnection) stream = g_socket_connection_factory_create_connection (far);
  GSocketAddress *address = G_SOCKET_ADDRESS (server->options.address);

  cyt_client_accept (G_IO_STREAM (stream), address, address, server);
  return g_socket_new_from_fd (ends[1], NULL);
}

/* Returns: the number of the player whose key begins with @digit, which differs from run to run */
static char *
name_player (const CytServer *server, char digit)
{
  g_autoptr (GList) clients = g_hash_table_get_keys (server->clients);

  for (const GList *link = clients; link != NULL; link = link->next)
    {
      const CytClient *client = link->data;

      if (client->player != NULL && client->key != NULL && client->key[0] == digit)
        return g_strdup_printf ("#%" G_GINT64_FORMAT, client->player->body->id);
    }
  return g_strdup ("#-1");
}

/* A line that begins with one of these words and a value is signed, as a linked server would. */
static const char *const signed_kinds[] = { "glimpse", "parcel", "ticket", NULL };

static char *
spell_out (const CytServer *server, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 2);
  gboolean is_ticket = g_strcmp0 (words[0], "ticket") == 0;
  g_autoptr (CytValue) value =
    g_strv_length (words) == 2 && g_strv_contains (signed_kinds, words[0])
      ? cyt_value_parse (words[1], NULL)
      : NULL;
  g_autofree char *sealed =
    value != NULL ? cyt_peer_seal (server->peers->pdata[0], words[0], value) : NULL;

  if (sealed != NULL)
    return g_strdup_printf (CYT_COMMAND_PREFIX "%s|\"%s\"|1|\n", is_ticket ? "arrive" : words[0],
                            sealed);
  GString *text = g_string_new (strchr (line, '|') != NULL ? CYT_COMMAND_PREFIX : "");

  g_string_append_printf (text, "%s\n", line);
  for (char mark[] = "@0"; mark[1] < '4'; mark[1]++)
    {
      g_autofree char *player = name_player (server, mark[1]);

      g_string_replace (text, mark, player, 0);
    }
  return g_string_free (text, FALSE);
}

/* Each line begins with a digit, which says on which of four connections it is sent. "@1" stands
 * for the player on the connection whose key begins with 1. */
static void
converse (const char *world, const char *input)
{
  static CytServer *server;
  static guint count;
  g_auto (GStrv) lines = g_strsplit (input, "\n", -1);
  GSocket *sockets[4] = { NULL };

  if (count++ % INPUTS_PER_SERVER == 0)
    {
      g_clear_pointer (&server, cyt_server_free);
      server = start_server (world);
    }

  for (char **line = lines; *line != NULL; line++)
    if (**line != '\0')
      {
        GSocket **socket = &sockets[**line & 3];
        g_autofree char *text = spell_out (server, *line + 1);

        *socket = *socket ?: connect_to (server);
        g_socket_send_with_blocking (*socket, text, strlen (text), FALSE, NULL, NULL);
        cyt_fuzz_settle ();
      }
  for (guint i = 0; i < G_N_ELEMENTS (sockets); i++)
    g_clear_object (&sockets[i]);
  cyt_store_finish (server->store, NULL);
  cyt_fuzz_settle ();
}

static void
fuzz_commands (const char *input, gsize length)
{
  converse (CYT_WORLDDIR "/playground", input);
}

static void
fuzz_play (const char *input, gsize length)
{
  converse (CYT_WORLDDIR "/virtual-cell", input);
}

static void
fuzz_world (const char *input, gsize length)
{
  CytStore *store = cyt_store_open (NULL, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  cyt_fuzz_write ("world.json", input, length);

  CytRealm *realm = cyt_realm_new (store, &(CytRealmOptions){ "." }, &error);

  g_assert_true ((realm == NULL) == (error != NULL));
  g_clear_pointer (&realm, cyt_realm_free);
  cyt_store_close (store);
  cyt_fuzz_settle ();
}

static void
fuzz_lesson (const char *input, gsize length)
{
  g_autoptr (GError) error = NULL;

  cyt_fuzz_write ("lesson.json", input, length);

  g_autoptr (CytLesson) lesson = cyt_lesson_read ("lesson.json", &error);

  g_assert_true ((lesson == NULL) == (error != NULL));
}

static void
fuzz_roster (const char *input, gsize length)
{
  g_autoptr (GBytes) file = g_bytes_new (input, length);
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) roster = cyt_roster_read (file, &error);

  g_assert_true (roster != NULL ? error == NULL : g_utf8_validate (error->message, -1, NULL));
}

const CytFuzzTarget cyt_fuzz_targets[] = {
  { "commands", fuzz_commands }, { "play", fuzz_play },     { "world", fuzz_world },
  { "lesson", fuzz_lesson },     { "roster", fuzz_roster }, { NULL },
};
