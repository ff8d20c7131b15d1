#include "script/cyt-script-channel.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>

#define MAX_MESSAGE_SIZE (64 * 1024 * 1024)
/* The next message mostly comes sooner than a core that has gone to sleep would wake. */
#define EAGER_US 60

typedef struct
{
  guint32 size;
  guint32 kind;
} Header;

static gboolean
wait_for (int fd, short events, gint64 deadline)
{
  struct pollfd wanted = { .fd = fd, .events = events };
  gint64 remaining_ms = (deadline - g_get_monotonic_time ()) / 1000;

  return remaining_ms > 0
         && (poll (&wanted, 1, MIN (remaining_ms, G_MAXINT)) >= 0 || errno == EINTR);
}

static gboolean
transfer (int fd, short direction, char *bytes, gsize size, gint64 deadline)
{
  const gint64 eager_until = g_get_monotonic_time () + EAGER_US;

  while (size > 0)
    {
      gssize done = direction == POLLIN ? recv (fd, bytes, size, MSG_DONTWAIT)
                                        : send (fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
      gboolean must_wait = done < 0 && errno == EAGAIN;

      if (done > 0)
        {
          bytes += done;
          size -= done;
        }
      else if (must_wait && g_get_monotonic_time () < eager_until)
        sched_yield ();
      else if (!must_wait || !wait_for (fd, direction, deadline))
        return FALSE;
    }
  return TRUE;
}

gboolean
cyt_script_channel_send (int fd, CytScriptMessage kind, GVariant *body, gint64 deadline)
{
  g_autoptr (GVariant) boxed = g_variant_ref_sink (g_variant_new_variant (body));
  gsize size = g_variant_get_size (boxed);

  if (size > MAX_MESSAGE_SIZE)
    return FALSE;

  g_autofree Header *message = g_malloc (sizeof *message + size);

  *message = (Header){ size, kind };
  g_variant_store (boxed, message + 1);
  return transfer (fd, POLLOUT, (char *) message, sizeof *message + size, deadline);
}

GVariant *
cyt_script_channel_receive (int fd, CytScriptMessage *kind, gint64 deadline)
{
  Header header;

  if (g_get_monotonic_time () > deadline
      || !transfer (fd, POLLIN, (char *) &header, sizeof header, deadline)
      || header.size > MAX_MESSAGE_SIZE)
    return NULL;

  char *data = g_malloc (header.size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, header.size);

  if (!transfer (fd, POLLIN, data, header.size, deadline))
    return NULL;

  g_autoptr (GVariant) boxed =
    g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARIANT, bytes, FALSE));

  *kind = header.kind;
  return g_variant_get_variant (boxed);
}
