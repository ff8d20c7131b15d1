#include "server/cyt-log.h"

#include "wire/cyt-program.h"

void
cyt_log_line (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *message = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree char *safe = cyt_text_for_terminal (message);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%F %T");

  g_printerr ("%s %s\n", time, safe);
}
