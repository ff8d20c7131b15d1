#include "wire/cyt-watch.h"

#include <errno.h>
#include <sys/epoll.h>

#define EVENTS_PER_TURN 128
/* This keeps the calls that can wait to 20,000 a second, up to 800 sockets. */
#define WAIT_PER_SOCKET_US 50
#define LONGEST_WAIT_US 40000

/* GMainContext goes through every descriptor on every turn, so it is given only this one. */
typedef struct
{
  GSource source;
  int epoll;
  guint n_watches;
  GQueue now, later; /* of the watches' links */
} Poller;

struct _CytWatch
{
  int fd;
  GIOCondition wanted;
  CytWatchFunc callback; /* NULL once it has been freed */
  gpointer user_data;

  GList link;
  GQueue *queue; /* nullable: the one that it is in */
  gint64 due;
};

static Poller *poller;

static void
dequeue (CytWatch *self)
{
  if (self->queue != NULL)
    g_queue_unlink (self->queue, &self->link);
  self->queue = NULL;
}

static gboolean
prepare (GSource *source, int *timeout)
{
  const CytWatch *next = g_queue_peek_head (&poller->later);
  gint64 wait = next != NULL ? MAX (next->due - g_source_get_time (source), 0) : 0;

  *timeout = next != NULL ? (int) ((wait + 999) / 1000) : -1;
  return poller->now.length > 0 || *timeout == 0;
}

static void
call_first (GQueue *queue)
{
  CytWatch *watch = g_queue_peek_head (queue);

  dequeue (watch);
  watch->callback (watch->user_data, 0);
}

static gboolean
dispatch (GSource *source, GSourceFunc unused, gpointer user_data)
{
  struct epoll_event events[EVENTS_PER_TURN];
  int count = epoll_wait (poller->epoll, events, EVENTS_PER_TURN, 0);

  /* One's callback may free another. */
  for (int i = 0; i < count; i++)
    g_rc_box_acquire (events[i].data.ptr);
  for (int i = 0; i < count; i++)
    {
      CytWatch *watch = events[i].data.ptr;

      if (watch->callback != NULL)
        watch->callback (watch->user_data,
                         (events[i].events & EPOLLIN ? G_IO_IN : 0)
                           | (events[i].events & EPOLLOUT ? G_IO_OUT : 0)
                           | (events[i].events & (EPOLLERR | EPOLLHUP) ? G_IO_ERR : 0));
      g_rc_box_release (watch);
    }

  for (guint n = poller->now.length; n > 0 && poller->now.length > 0; n--)
    call_first (&poller->now);
  for (guint n = EVENTS_PER_TURN;
       n > 0 && poller->later.length > 0
       && ((CytWatch *) g_queue_peek_head (&poller->later))->due <= g_source_get_time (source);
       n--)
    call_first (&poller->later);
  return G_SOURCE_CONTINUE;
}

static void
ensure_poller (void)
{
  static GSourceFuncs functions = { .prepare = prepare, .dispatch = dispatch };

  if (poller != NULL)
    return;

  poller = (Poller *) g_source_new (&functions, sizeof *poller);
  poller->epoll = epoll_create1 (EPOLL_CLOEXEC);
  if (poller->epoll < 0)
    g_error ("Cannot wait on sockets: %s", g_strerror (errno));
  g_source_add_unix_fd (&poller->source, poller->epoll, G_IO_IN);
  g_source_attach (&poller->source, NULL);
}

CytWatch *
cyt_watch_new (int fd, CytWatchFunc callback, gpointer user_data)
{
  CytWatch *self = g_rc_box_new (CytWatch);

  ensure_poller ();
  *self = (CytWatch){ fd, 0, callback, user_data, .link.data = self };
  poller->n_watches++;
  epoll_ctl (poller->epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .data.ptr = self });
  return self;
}

void
cyt_watch_free (CytWatch *self)
{
  epoll_ctl (poller->epoll, EPOLL_CTL_DEL, self->fd, NULL);
  poller->n_watches--;
  dequeue (self);
  self->callback = NULL;
  g_rc_box_release (self);
}

void
cyt_watch_set_wanted (CytWatch *self, GIOCondition wanted)
{
  if (wanted != self->wanted)
    epoll_ctl (
      poller->epoll, EPOLL_CTL_MOD, self->fd,
      &(struct epoll_event){ (wanted & G_IO_IN ? EPOLLIN : 0) | (wanted & G_IO_OUT ? EPOLLOUT : 0),
                             { .ptr = self } });
  self->wanted = wanted;
}

void
cyt_watch_wake (CytWatch *self, gboolean can_wait)
{
  if (self->queue == &poller->now || (self->queue != NULL && can_wait))
    return;

  dequeue (self);
  self->queue = can_wait ? &poller->later : &poller->now;
  if (can_wait)
    self->due = g_get_monotonic_time ()
                + MIN ((gint64) poller->n_watches * WAIT_PER_SOCKET_US, LONGEST_WAIT_US);
  g_queue_push_tail_link (self->queue, &self->link);
}
