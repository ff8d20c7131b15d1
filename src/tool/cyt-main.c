/* cytosol-tool: picks the subcommand. */

#include "config.h"

#include <glib/gi18n.h>

#include "tool/cyt-tool.h"

static const struct
{
  const char *name;
  int (*run) (int argc, char **argv);
  const char *summary;
} commands[] = {
  { "info", cyt_tool_info, N_ ("Count a file’s triangles, measure it and list its problems") },
  { "check", cyt_tool_check, N_ ("Show a file’s problems in its source") },
  { "snapshot", cyt_tool_snapshot, N_ ("Draw a file to a PNG") },
  { "bench", cyt_tool_bench, N_ ("Time loading and drawing a file") },
  { "play", cyt_tool_play, N_ ("Join a server as text") },
  { "try", cyt_tool_try, N_ ("Play a world’s folder on a server of its own") },
  { "plugins", cyt_tool_plugins, N_ ("List the plugins, and why any did not load") },
  { "new-plugin", cyt_tool_new_plugin, N_ ("Start a plugin of your own") },
  { "status", cyt_tool_status, N_ ("Ask whether servers are up") },
  { "admin", cyt_tool_admin, N_ ("See who is on a server, reload its world, or stop it") },
  { "load", cyt_tool_load, N_ ("Fill a server with players, and time it") },
  { "moo-install", cyt_tool_moo_install, N_ ("Put a world on a LambdaMOO or ToastStunt server") },
};

int
main (int argc, char **argv)
{
  cyt_program_init ("cytosol-tool");

  for (guint i = 0; argc > 1 && i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i].name))
      {
        g_autofree char *name = g_strconcat ("cytosol-tool ", commands[i].name, NULL);

        g_set_prgname (name);
        return commands[i].run (argc - 1, argv + 1);
      }

  g_autoptr (GString) summary = g_string_new (_ ("Commands, each with its own --help:"));

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (summary, "\n  %-13s%s", commands[i].name, _ (commands[i].summary));

  if (argc > 1 && argv[1][0] != '-')
    return cyt_program_misuse (_ ("there is no command “%s”"), argv[1]);
  cyt_program_parse (&argc, &argv, _ ("COMMAND"), summary->str, NULL);
  return cyt_program_misuse (_ ("give a command"));
}
