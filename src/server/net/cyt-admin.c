/* What can be asked of the server without entering its world. */

#include "config.h"

#include "server/cyt-log.h"
#include "server/net/cyt-client.h"

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return g_utf8_collate (cyt_object_get_name ((*(CytPlayer *const *) a)->body),
                         cyt_object_get_name ((*(CytPlayer *const *) b)->body));
}

static GPtrArray *
list_players (const CytServer *server)
{
  g_autoptr (GList) clients = g_hash_table_get_keys (server->clients);
  GPtrArray *players = g_ptr_array_new ();

  for (const GList *link = clients; link != NULL; link = link->next)
    if (((CytClient *) link->data)->player != NULL)
      g_ptr_array_add (players, ((CytClient *) link->data)->player);
  return players;
}

void
cyt_client_tell_status (CytClient *self)
{
  g_autoptr (GPtrArray) players = list_players (self->server);

  cyt_client_send_unkeyed (self, "Status", "{{ss}{ss}{si}}", "version", CYT_VERSION, "world",
                           self->server->realm->title, "players", players->len);
}

static CytValue *
describe (const CytServer *server)
{
  g_autoptr (GPtrArray) players = list_players (server);
  GPtrArray *rows = g_ptr_array_new ();
  gint64 now = g_get_monotonic_time ();

  g_ptr_array_sort (players, compare_names);
  for (guint i = 0; i < players->len; i++)
    {
      const CytPlayer *player = players->pdata[i];
      const CytObject *room = player->body->location;

      g_ptr_array_add (rows, cyt_value_pack ("sssv", cyt_object_get_name (player->body),
                                             player->is_wizard  ? "wizard"
                                             : player->is_guest ? "guest"
                                                                : "player",
                                             cyt_object_get_name (room)[0] != '\0'
                                               ? cyt_object_get_name (room)
                                               : room->key,
                                             cyt_object_get (player->body, "position", NULL)));
    }
  return cyt_value_pack (
    "{ss}{ss}{sx}{si}{sV}", "version", CYT_VERSION, "world", server->realm->title, "uptime",
    (now - server->started_at) / G_USEC_PER_SEC, "can_save", cyt_store_can_save (server->store),
    "players", cyt_value_new_list_take (rows));
}

void
cyt_client_run_errand (CytClient *self, const CytPlayer *wizard, const char *errand)
{
  g_autoptr (GError) error = NULL;

  if (!wizard->is_wizard)
    cyt_refuse (&error, _ ("Only a wizard may do that."));
  else if (g_str_equal (errand, "shutdown"))
    {
      cyt_log (_ ("%s asked the server to stop."), cyt_object_get_name (wizard->body));
      g_main_loop_quit (self->server->loop);
    }
  else if (g_str_equal (errand, "reload"))
    cyt_server_reload (self->server, &error);
  else if (!g_str_equal (errand, "status"))
    cyt_refuse (&error, _ ("The server can do “status”, “reload” and “shutdown”."));

  if (error != NULL)
    cyt_client_send_unkeyed (self, "Refused", "s", error->message);
  else
    cyt_client_send_unkeyed (self, "Done", "V", describe (self->server));
}
