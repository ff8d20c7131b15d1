/* Player: an avatar under a name tag. The avatar is the file at "url", if there is one. */

#include "cyt-player-resources.h"
#include "world/things/cyt-thing.h"

#define MAX_TAG_CHARACTERS 32
#define MILLIMETRES_PER_CHARACTER 95
#define TAG_MARGIN_MILLIMETRES 120

typedef CytThing CytPlayer;
typedef CytThingClass CytPlayerClass;

CYT_DEFINE_THING_CLASS (Player, CytPlayer, cyt_player)

static const char *
get_protos (void)
{
  /* The text lies in the module's own image, and so outlives the GBytes. */
  g_autoptr (GBytes) bytes =
    g_resource_lookup_data (cyt_player_get_resource (), "/org/cytosol/player/name-tag.wrl",
                            G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  return g_bytes_get_data (bytes, NULL);
}

static char *
write_name_tag (const char *name)
{
  glong length = MIN (g_utf8_strlen (name, -1), MAX_TAG_CHARACTERS);
  g_autoptr (GString) quoted =
    g_string_new_len (name, g_utf8_offset_to_pointer (name, length) - name);
  int width = 0;

  for (const char *at = quoted->str; *at != '\0'; at = g_utf8_next_char (at))
    width += (g_unichar_iswide (g_utf8_get_char (at)) ? 2 : 1) * MILLIMETRES_PER_CHARACTER;

  g_string_replace (quoted, "\\", "\\\\", 0);
  g_string_replace (quoted, "\"", "\\\"", 0);

  /* Whole millimetres, since printf would write a fraction in the user's locale. */
  return g_strdup_printf ("%s NameTag { name \"%s\" width %de-3 plate %de-3 1 1 }", get_protos (),
                          quoted->str, width, width + TAG_MARGIN_MILLIMETRES);
}

static void
dress (CytThing *thing)
{
  const char *url = cyt_value_get_string (cyt_thing_get_value (thing, "url"));

  /* Our own avatar would be all around the camera. */
  if (cyt_thing_is_self (thing))
    return;

  g_autofree char *tag =
    write_name_tag (cyt_value_get_string (cyt_thing_get_value (thing, "name")) ?: "");
  cyt_thing_set_decoration (thing, tag);
  if (url != NULL && url[0] != '\0')
    cyt_thing_load_geometry (thing, url);
  else
    cyt_thing_show_avatar (thing);
}

static void
on_touched (CytThing *thing, const char *event, CytValue *value)
{
  if (cyt_value_get_int (value) != 0)
    cyt_thing_call_async (thing, "examine", NULL, NULL, NULL, NULL);
}

/* A server that has avatars has the verb too. */
static void
cyt_player_geometry_ready (CytThing *thing)
{
  if ((cyt_value_get_string (cyt_thing_get_value (thing, "url")) ?: "")[0] != '\0')
    return;
  if (cyt_thing_get_value (thing, "avatar_model") != NULL)
    cyt_thing_listen (thing, "isActive", "SFBool", on_touched, NULL);
  else
    {
      g_autoptr (CytValue) off = cyt_value_new_int (FALSE);

      cyt_thing_send_event (thing, "set_enabled", "SFBool", off, CYT_SEND_HISTORY, NULL);
    }
}

static void
cyt_player_updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_strv_contains ((const char *[]){ "name", "url", "avatar", "tint", "avatar_model", NULL },
                       name))
    dress (thing);
}

static void
cyt_player_class_init (CytPlayerClass *klass)
{
  klass->roles |= CYT_THING_PLAYER;
  klass->represented = dress;
  klass->geometry_ready = cyt_player_geometry_ready;
  klass->updated = cyt_player_updated;
}

static void
cyt_player_init (CytPlayer *self)
{
}
