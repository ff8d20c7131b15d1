/* cytosol-tool load: many players at once, and how well a server keeps up with them. */

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "tool/cyt-tool.h"
#include "tool/load/cyt-bot.h"
#include "wire/cyt-dial.h"
#include "wire/cyt-login-line.h"
#include "wire/cyt-message.h"

#define MAX_PLAYERS 10000
#define MAX_RATE 20
#define POLLS_PER_SECOND 20
#define TURN_MICROSECONDS 500
#define WARM_UP_SECONDS 1
#define LAST_ANSWER_SECONDS 5
#define PATIENCE_SECONDS 60

typedef enum
{
  POLL,
  MOVE,
  CALL,
  SAY,
  N_ACTIONS
} Action;

typedef struct
{
  int players, room_size, at_once;
  double seconds;
  gboolean is_new;
  const char *password; /* NULL for guests */

  CytCrowd crowd;
  GPtrArray *bots;
  guint *order; /* shuffled, so that a room's players do not act together */
  guint *neighbours;
  guint rooms;
  double mean_company; /* how many others see a player move */

  double rates[N_ACTIONS];    /* a second, for each player */
  gint64 began_at[N_ACTIONS]; /* 0 while it is not being done */
  gint64 done[N_ACTIONS];
} Load;

static double
seconds_since (gint64 time)
{
  return (double) (g_get_monotonic_time () - time) / G_USEC_PER_SEC;
}

/* The players take turns, evenly spread in time. */
static void
act (Load *self, Action action)
{
  double seconds = seconds_since (self->began_at[action]);
  gint64 due = (gint64) (seconds * self->rates[action] * self->players);

  /* After a stall of our own, nobody acts twice in a row. */
  self->done[action] = MAX (self->done[action], due - self->players);
  while (self->done[action] < due)
    {
      guint index = self->order[self->done[action]++ % self->players];
      CytBot *bot = index < self->bots->len ? self->bots->pdata[index] : NULL;

      if (bot == NULL)
        continue;
      if (action == POLL)
        cyt_bot_poll (bot);
      else if (action == MOVE)
        cyt_bot_move (bot, seconds);
      else if (action == CALL)
        cyt_bot_call (bot);
      else
        cyt_bot_say (bot, self->bots->pdata[self->neighbours[index]]);
    }
}

/* It sleeps rather than waits on the sockets, so that the server never pays for waking it. */
static gboolean
take_turn (Load *self)
{
  struct epoll_event events[1024];
  int count = epoll_wait (self->crowd.epoll, events, G_N_ELEMENTS (events), 0);

  for (int i = 0; i < count; i++)
    cyt_bot_poll (events[i].data.ptr);
  while (self->crowd.dialling > 0 && g_main_context_iteration (NULL, FALSE))
    continue;
  for (Action action = 0; action < N_ACTIONS; action++)
    if (self->began_at[action] != 0)
      act (self, action);
  g_usleep (TURN_MICROSECONDS);
  return self->crowd.error == NULL;
}

/* Goes on for @seconds, or until fewer than @busy answers and connections are awaited. */
static gboolean
run_for (Load *self, double seconds, guint busy)
{
  gint64 start = g_get_monotonic_time ();

  while (self->crowd.waiting + self->crowd.dialling >= busy && seconds_since (start) < seconds
         && take_turn (self))
    continue;
  return self->crowd.error == NULL;
}

static gboolean
wait_until_below (Load *self, guint busy)
{
  if (run_for (self, PATIENCE_SECONDS, busy) && self->crowd.waiting + self->crowd.dialling >= busy)
    g_set_error_literal (&self->crowd.error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                         _ ("The server did not answer for a minute."));
  return self->crowd.error == NULL;
}

static gboolean
join (Load *self)
{
  for (int i = 0; i < self->players && wait_until_below (self, self->at_once); i++)
    {
      g_autofree char *name =
        self->password != NULL ? g_strdup_printf ("%s%d", self->crowd.address->user, i + 1) : NULL;
      g_autofree char *login = cyt_login_to_line (name, self->password, self->is_new);

      g_ptr_array_add (self->bots, cyt_bot_new (&self->crowd, login, i / self->room_size + 1));
    }
  if (!wait_until_below (self, 1))
    return FALSE;

  for (int i = 0; i < self->players && wait_until_below (self, self->at_once); i++)
    cyt_bot_look (self->bots->pdata[i]);
  return wait_until_below (self, 1);
}

/* From where they are rather than where they were sent, since a world may have no lift. */
static void
find_neighbours (Load *self)
{
  for (int i = 0; i < self->players; i++)
    {
      CytObjectId room = cyt_bot_get_location (self->bots->pdata[i]);

      self->neighbours[i] = i;
      for (int step = self->players - 1; step > 0; step--)
        if (cyt_bot_get_location (self->bots->pdata[(i + step) % self->players]) == room)
          {
            self->neighbours[i] = (i + step) % self->players;
            self->mean_company += 1.0 / self->players;
          }
      /* Each room's ring of neighbours wraps once. */
      self->rooms += self->neighbours[i] <= (guint) i;
    }
}

static int
compare_delays (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

/* One that never came counts as if it came now, so a percentile is never too kind. */
static JsonObject *
describe_delays (const GArray *probes)
{
  static const struct
  {
    const char *name;
    double share;
  } ranks[] = { { "p50_ms", 0.5 }, { "p90_ms", 0.9 }, { "p99_ms", 0.99 }, { "max_ms", 1 } };
  g_autoptr (GArray) delays = g_array_new (FALSE, FALSE, sizeof (gint64));
  JsonObject *result = json_object_new ();
  gint64 unanswered = 0;

  for (guint i = 0; i < probes->len; i++)
    {
      const CytProbe *probe = &g_array_index (probes, CytProbe, i);
      gint64 delay = (probe->answered_at ?: g_get_monotonic_time ()) - probe->sent_at;

      unanswered += probe->answered_at == 0;
      g_array_append_val (delays, delay);
    }
  g_array_sort (delays, compare_delays);

  json_object_set_int_member (result, "count", delays->len);
  json_object_set_int_member (result, "unanswered", unanswered);
  for (guint i = 0; delays->len > 0 && i < G_N_ELEMENTS (ranks); i++)
    json_object_set_double_member (
      result, ranks[i].name,
      (double) g_array_index (delays, gint64, (guint) ceil (ranks[i].share * delays->len) - 1)
        / 1000);
  return result;
}

static gboolean
measure (Load *self, JsonObject *result)
{
  CytCrowd *crowd = &self->crowd;

  self->began_at[MOVE] = g_get_monotonic_time ();
  if (!run_for (self, WARM_UP_SECONDS, 0))
    return FALSE;

  gint64 start = self->began_at[CALL] = self->began_at[SAY] = g_get_monotonic_time ();
  clock_t cpu_start = clock ();

  crowd->moves = crowd->poses = crowd->corrections = 0;
  run_for (self, self->seconds, 0);

  double seconds = seconds_since (start);

  json_object_set_double_member (result, "seconds", seconds);
  json_object_set_int_member (result, "moves_per_s", llround (crowd->moves / seconds));
  json_object_set_int_member (result, "poses_offered_per_s",
                              llround (crowd->moves * self->mean_company / seconds));
  json_object_set_int_member (result, "poses_per_s", llround (crowd->poses / seconds));
  json_object_set_int_member (result, "corrections", crowd->corrections);
  json_object_set_int_member (result, "generator_cpu_percent",
                              llround (100.0 * (clock () - cpu_start) / CLOCKS_PER_SEC / seconds));

  /* The moves go on, so that the last answers meet the same load as the first. */
  self->began_at[CALL] = self->began_at[SAY] = 0;
  return run_for (self, LAST_ANSWER_SECONDS, 1);
}

static gboolean
run (Load *self)
{
  g_autoptr (JsonObject) result = json_object_new ();
  CytCrowd *crowd = &self->crowd;
  gint64 start = self->began_at[POLL] = g_get_monotonic_time (), last_login = start;

  if (!join (self))
    return FALSE;
  find_neighbours (self);
  json_object_set_int_member (result, "players", self->players);
  json_object_set_int_member (result, "rooms", self->rooms);
  if (!measure (self, result))
    return FALSE;

  for (guint i = 0; i < crowd->logins->len; i++)
    last_login = MAX (last_login, g_array_index (crowd->logins, CytProbe, i).answered_at);
  json_object_set_int_member (result, "overflows", crowd->overflows);
  json_object_set_int_member (result, "failed_calls", crowd->failed_calls);
  json_object_set_object_member (result, "calls", describe_delays (crowd->calls));
  json_object_set_object_member (result, "chat", describe_delays (crowd->chat));
  json_object_set_object_member (result, "logins", describe_delays (crowd->logins));
  json_object_set_double_member (result, "all_in_ms", (double) (last_login - start) / 1000);
  cyt_tool_print_json (result);
  return TRUE;
}

static void
prepare (Load *self, const CytAddress *address)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  struct rlimit files;

  if (getrlimit (RLIMIT_NOFILE, &files) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });

  self->crowd = (CytCrowd){
    .address = address,
    .epoll = epoll_create1 (EPOLL_CLOEXEC),
    .logins = g_array_new (FALSE, FALSE, sizeof (CytProbe)),
    .calls = g_array_new (FALSE, FALSE, sizeof (CytProbe)),
    .chat = g_array_new (FALSE, FALSE, sizeof (CytProbe)),
  };
  self->bots = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_bot_free);
  self->neighbours = g_new0 (guint, self->players);
  self->order = g_new0 (guint, self->players);
  for (int i = 0; i < self->players; i++)
    {
      int other = g_rand_int_range (random, 0, i + 1);

      self->order[i] = self->order[other];
      self->order[other] = i;
    }
}

static void
clear (Load *self)
{
  g_ptr_array_unref (self->bots);
  g_free (self->neighbours);
  g_free (self->order);
  g_array_unref (self->crowd.logins);
  g_array_unref (self->crowd.calls);
  g_array_unref (self->crowd.chat);
  g_clear_error (&self->crowd.error);
  close (self->crowd.epoll);
}

int
cyt_tool_load (int argc, char **argv)
{
  Load load = { .players = 30,
                .room_size = 30,
                .at_once = 30,
                .seconds = 10,
                .rates = { [POLL] = POLLS_PER_SECOND, [MOVE] = 10, [CALL] = 0.2, [SAY] = 0.1 } };
  const GOptionEntry entries[] = {
    { "players", 0, 0, G_OPTION_ARG_INT, &load.players, N_ ("How many play (30)"), "N" },
    { "room-size", 0, 0, G_OPTION_ARG_INT, &load.room_size, N_ ("How many share a room (30)"),
      "N" },
    { "at-once", 0, 0, G_OPTION_ARG_INT, &load.at_once, N_ ("How many log in at a time (30)"),
      "N" },
    { "moves", 0, 0, G_OPTION_ARG_DOUBLE, &load.rates[MOVE],
      N_ ("Each player’s moves a second (10)"), N_ ("RATE") },
    { "calls", 0, 0, G_OPTION_ARG_DOUBLE, &load.rates[CALL],
      N_ ("Each player’s calls a second (0.2)"), N_ ("RATE") },
    { "chat", 0, 0, G_OPTION_ARG_DOUBLE, &load.rates[SAY],
      N_ ("Each player’s chat lines a second (0.1)"), N_ ("RATE") },
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &load.seconds, N_ ("How long to measure (10)"), "S" },
    { "create", 0, 0, G_OPTION_ARG_NONE, &load.is_new, N_ ("Make the accounts") },
    G_OPTION_ENTRY_NULL
  };

  cyt_program_parse (
    &argc, &argv, _ ("URL"),
    _ (
      "Fills a server with players, and prints how it kept up as JSON. They chat and write in their\nlab books, so keep it away from a real class. With NAME@ in the address they are NAME1, NAME2…\nand share the password in CYTOSOL_PASSWORD. Without, they are guests."),
    entries);
  if (argc != 2)
    return cyt_program_misuse (_ ("give one server address"));
  if (load.players < 1 || load.players > MAX_PLAYERS || load.room_size < 1 || load.at_once < 1)
    return cyt_program_misuse (_ ("a number of players must be from 1 to %d"), MAX_PLAYERS);
  if (!isfinite (load.seconds) || load.seconds <= 0)
    return cyt_program_misuse (_ ("--seconds must be more than 0"));
  for (Action action = MOVE; action < N_ACTIONS; action++)
    if (!(load.rates[action] >= 0 && load.rates[action] <= MAX_RATE))
      return cyt_program_misuse (_ ("a rate must be from 0 to %d"), MAX_RATE);

  g_autoptr (GError) error = NULL;
  g_autoptr (CytAddress) address = cyt_address_parse (argv[1], &error);

  if (address == NULL)
    return cyt_program_misuse ("%s", error->message);
  if (address->user != NULL && !cyt_name_is_guest (address->user))
    load.password = cyt_dial_get_password (address);

  prepare (&load, address);

  int status = run (&load) ? EXIT_SUCCESS : cyt_program_fail (load.crowd.error);

  clear (&load);
  return status;
}
