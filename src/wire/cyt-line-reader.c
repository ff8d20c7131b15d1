#include "wire/cyt-line-reader.h"

/* RFC 854. WILL, WONT, DO and DONT are the four codes from TELNET_WILL up. */
enum
{
  TELNET_SE = 240,
  TELNET_SB = 250,
  TELNET_WILL = 251,
  TELNET_IAC = 255,
};

typedef enum
{
  IN_TEXT,
  AFTER_IAC,
  BEFORE_OPTION,
  IN_SUBNEGOTIATION,
  AFTER_SUBNEGOTIATION_IAC,
} TelnetState;

struct _CytLineReader
{
  GString *line;
  gsize max_length;
  TelnetState state;
  gboolean overflowed;
  gboolean delivered;
};

CytLineReader *
cyt_line_reader_new (gsize max_length)
{
  CytLineReader *self = g_new0 (CytLineReader, 1);

  self->line = g_string_new (NULL);
  self->max_length = max_length;
  return self;
}

void
cyt_line_reader_free (CytLineReader *self)
{
  g_string_free (self->line, TRUE);
  g_free (self);
}

/* Returns: whether @byte is text rather than part of a telnet sequence */
static gboolean
filter_telnet (TelnetState *state, guint8 byte)
{
  switch (*state)
    {
    case IN_TEXT:
      if (byte == TELNET_IAC)
        *state = AFTER_IAC;
      return *state == IN_TEXT;
    case AFTER_IAC:
      if (byte == TELNET_SB)
        *state = IN_SUBNEGOTIATION;
      else
        *state = byte >= TELNET_WILL && byte != TELNET_IAC ? BEFORE_OPTION : IN_TEXT;
      return byte == TELNET_IAC;
    case BEFORE_OPTION:
      *state = IN_TEXT;
      break;
    case IN_SUBNEGOTIATION:
      if (byte == TELNET_IAC)
        *state = AFTER_SUBNEGOTIATION_IAC;
      break;
    case AFTER_SUBNEGOTIATION_IAC:
      *state = byte == TELNET_SE ? IN_TEXT : IN_SUBNEGOTIATION;
      break;
    }
  return FALSE;
}

const char *
cyt_line_reader_next (CytLineReader *self,
                      const guint8 **cursor,
                      const guint8 *end,
                      gboolean *too_long)
{
  if (self->delivered)
    {
      g_string_truncate (self->line, 0);
      self->overflowed = self->delivered = FALSE;
    }

  while (*cursor < end)
    {
      guint8 byte = *(*cursor)++;

      if (!filter_telnet (&self->state, byte) || byte == '\r' || byte == '\0')
        continue;

      if (byte == '\n')
        {
          self->delivered = TRUE;
          *too_long = self->overflowed;
          return self->line->str;
        }

      if (self->line->len < self->max_length)
        g_string_append_c (self->line, byte);
      else
        self->overflowed = TRUE;
    }
  return NULL;
}
