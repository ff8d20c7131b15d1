/* The media module. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>
#include <gst/app/app.h>
#include <string.h>

#include "world/media/cyt-media-backend.h"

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
#define DECODE_TIMEOUT (60 * GST_SECOND)
#define FRAMES_PER_BUFFER 1024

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
  CytMedia *media;
  GBytes *file;
  gsize offset;
  GMutex lock; /* sound and pictures arrive on threads of their own */
  gboolean has_audio, has_video;
  gsize size;
} Decoder;

static void
on_need_file (GstAppSrc *source, guint length, gpointer user_data)
{
  Decoder *self = user_data;
  gsize size = g_bytes_get_size (self->file), start = MIN (self->offset, size);
  g_autoptr (GBytes) part = g_bytes_new_from_bytes (self->file, start, MIN (length, size - start));

  self->offset = start + g_bytes_get_size (part);
  if (self->offset > start)
    gst_app_src_push_buffer (source, gst_buffer_new_wrapped_bytes (part));
  else
    gst_app_src_end_of_stream (source);
}

static gboolean
on_seek (GstAppSrc *source, guint64 offset, gpointer self)
{
  ((Decoder *) self)->offset = offset;
  return TRUE;
}

static CytImage *
copy_frame (GstSample *sample, const GstMapInfo *map)
{
  const GstStructure *format = gst_caps_get_structure (gst_sample_get_caps (sample), 0);
  int width = 0, height = 0;

  gst_structure_get (format, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);

  gsize row = (gsize) 4 * width;
  guint8 *pixels = g_malloc0 (row * height);

  for (int y = 0; y < height && (y + 1) * row <= map->size; y++)
    memcpy (pixels + (height - 1 - y) * row, map->data + y * row, row);
  return cyt_image_new (width, height, pixels, FALSE, FALSE);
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
      g_ptr_array_add (self->media->frames, copy_frame (sample, &map));
      if (GST_BUFFER_DURATION_IS_VALID (buffer))
        self->media->duration += (double) GST_BUFFER_DURATION (buffer) / GST_SECOND;
    }
  else
    g_byte_array_append (self->media->samples, map.data, map.size);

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

static gboolean
run_to_end (Decoder *self)
{
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (self->pipeline), "source");
  g_autoptr (GstElement) decodebin = gst_bin_get_by_name (GST_BIN (self->pipeline), "decoder");
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  gst_app_src_set_size (GST_APP_SRC (source), g_bytes_get_size (self->file));
  gst_app_src_set_callbacks (
    GST_APP_SRC (source), &(GstAppSrcCallbacks){ .need_data = on_need_file, .seek_data = on_seek },
    self, NULL);
  g_signal_connect (decodebin, "pad-added", G_CALLBACK (on_pad_added), self);
  g_signal_connect (decodebin, "autoplug-select", G_CALLBACK (on_autoplug_select), NULL);
  gst_element_set_state (self->pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end =
    gst_bus_timed_pop_filtered (bus, DECODE_TIMEOUT, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  return end != NULL && GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS;
}

static CytMedia *
decode (GBytes *bytes, GError **error)
{
  g_autoptr (GstElement) pipeline =
    gst_parse_launch_full ("appsrc name=source stream-type=random-access ! decodebin name=decoder",
                           NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  g_autoptr (CytMedia) media = cyt_media_new ();
  Decoder decoder = { pipeline, media, bytes };

  if (pipeline == NULL)
    return NULL;

  gboolean is_whole = run_to_end (&decoder);

  g_mutex_clear (&decoder.lock);
  if (media->frames->len == 0)
    media->duration =
      (double) media->samples->len / (CYT_CHANNELS * sizeof (gint16)) / CYT_SAMPLE_RATE;
  if (is_whole && decoder.size > 0)
    return g_steal_pointer (&media);

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                       decoder.size > CYT_MEDIA_MAX_DECODED_SIZE
                         ? _ ("it is too long: decoded, it takes more than 256 MiB")
                         : _ ("it is damaged, or GStreamer has no plugin for its format"));
  return NULL;
}

/* Playing */

typedef struct
{
  GstElement *pipeline;
  CytMixFunc mix;
  gpointer user_data;
  guint64 n_frames;
} Output;

static void
on_need_data (GstAppSrc *source, guint length, gpointer user_data)
{
  Output *self = user_data;
  gint16 *samples = g_new (gint16, CYT_CHANNELS * FRAMES_PER_BUFFER);
  GstBuffer *buffer =
    gst_buffer_new_wrapped (samples, sizeof (gint16) * CYT_CHANNELS * FRAMES_PER_BUFFER);

  self->mix (samples, FRAMES_PER_BUFFER, self->user_data);
  GST_BUFFER_PTS (buffer) = gst_util_uint64_scale (self->n_frames, GST_SECOND, CYT_SAMPLE_RATE);
  self->n_frames += FRAMES_PER_BUFFER;
  gst_app_src_push_buffer (source, buffer);
}

static void
close_output (gpointer output)
{
  Output *self = output;

  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_object_unref (self->pipeline);
  g_free (self);
}

static gpointer
open_output (CytMixFunc mix, gpointer user_data)
{
  g_autofree char *description = g_strconcat (
    "appsrc name=source format=time caps=\"" AUDIO_CAPS "\" ! audioconvert ! audioresample ! ",
    g_getenv ("CYTOSOL_AUDIO_SINK") ?: "autoaudiosink", NULL);
  GstElement *pipeline =
    gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);

  if (pipeline == NULL)
    return NULL;

  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");
  Output *self = g_new (Output, 1);

  *self = (Output){ pipeline, mix, user_data };
  gst_app_src_set_callbacks (GST_APP_SRC (source),
                             &(GstAppSrcCallbacks){ .need_data = on_need_data }, self, NULL);
  if (gst_element_set_state (pipeline, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE)
    g_clear_pointer (&self, close_output);
  return self;
}

const CytMediaBackend *
cyt_media_backend_start (GError **error)
{
  static const CytMediaBackend backend = { decode, open_output, close_output };

  return gst_init_check (NULL, NULL, error) ? &backend : NULL;
}
