#include "cyt-fuzz.h"

#include <signal.h>
#include <stdlib.h>

#define MAX_TURNS 200

void
cyt_fuzz_write (const char *path, const char *bytes, gssize length)
{
  g_assert_true (
    g_file_set_contents_full (path, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

void
cyt_fuzz_settle (void)
{
  for (int turn = 0; turn < MAX_TURNS && g_main_context_iteration (NULL, FALSE); turn++)
    continue;
}

static void
on_trap (int signal_number)
{
  abort ();
}

static const CytFuzzTarget *
start (void)
{
  const CytFuzzTarget *target = cyt_fuzz_targets;

  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("CYTOSOL_FUZZ")) != 0)
    target++;
  if (target->name == NULL)
    g_error ("CYTOSOL_FUZZ names no target of this program");

  signal (SIGPIPE, SIG_IGN);
  /* GLib ends on a trap, for which libFuzzer would not save the input. */
  signal (SIGTRAP, on_trap);
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  /* If a thread ends during a leak check, GLib's data for it is reported as lost. */
  g_thread_pool_set_max_unused_threads (-1);
  g_thread_pool_set_max_idle_time (0);
  return target;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const CytFuzzTarget *target;
  g_autoptr (GString) input = g_string_new_len ((const char *) data, size);

  target = target ?: start ();
  target->run (input->str, input->len);
  return 0;
}

#ifndef CYT_WITH_LIBFUZZER
/* Without libFuzzer, it tries each file that is named. */
int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autofree char *input = NULL;
      gsize length;

      g_printerr ("%s\n", argv[i]);
      g_assert_true (g_file_get_contents (argv[i], &input, &length, NULL));
      LLVMFuzzerTestOneInput ((const uint8_t *) input, length);
    }
  return 0;
}
#endif
