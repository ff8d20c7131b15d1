/* cytosol-media-worker decode   turns the file on standard input into CYT_MEDIA_FORMAT
 * cytosol-media-worker play     plays the samples on standard input
 */

#include <gst/app/app.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "world/media/cyt-media-process.h"
#include "world/media/cyt-media-sandbox.h"

#define AUDIO_CAPS                                                                                 \
  "audio/x-raw,format=" G_STRINGIFY (                                                              \
    NATIVE_S16) ",layout=interleaved,channels=2,rate=" G_STRINGIFY (CYT_SAMPLE_RATE)
#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define NATIVE_S16 S16LE
#else
#define NATIVE_S16 S16BE
#endif

/* A texture is seldom seen larger, and every frame is kept. */
#define VIDEO_CAPS "video/x-raw,format=RGBA,width=[1,512],height=[1,512]"
#define DECODE_SECONDS 60

/* decodebin's own enumeration is in no header. */
enum
{
  AUTOPLUG_TRY,
  AUTOPLUG_EXPOSE,
  AUTOPLUG_SKIP
};

/* Decoding */

typedef struct
{
  GstElement *pipeline;
  GByteArray *samples;
  GVariantBuilder frames;
  double movie_duration;
  GMutex lock; /* sound and pictures arrive on threads of their own */
  gboolean has_audio, has_video;
  gsize size;
} Decoder;

static GVariant *
copy_frame (GstSample *sample, const GstMapInfo *map)
{
  const GstStructure *format = gst_caps_get_structure (gst_sample_get_caps (sample), 0);
  int width = 0, height = 0;

  gst_structure_get (format, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);

  gsize row = (gsize) 4 * width;
  guint8 *pixels = g_malloc0 (row * height);

  for (int y = 0; y < height && (y + 1) * row <= map->size; y++)
    memcpy (pixels + (height - 1 - y) * row, map->data + y * row, row);
  return g_variant_new ("(qq@ay)", width, height,
                        g_variant_new_from_data (G_VARIANT_TYPE_BYTESTRING, pixels, row * height,
                                                 TRUE, g_free, pixels));
}

static GstFlowReturn
on_sample (GstAppSink *sink, gpointer user_data)
{
  Decoder *self = user_data;
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GstBuffer *buffer = sample != NULL ? gst_sample_get_buffer (sample) : NULL;
  GstMapInfo map;

  if (buffer == NULL || !gst_buffer_map (buffer, &map, GST_MAP_READ))
    return GST_FLOW_ERROR;

  if (gst_structure_has_name (gst_caps_get_structure (gst_sample_get_caps (sample), 0),
                              "video/x-raw"))
    {
      g_variant_builder_add_value (&self->frames, copy_frame (sample, &map));
      if (GST_BUFFER_DURATION_IS_VALID (buffer))
        self->movie_duration += (double) GST_BUFFER_DURATION (buffer) / GST_SECOND;
    }
  else
    g_byte_array_append (self->samples, map.data, map.size);

  self->size += map.size;
  gst_buffer_unmap (buffer, &map);
  return self->size <= CYT_MEDIA_MAX_DECODED_SIZE ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static void
on_pad_added (GstElement *decodebin, GstPad *pad, Decoder *self)
{
  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);
  const char *type =
    gst_caps_get_size (caps) > 0 ? gst_structure_get_name (gst_caps_get_structure (caps, 0)) : "";
  gboolean is_video = g_str_equal (type, "video/x-raw");

  /* Only the first track of each kind. */
  if ((!is_video && !g_str_equal (type, "audio/x-raw"))
      || !g_atomic_int_compare_and_exchange (is_video ? &self->has_video : &self->has_audio, FALSE,
                                             TRUE))
    return;

  GstElement *branch = gst_parse_bin_from_description (
    is_video
      ? "videoconvert ! videoscale ! appsink name=sink sync=false async=false caps=\"" VIDEO_CAPS
        "\""
      : "audioconvert ! audioresample ! appsink name=sink sync=false async=false caps=\"" AUDIO_CAPS
        "\"",
    TRUE, NULL);
  g_autoptr (GstElement) sink =
    branch != NULL ? gst_bin_get_by_name (GST_BIN (branch), "sink") : NULL;
  g_autoptr (GstPad) input = branch != NULL ? gst_element_get_static_pad (branch, "sink") : NULL;

  if (sink == NULL || input == NULL)
    return;

  gst_app_sink_set_callbacks (GST_APP_SINK (sink),
                              &(GstAppSinkCallbacks){ .new_sample = on_sample }, self, NULL);
  gst_bin_add (GST_BIN (self->pipeline), branch);
  gst_element_sync_state_with_parent (branch);
  gst_pad_link (pad, input);
}

/* A playlist or a session description would have GStreamer fetch whatever it names. */
static int
on_autoplug_select (GstElement *decodebin, GstPad *pad, GstCaps *caps, GstElementFactory *factory)
{
  const char *class = gst_element_factory_get_metadata (factory, GST_ELEMENT_METADATA_KLASS);

  return strstr (class, "Adaptive") != NULL || strstr (class, "Network") != NULL ? AUTOPLUG_SKIP
                                                                                 : AUTOPLUG_TRY;
}

static void
run_to_end (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (
    gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR));
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
run_decoder (Decoder *self)
{
  g_autoptr (GstElement) decodebin = gst_bin_get_by_name (GST_BIN (self->pipeline), "decoder");

  g_signal_connect (decodebin, "pad-added", G_CALLBACK (on_pad_added), self);
  g_signal_connect (decodebin, "autoplug-select", G_CALLBACK (on_autoplug_select), NULL);
  run_to_end (self->pipeline);
}

/* Reading at will, the WAV parser gives up at a stray last byte, which old files often have, and
 * the MPEG demuxer cuts the start off the sound. Being fed in order, the Ogg demuxer races its own
 * seeks. */
static const char *
choose_source (void)
{
  char magic[4] = "";

  return pread (STDIN_FILENO, magic, sizeof magic, 0) > 0
             && (memcmp (magic, "RIFF", sizeof magic) == 0
                 || memcmp (magic, "\0\0\1\xBA", sizeof magic) == 0)
           ? "fdsrc"
           : "filesrc location=/dev/stdin";
}

static int
decode (void)
{
  g_autoptr (GByteArray) samples = g_byte_array_new ();
  g_autofree char *description = g_strconcat (choose_source (), " ! decodebin name=decoder", NULL);
  g_autoptr (GstElement) pipeline =
    gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
  Decoder self = { pipeline, samples, G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(qqay)")) };

  if (pipeline == NULL || !cyt_media_enter_sandbox ())
    return EXIT_FAILURE;

  /* An error is no failure, since old files often end in rubbish. */
  alarm (DECODE_SECONDS);
  run_decoder (&self);
  if (self.size == 0 || self.size > CYT_MEDIA_MAX_DECODED_SIZE)
    return self.size == 0 ? EXIT_FAILURE : CYT_MEDIA_EXIT_TOO_LONG;

  double sound_duration =
    (double) samples->len / (CYT_CHANNELS * sizeof (gint16)) / CYT_SAMPLE_RATE;
  g_autoptr (GVariant) result = g_variant_ref_sink (
    g_variant_new ("(d@aya(qqay))", self.has_video ? self.movie_duration : sound_duration,
                   g_variant_new_from_data (G_VARIANT_TYPE_BYTESTRING, samples->data, samples->len,
                                            TRUE, NULL, NULL),
                   &self.frames));

  return fwrite (g_variant_get_data (result), g_variant_get_size (result), 1, stdout) == 1
             && fflush (stdout) == 0
           ? EXIT_SUCCESS
           : EXIT_FAILURE;
}

/* Playing */

static int
play (void)
{
  g_autofree char *description = g_strconcat (
    "fdsrc ! " AUDIO_CAPS " ! rawaudioparse use-sink-caps=true ! audioconvert ! audioresample ! ",
    g_getenv ("CYTOSOL_AUDIO_SINK") ?: "autoaudiosink", NULL);
  g_autoptr (GstElement) pipeline =
    gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);

  if (pipeline == NULL)
    return EXIT_FAILURE;
  run_to_end (pipeline);
  return EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  gst_init (NULL, NULL);

  /* At once, since what codecs leave behind is of no interest. */
  _exit (argc == 2 && g_str_equal (argv[1], "play") ? play () : decode ());
}
