#include "cyt-test-world.h"

#define LEVEL 10000
#define LOOP "source AudioClip { url \"steady.wav\" loop TRUE }"

/* Two seconds of one level, so that what is heard is the gain. */
static void
write_steady_sound (void)
{
  enum
  {
    RATE = 8000,
    SIZE = 2 * 2 * RATE
  };
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GDataOutputStream) file = g_data_output_stream_new (memory);
  const guint32 format[] = { 16, 1 | 1 << 16, RATE, 2 * RATE, 2 | 16 << 16 };

  g_data_output_stream_set_byte_order (file, G_DATA_STREAM_BYTE_ORDER_LITTLE_ENDIAN);
  g_data_output_stream_put_string (file, "RIFF", NULL, NULL);
  g_data_output_stream_put_uint32 (file, 36 + SIZE + 1, NULL, NULL);
  g_data_output_stream_put_string (file, "WAVEfmt ", NULL, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (format); i++)
    g_data_output_stream_put_uint32 (file, format[i], NULL, NULL);
  g_data_output_stream_put_string (file, "data", NULL, NULL);
  g_data_output_stream_put_uint32 (file, SIZE, NULL, NULL);
  for (guint i = 0; i < SIZE / 2; i++)
    g_data_output_stream_put_int16 (file, LEVEL, NULL, NULL);
  /* As old editors left them. */
  g_data_output_stream_put_byte (file, 0, NULL, NULL);

  cyt_test_write ("steady.wav", g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                  g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (memory)));
}

/* Returns: the gains at the left and right ears */
static char *
listen (CytLocalWorld *world)
{
  gint16 samples[CYT_CHANNELS];

  cyt_mixer_mix (samples, 1, cyt_space_get_mixer (cyt_local_world_get_space (world)));
  return cyt_test_format ((float[]){ (float) samples[0] / LEVEL, (float) samples[1] / LEVEL },
                          CYT_CHANNELS);
}

static void
test_loudness_and_direction (void)
{
  /* The viewer is at 0 0 10. */
  static const char *const cases[][2] = {
    { "Sound { minFront 20 minBack 20 maxFront 30 maxBack 30 spatialize FALSE intensity 0.5 " LOOP
      "}",
      "0.5 0.5" },
    { "Sound { minFront 20 minBack 20 maxFront 30 maxBack 30 " LOOP "}", "0.75 0.75" },
    { "Sound { location 0.5 0 10 " LOOP "}", "0 1" },
    { "Transform { translation -2 0 10 scale 3 3 3 children Sound { " LOOP "} }", "1 0" },
    /* Half way between the ellipsoids is 10 dB down. */
    { "Sound { minFront 5 maxFront 15 spatialize FALSE " LOOP "}", "0.316 0.316" },
    { "Sound { minFront 5 maxFront 15 maxBack 5 direction 0 0 -1 " LOOP "}", "0 0" },
    { "Switch { choice Sound { location 0 0 10 " LOOP "} }", "0 0" },
  };

  write_steady_sound ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CytLocalWorld) world = cyt_test_world_new ("DEF I Inline {}");
      g_autofree char *text = g_strconcat ("#VRML V2.0 utf8\n", cases[i][0], NULL);

      /* Brought in half way through the clip, clear of the resampler's edges. */
      cyt_test_write ("sound.wrl", text, -1);
      cyt_test_send (world, "I.url", "\"sound.wrl\"");
      cyt_test_run_to (world, 1);
      cyt_assert_text (cyt_test_problems (world), "");
      cyt_assert_text (listen (world), cases[i][1]);
    }
}

static void
test_a_clip_keeps_time (void)
{
  write_steady_sound ();

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "Sound { location 0 0 10 spatialize FALSE source DEF C AudioClip { url [\"gone.wav\" \"steady.wav\"] pitch 2 } }");

  cyt_assert_field (world, "C.duration_changed", "2");
  cyt_assert_text (listen (world), "0 0");
  cyt_test_send (world, "C.startTime", "1000000005");
  cyt_test_run_to (world, 5.9);
  cyt_assert_field (world, "C.isActive", "1");
  cyt_assert_text (listen (world), "1 1");
  cyt_test_run_to (world, 6.1);
  cyt_assert_field (world, "C.isActive", "0");
  cyt_assert_text (listen (world), "0 0");
}

static void
test_a_playing_clip_refuses_a_scripts_pitch (void)
{
  write_steady_sound ();

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "DEF S Script { directOutput TRUE eventIn SFFloat tune field SFNode clip DEF C AudioClip { url \"steady.wav\" loop TRUE }\n"
    "url \"javascript: function tune(pitch) { clip.pitch = pitch; }\" }");

  cyt_assert_field (world, "C.isActive", "1");
  cyt_test_send (world, "S.tune", "2");
  cyt_assert_field (world, "C.pitch", "1");
}

static void
test_an_unplayable_file_costs_only_itself (void)
{
  cyt_test_write ("tune.mid", "not a tune", -1);

  g_autoptr (CytLocalWorld) world =
    cyt_test_world_new ("DEF C AudioClip { url \"tune.mid\" loop TRUE }");

  cyt_assert_field (world, "C.duration_changed", "-1");
  cyt_assert_text (
    cyt_test_problems (world),
    "test.wrl:2:7: tune.mid: it is damaged, or GStreamer has no plugin for its format\n");
}

/* Returns: the loudest sample of the next tenth of a second, from 0 to 1 */
static float
listen_for_peak (CytLocalWorld *world)
{
  gint16 samples[CYT_CHANNELS * CYT_SAMPLE_RATE / 10];
  int peak = 0;

  cyt_mixer_mix (samples, CYT_SAMPLE_RATE / 10,
                 cyt_space_get_mixer (cyt_local_world_get_space (world)));
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    peak = MAX (peak, samples[i]);
  return (float) peak / G_MAXINT16;
}

static void
run_gstreamer (const char *pipeline)
{
  g_autofree char *command = g_strconcat ("gst-launch-1.0 -q ", pipeline, NULL);
  g_auto (GStrv) arguments = g_strsplit (command, " ", -1);
  int status = -1;

  g_mkdir_with_parents (g_get_user_data_dir (), 0700);
  g_spawn_sync (g_get_user_data_dir (), arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                NULL, &status, NULL);
  g_assert_cmpint (status, ==, 0);
}

static void
test_an_mpeg_movie_is_seen_and_heard (void)
{
  run_gstreamer (
    "videotestsrc pattern=red num-buffers=50 ! video/x-raw,width=64,height=48,framerate=25/1 ! mpeg2enc format=0 ! filesink location=v "
    "audiotestsrc num-buffers=86 volume=0.5 ! audio/x-raw,rate=44100 ! twolamemp2enc ! filesink location=a");
  run_gstreamer (
    "filesrc location=v ! mpegvideoparse ! mpegpsmux name=m ! filesink location=m.mpg filesrc location=a ! mpegaudioparse ! m.");

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "Shape { geometry Box {} appearance Appearance { texture DEF M MovieTexture { url \"m.mpg\" startTime 1000000001 } } }\n"
    "Sound { location 0 0 10 spatialize FALSE source USE M }");
  const CytImage *image =
    g_array_index (cyt_test_stage (world)->instances, CytInstance, 0).surface->image;

  cyt_assert_field (world, "M.duration_changed", "2");
  g_assert_cmpint (image->pixels[0] - image->pixels[1], >, 220);
  g_assert_cmpfloat (listen_for_peak (world), ==, 0);
  cyt_test_run_to (world, 2.8);
  g_assert_cmpfloat_with_epsilon (listen_for_peak (world), 0.5, 0.05);
}

static void
test_midi (void)
{
  /* An organ holds one note for four beats. */
  static const char tune[] = "MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0\x10"
                             "\0\xC0\x13\0\x90\x45\x7F\x83\0\x80\x45\0\0\xFF\x2F\0";

  cyt_test_write ("tune.mid", tune, sizeof tune - 1);
  /* Isolating the test's folders has hidden the system's sound font. */
  g_unsetenv ("XDG_DATA_DIRS");

  g_autoptr (CytLocalWorld) world = cyt_test_world_new (
    "Sound { location 0 0 10 source DEF C AudioClip { url \"tune.mid\" startTime 1000000001 } }");

  cyt_assert_field (world, "C.duration_changed", "2");
  cyt_test_run_to (world, 2);
  g_assert_cmpfloat (listen_for_peak (world), >, 0.005);
}

static void
test_priority_chooses_among_too_many_sounds (void)
{
  static const char *const cases[][2] = { { "0", "0.64 0.64" }, { "1", "0.63 0.63" } };

  write_steady_sound ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      g_string_printf (
        text,
        "Sound { location 0 0 10 spatialize FALSE intensity 0.01 priority %s source DEF C AudioClip { url \"steady.wav\" startTime 1000000001 } }",
        cases[i][0]);
      for (guint sound = 0; sound < 32; sound++)
        g_string_append (text,
                         "Sound { location 0 0 10 spatialize FALSE intensity 0.02 source USE C }");

      g_autoptr (CytLocalWorld) world = cyt_test_world_new (text->str);

      cyt_test_run_to (world, 2);
      cyt_assert_text (listen (world), cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/media/loudness-and-direction", test_loudness_and_direction);
  g_test_add_func ("/media/a-clip-keeps-time", test_a_clip_keeps_time);
  g_test_add_func ("/media/a-playing-clip-refuses-a-scripts-pitch",
                   test_a_playing_clip_refuses_a_scripts_pitch);
  g_test_add_func ("/media/an-unplayable-file-costs-only-itself",
                   test_an_unplayable_file_costs_only_itself);
  g_test_add_func ("/media/an-mpeg-movie-is-seen-and-heard", test_an_mpeg_movie_is_seen_and_heard);
  g_test_add_func ("/media/midi", test_midi);
  g_test_add_func ("/media/priority-chooses-among-too-many-sounds",
                   test_priority_chooses_among_too_many_sounds);
  return g_test_run ();
}
