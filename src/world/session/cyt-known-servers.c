#include "world/session/cyt-known-servers.h"

#define MAX_RECENT 5
#define MAX_CODES 20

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

static GStrv
get_list (const char *group, const char *key)
{
  g_autoptr (GKeyFile) keys = load ();

  return g_key_file_get_string_list (keys, group, key, NULL, NULL) ?: g_new0 (char *, 1);
}

static void
put_first (const char *group, const char *key, const char *latest, guint most)
{
  g_autoptr (GKeyFile) keys = load ();
  g_auto (GStrv) earlier = get_list (group, key);
  g_autoptr (GPtrArray) list = g_ptr_array_new ();

  g_ptr_array_add (list, (char *) latest);
  for (char **other = earlier; *other != NULL && list->len < most; other++)
    if (!g_str_equal (*other, latest))
      g_ptr_array_add (list, *other);

  g_key_file_set_string_list (keys, group, key, (const char **) list->pdata, list->len);
  save (keys);
}

GStrv
cyt_known_servers_list_codes (const CytAddress *address)
{
  g_autofree char *key = key_for (address);

  return get_list ("Codes", key);
}

void
cyt_known_servers_add_code (const CytAddress *address, const char *code)
{
  g_autofree char *key = key_for (address);

  put_first ("Codes", key, code, MAX_CODES);
}

gboolean
cyt_known_servers_has_login (const CytAddress *address)
{
  g_autoptr (GKeyFile) keys = load ();
  g_autofree char *key = key_for (address);

  return g_key_file_get_boolean (keys, "Logins", key, NULL);
}

void
cyt_known_servers_set_has_login (const CytAddress *address, gboolean has_login)
{
  g_autoptr (GKeyFile) keys = load ();
  g_autofree char *key = key_for (address);

  g_key_file_set_boolean (keys, "Logins", key, has_login);
  save (keys);
}

GStrv
cyt_known_servers_list_recent (void)
{
  return get_list ("Recent", "Addresses");
}

void
cyt_known_servers_add_recent (const CytAddress *address)
{
  g_autofree char *latest = cyt_address_to_string (address);

  put_first ("Recent", "Addresses", latest, MAX_RECENT);
}
