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
  return g_test_run ();
}
