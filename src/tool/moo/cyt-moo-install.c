/* cytosol-tool moo-install: logs in as a wizard, and evaluates the script a step at a time. */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "tool/cyt-tool.h"
#include "tool/moo/cyt-moo-script.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-dial.h"
#include "wire/cyt-login-line.h"
#include "wire/cyt-message.h"

#define TIMEOUT_SECONDS 30

typedef struct
{
  CytConnection *connection;
  char *mark; /* begins the answers to our programs. Other players cannot guess it */
  GQueue lines;
  GError *ending;
} Wizard;

static void
on_line (Wizard *self, const char *line)
{
  if (line[0] != '\0')
    g_queue_push_tail (&self->lines, g_utf8_make_valid (line, -1));
}

static void
on_closed (Wizard *self, const GError *error)
{
  if (self->ending == NULL)
    self->ending = error != NULL
                     ? g_error_copy (error)
                     : g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CLOSED, _ ("the MOO hung up"));
}

static void
on_dialled (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Wizard *self = user_data;
  g_autoptr (GSocketConnection) socket = cyt_dial_finish (result, &self->ending);

  if (socket == NULL)
    return;

  self->connection = cyt_connection_new (G_IO_STREAM (socket), CYT_MAX_DIRECTIVE_LENGTH);
  g_signal_connect_swapped (self->connection, "line", G_CALLBACK (on_line), self);
  g_signal_connect_swapped (self->connection, "closed", G_CALLBACK (on_closed), self);
  cyt_connection_send (self->connection, CYT_COMMAND_PREFIX "status|", -1);
}

static gboolean
on_timeout (gpointer user_data)
{
  Wizard *self = user_data;

  if (self->connection != NULL && self->ending == NULL)
    self->ending =
      g_error_new_literal (G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("the MOO did not answer"));
  return G_SOURCE_CONTINUE;
}

static char *
read_line (Wizard *self, GError **error)
{
  guint timeout_source = g_timeout_add_seconds (TIMEOUT_SECONDS, on_timeout, self);

  while (self->lines.length == 0 && self->ending == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (timeout_source);
  if (self->lines.length == 0)
    g_propagate_error (error, g_error_copy (self->ending));
  return g_queue_pop_head (&self->lines);
}

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (G_IO_ERROR, G_IO_ERROR_FAILED, format, args));
  va_end (args);
  return FALSE;
}

static gboolean
log_in (Wizard *self, const CytAddress *address, const char *password, GError **error)
{
  g_autofree char *login = cyt_login_to_line (address->user ?: "wizard", password, FALSE);

  cyt_dial_async (address, TIMEOUT_SECONDS, NULL, on_dialled, self);

  g_autofree char *line = read_line (self, error);

  /* A MOO's banner comes before any answer. */
  if (line != NULL && (g_str_has_prefix (line, "#Status|") || g_str_has_prefix (line, "HTTP/")))
    return refuse (error, _ ("the server there is not a MOO"));
  if (line != NULL)
    cyt_connection_send (self->connection, login, -1);

  while (line != NULL
         && !g_regex_match_simple ("^\\*\\*\\* (Connected|Redirecting old)|^#Ready\\|", line, 0, 0))
    {
      g_free (line);
      line = read_line (self, error);
      if (line != NULL && cyt_line_is_moo_refusal (line))
        return refuse (error, _ ("the MOO refused the login: %s"), line);
    }
  return line != NULL;
}

/* Returns: (nullable): what follows the mark in the next line that has it */
static char *
read_answer (Wizard *self, GError **error)
{
  g_autoptr (GString) others = g_string_new (NULL);

  while (TRUE)
    {
      g_autofree char *line = read_line (self, error);

      if (line == NULL)
        break;
      if (g_str_has_prefix (line, self->mark))
        return g_strdup (line + strlen (self->mark));
      g_string_append_printf (others, "%.200s ", line);
    }

  /* Running out of ticks cannot be caught, and shows only as a traceback. */
  if (others->len > 0)
    g_prefix_error (error, "%.600s", others->str);
  return NULL;
}

/* Someone who may not evaluate gets no answer at all, so the MOO is asked for one after it. */
static gboolean
check_wizard (Wizard *self, GError **error)
{
  g_autofree char *lines = g_strdup_printf (
    "SUFFIX %s\r\n;;player.wizard && notify(player, \"%syes\");\r\nSUFFIX", self->mark, self->mark);

  cyt_connection_send (self->connection, lines, -1);

  g_autofree char *first = read_answer (self, error);

  if (first != NULL && first[0] == '\0')
    return refuse (
      error, _ ("that player is not a wizard, or the MOO has no “;” command as LambdaCore’s"));

  g_autofree char *suffix = first != NULL ? read_answer (self, error) : NULL;

  return suffix != NULL;
}

/* The answer is a list of warnings, or the message of an error. */
static gboolean
run_step (Wizard *self, const CytMooStep *step, GError **error)
{
  g_autofree char *quoted = cyt_moo_quote_code (step->code->str);
  g_autofree char *line = g_strdup_printf (
    ";;try result = eval(%s + \"return `warnings ! E_VARNF => {}';\"); result = result[1] ? result[2] | result[2][1]; "
    "except error (ANY) result = error[2]; endtry notify(player, \"%s\" + toliteral(result));",
    quoted, self->mark);

  cyt_connection_send (self->connection, line, -1);

  g_autofree char *text = read_answer (self, error);
  g_autoptr (CytValue) answer = text != NULL ? cyt_value_parse (text, error) : NULL;

  if (cyt_value_is (answer, CYT_VALUE_STRING))
    refuse (error, "%s", cyt_value_get_string (answer));
  for (guint i = 0; i < cyt_value_get_length (answer); i++)
    {
      g_autofree char *warning =
        cyt_text_for_terminal (cyt_value_get_string (cyt_value_get_item (answer, i)) ?: "");

      g_printerr ("%s: %s\n", step->origin, warning);
    }
  if (!cyt_value_is (answer, CYT_VALUE_LIST))
    g_prefix_error (error, "%s: ", step->origin);
  return cyt_value_is (answer, CYT_VALUE_LIST);
}

static gboolean
install (const CytAddress *address, const GPtrArray *script, GError **error)
{
  const char *password = cyt_dial_get_password (address);
  Wizard self = { .mark = cyt_random_hex (CYT_KEY_LENGTH) };
  gboolean is_fine = log_in (&self, address, password, error) && check_wizard (&self, error);

  for (guint i = 0; is_fine && i < script->len; i++)
    is_fine = run_step (&self, script->pdata[i], error);

  if (self.connection != NULL)
    cyt_connection_abort (self.connection);
  g_clear_object (&self.connection);
  g_clear_error (&self.ending);
  g_queue_clear_full (&self.lines, g_free);
  g_free (self.mark);
  return is_fine;
}

int
cyt_tool_moo_install (int argc, char **argv)
{
  g_autofree char *world = NULL;
  g_autofree char *url = NULL;
  int port = 0;
  const GOptionEntry entries[] = {
    { "world", 0, 0, G_OPTION_ARG_FILENAME, &world,
      N_ ("Install this world instead of the demonstration"), N_ ("FOLDER") },
    { "files-port", 0, 0, G_OPTION_ARG_INT, &port,
      N_ ("Where the MOO is to serve the world’s files (the next port after its own)"),
      N_ ("PORT") },
    { "files-url", 0, 0, G_OPTION_ARG_STRING, &url,
      N_ ("Where another web server has the world’s files"), N_ ("URL") },
    G_OPTION_ENTRY_NULL
  };

  cyt_program_parse (
    &argc, &argv, _ ("URL"),
    _ (
      "Puts Cytosol’s package and a world on a LambdaMOO or ToastStunt server, such as\nmoo://wizard@localhost:7777. The password comes from CYTOSOL_PASSWORD, or is asked for."),
    entries);
  if (argc != 2)
    return cyt_program_misuse (_ ("give one MOO’s address, such as moo://wizard@localhost:7777"));

  g_autoptr (GError) error = NULL;
  g_autoptr (CytAddress) address = cyt_address_parse (argv[1], &error);
  g_autoptr (GPtrArray) script = cyt_moo_script_new ();

  if (address == NULL)
    return cyt_program_misuse ("%s", error->message);
  if (url != NULL && (port != 0 || !g_regex_match_simple ("^https?://.*/$", url, 0, 0)))
    return cyt_program_misuse (_ (
      "--files-url begins with http:// or https://, ends with /, and takes the place of --files-port"));
  if (url == NULL)
    {
      port = port ?: address->port + 1;
      if (port < 1 || port > G_MAXUINT16)
        return cyt_program_misuse (_ ("--files-port must be from 1 to 65535"));
      url = g_uri_join (G_URI_FLAGS_NONE, "http", NULL, address->host, port, "/", NULL, NULL);
    }
  world = world ?: g_build_filename (CYT_MOODIR, "demo", NULL);

  if (!cyt_moo_script_add_package (script, CYT_MOODIR, &error)
      || !cyt_moo_script_add_world (script, world, &error)
      || !cyt_moo_script_add_files (script, world, port, url, &error))
    return cyt_program_fail (error);
  cyt_moo_script_add_hooks (script);
  if (!install (address, script, &error))
    return cyt_program_fail (error);

  g_autofree char *server = cyt_address_to_string (address);

  g_print (_ ("Installed. Players join at %s, and the world’s files are at %s\n"), server, url);
  return EXIT_SUCCESS;
}
