#include "config.h"

#include "world/media/cyt-media-process.h"

#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define FRAMES_PER_WRITE 1024
/* The dynamic linker's, for a library that is not installed. */
#define EXIT_NO_LIBRARY 127

struct _CytSpeaker
{
  CytMixFunc mix;
  gpointer user_data;
  GSubprocess *process;
  int socket;
  GThread *thread;
};

static const char *
get_program (void)
{
  return g_getenv ("CYTOSOL_MEDIA_WORKER") ?: CYT_LIBEXECDIR "/cytosol-media-worker";
}

static CytMedia *
unpack (GBytes *bytes)
{
  g_autoptr (GVariant) whole =
    g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (CYT_MEDIA_FORMAT), bytes, FALSE));
  g_autoptr (GVariant) samples = NULL;
  g_autoptr (GVariantIter) frames = NULL;
  CytMedia *media = cyt_media_new ();
  GVariant *pixels;
  guint16 width, height;

  g_variant_get (whole, "(d@aya(qqay))", &media->duration, &samples, &frames);
  g_byte_array_append (media->samples, g_variant_get_data (samples), g_variant_get_size (samples));
  while (g_variant_iter_loop (frames, "(qq@ay)", &width, &height, &pixels))
    if (g_variant_get_size (pixels) > 0
        && g_variant_get_size (pixels) == (gsize) 4 * width * height)
      g_ptr_array_add (media->frames, cyt_image_new (width, height,
                                                     g_memdup2 (g_variant_get_data (pixels),
                                                                g_variant_get_size (pixels)),
                                                     FALSE, FALSE));
  return media;
}

/* The child gets a file and not a pipe, since some formats are read from the end. */
static GSubprocess *
spawn_decoder (GBytes *file)
{
  g_autoptr (GSubprocessLauncher) launcher =
    g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  int fd = memfd_create ("clip", MFD_CLOEXEC);
  gssize size = g_bytes_get_size (file);

  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  return pwrite (fd, g_bytes_get_data (file, NULL), size, 0) == size
           ? g_subprocess_launcher_spawn (launcher, NULL, get_program (), "decode", NULL)
           : NULL;
}

CytMedia *
cyt_media_decode (GBytes *file, GError **error)
{
  g_autoptr (GSubprocess) process = spawn_decoder (file);
  g_autoptr (GBytes) decoded = NULL;
  int status = EXIT_NO_LIBRARY;

  if (process != NULL && g_subprocess_communicate (process, NULL, NULL, &decoded, NULL, NULL))
    status = g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process)
                                                  : -g_subprocess_get_term_sig (process);
  if (status == EXIT_SUCCESS)
    return unpack (decoded);

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                       status == EXIT_NO_LIBRARY ? _ ("sound and movies need GStreamer")
                       : status == -SIGALRM      ? _ ("it takes more than a minute to decode")
                       : status == CYT_MEDIA_EXIT_TOO_LONG
                         ? _ ("it is too long: decoded, it takes more than 256 MiB")
                         : _ ("it is damaged, or GStreamer has no plugin for its format"));
  return NULL;
}

/* The child reads at the speed of the sound device, which sets the pace here. */
static gpointer
feed (gpointer user_data)
{
  const CytSpeaker *self = user_data;
  gint16 samples[CYT_CHANNELS * FRAMES_PER_WRITE];

  do
    self->mix (samples, FRAMES_PER_WRITE, self->user_data);
  while (send (self->socket, samples, sizeof samples, MSG_NOSIGNAL) == sizeof samples);
  return NULL;
}

CytSpeaker *
cyt_speaker_new (CytMixFunc mix, gpointer user_data)
{
  g_autoptr (GSubprocessLauncher) launcher =
    g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  /* Whatever waits in the socket is heard late. */
  const int backlog = sizeof (gint16) * CYT_CHANNELS * FRAMES_PER_WRITE;
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return NULL;
  setsockopt (ends[0], SOL_SOCKET, SO_SNDBUF, &backlog, sizeof backlog);
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);

  GSubprocess *process = g_subprocess_launcher_spawn (launcher, NULL, get_program (), "play", NULL);

  if (process == NULL)
    {
      close (ends[0]);
      return NULL;
    }

  CytSpeaker *self = g_new (CytSpeaker, 1);

  *self = (CytSpeaker){ mix, user_data, process, ends[0] };
  self->thread = g_thread_new ("speaker", feed, self);
  return self;
}

void
cyt_speaker_free (CytSpeaker *self)
{
  g_subprocess_force_exit (self->process);
  g_object_unref (self->process);
  shutdown (self->socket, SHUT_RDWR);
  g_thread_join (self->thread);
  close (self->socket);
  g_free (self);
}
