/* The messages between a host and its script worker: a kind and a GVariant, after a length. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define CYT_SCRIPT_CHANNEL_FD 3
#define CYT_SCRIPT_NO_DEADLINE G_MAXINT64

typedef enum
{
  /* From the host. */
  CYT_SCRIPT_PRELUDE = 'p', /* s: the source that every script starts with */
  CYT_SCRIPT_EVAL = 'e',    /* (uss): script, file name, source */
  CYT_SCRIPT_CALL = 'c',    /* (usv): script, global function, arguments */
  CYT_SCRIPT_CLOSE = 'x',   /* u: script */

  /* From the worker, while it runs an EVAL or a CALL. */
  CYT_SCRIPT_ASK = 'a', /* (sv): request, arguments */
  /* Each of these ends it, with (ssu): message, file, and line or 0. */
  CYT_SCRIPT_FAULT = 'f',
  CYT_SCRIPT_OUT_OF_TIME = 't',
  CYT_SCRIPT_OUT_OF_MEMORY = 'm',

  /* The answers to EVAL, CALL and ASK. */
  CYT_SCRIPT_RETURN = 'r', /* any value */
  CYT_SCRIPT_THROW = '!',  /* s: message; for ASK only */
} CytScriptMessage;

/* Deadlines are monotonic microseconds. Consumes a floating @body. */
gboolean cyt_script_channel_send (int fd, CytScriptMessage kind, GVariant *body, gint64 deadline);
/* Returns: (nullable): the body, or NULL if the peer is gone, late or talking nonsense */
GVariant *cyt_script_channel_receive (int fd, CytScriptMessage *kind, gint64 deadline);

G_END_DECLS
