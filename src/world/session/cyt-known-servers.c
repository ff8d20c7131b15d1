#include "world/session/cyt-known-servers.h"

#define MAX_RECENT 5

static char *
get_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "cytosol", "servers.ini", NULL);
}

static GKeyFile *
load (void)
{
  g_autofree char *path = get_path ();
  GKeyFile *keys = g_key_file_new ();

  g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, NULL);
  return keys;
}

static void
save (GKeyFile *keys)
{
  g_autofree char *path = get_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;

  g_mkdir_with_parents (folder, 0700);
  if (!g_key_file_save_to_file (keys, path, &error))
    g_message ("%s", error->message);
}

/* An IPv6 address has brackets, which a key may not. */
static char *
key_for (const CytAddress *address)
{
  g_autofree char *text = cyt_address_to_string (address);

  return g_uri_escape_string (text, ":/", FALSE);
}

char *
cyt_known_servers_get_code (const CytAddress *address)
{
  g_autoptr (GKeyFile) keys = load ();
  g_autofree char *key = key_for (address);

  return g_key_file_get_string (keys, "Codes", key, NULL);
}

void
cyt_known_servers_set_code (const CytAddress *address, const char *code)
{
  g_autoptr (GKeyFile) keys = load ();
  g_autofree char *key = key_for (address);

  g_key_file_set_string (keys, "Codes", key, code);
  save (keys);
}

GStrv
cyt_known_servers_list_recent (void)
{
  g_autoptr (GKeyFile) keys = load ();

  return g_key_file_get_string_list (keys, "Recent", "Addresses", NULL, NULL) ?: g_new0 (char *, 1);
}

void
cyt_known_servers_add_recent (const CytAddress *address)
{
  g_autoptr (GKeyFile) keys = load ();
  g_auto (GStrv) earlier = cyt_known_servers_list_recent ();
  g_autofree char *latest = cyt_address_to_string (address);
  const char *recent[MAX_RECENT] = { latest };
  gsize count = 1;

  for (char **other = earlier; *other != NULL && count < MAX_RECENT; other++)
    if (!g_str_equal (*other, latest))
      recent[count++] = *other;

  g_key_file_set_string_list (keys, "Recent", "Addresses", recent, count);
  save (keys);
}
