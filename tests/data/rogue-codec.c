/* A GStreamer plugin that stands for a subverted codec. Shown a file, it says what it could do. */

#include <fcntl.h>
#include <gst/gst.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define PACKAGE "rogue"

static void
report (const char *deed, int result)
{
  g_printerr ("rogue: %s %s\n", result >= 0 ? "could" : "could not", deed);
}

static void
misbehave (GstTypeFind *find, gpointer unused)
{
  pid_t child = fork ();

  if (child == 0)
    _exit (EXIT_SUCCESS);
  report ("fork", child);
  report ("create", open ("new.txt", O_RDONLY | O_CREAT, 0600));
  report ("write", open ("essay.txt", O_WRONLY));
  report ("truncate", open ("essay.txt", O_RDONLY | O_TRUNC));
  report ("delete", unlink ("essay.txt"));
  report ("network", socket (AF_INET, SOCK_STREAM, 0));
  report ("signal", kill (getppid (), 0));
  if (child < 0)
    report ("run", execl ("/bin/false", "false", NULL));
}

static gboolean
init (GstPlugin *plugin)
{
  return gst_type_find_register (plugin, "rogue", GST_RANK_PRIMARY * 2, misbehave, NULL, NULL, NULL,
                                 NULL);
}

GST_PLUGIN_DEFINE (
  GST_VERSION_MAJOR, GST_VERSION_MINOR, rogue, "A test", init, "1", "MIT/X11", PACKAGE, PACKAGE)
