/* cytosol: the command line. */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "ui/cyt-application.h"
#include "ui/preferences/cyt-settings.h"
#include "wire/cyt-program.h"

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  cyt_program_init ("cytosol");
  cyt_program_parse (
    &argc, &argv, _ ("[FILE | URL]"),
    _ (
      "Opens a VRML file, or joins the server at cytosol://[NAME@]HOST[:PORT] or moo://[NAME@]HOST[:PORT].\nThe name “guest” joins at once."),
    NULL);
  if (argc > 2)
    return cyt_program_misuse (_ ("give one file or one address"));

  if (!cyt_settings_load (&error))
    return cyt_program_fail (error);

  /* A desktop matches windows to their launcher by this name. */
  g_set_prgname (CYT_APP_ID);
  if (!gtk_init_check (NULL, NULL))
    {
      g_printerr (_ (
        "cytosol: there is no display to open a window on. To play as text, use “cytosol-tool play”.\n"));
      return EXIT_FAILURE;
    }

  g_autoptr (CytApplication) application = cyt_application_new (argv[1]);

  return g_application_run (G_APPLICATION (application), 0, NULL);
}
