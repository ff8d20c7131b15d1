/* The server's log, on standard error. Give it no password, and nothing that a player said or
 * wrote. */

#pragma once

#include "server/language/cyt-language.h"

G_BEGIN_DECLS

/* Writes one line, after the time, in the server's own language whoever is being served. */
#define cyt_log(...)                                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    CYT_IN_LANGUAGE (NULL);                                                                        \
    cyt_log_line (__VA_ARGS__);                                                                    \
  }                                                                                                \
  G_STMT_END

void cyt_log_line (const char *format, ...) G_GNUC_PRINTF (1, 2);

G_END_DECLS
