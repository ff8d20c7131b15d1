#include "config.h"

#include "server/cyt-tasks.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/store/cyt-data-folder.h"
#include "server/store/cyt-passwords.h"
#include "wire/cyt-program.h"

static void
save_account (CytRealm *realm, const char *name, const char *hash, gboolean is_wizard)
{
  CytPlayer *player = cyt_player_find (realm, name) ?: cyt_player_new_account (realm, name, hash);

  g_free (player->password_hash);
  player->password_hash = g_strdup (hash);
  player->is_wizard = is_wizard;
  cyt_player_save_account (player);
}

int
cyt_task_account (const CytServerOptions *options, const char *name, gboolean is_wizard)
{
  const char *fault = g_utf8_validate (name, -1, NULL) ? cyt_player_check_name (name)
                                                       : _ ("A name must be in UTF-8.");
  const char *password = fault == NULL ? cyt_program_get_password () : NULL;

  if (fault == NULL)
    fault = password != NULL ? cyt_password_check (password) : _ ("set CYTOSOL_PASSWORD");
  if (fault != NULL)
    return cyt_program_misuse ("%s", fault);

  g_autoptr (GError) error = NULL;
  g_autofree char *hash = cyt_password_hash (password, NULL, &error);
  int lock = hash != NULL ? cyt_data_folder_lock (options->data_folder, &error) : -1;
  CytStore *store = lock >= 0 ? cyt_store_open (options->data_folder, NULL, NULL, &error) : NULL;
  CytRealm *realm = store != NULL
                      ? cyt_realm_new (store, &(CytRealmOptions){ options->world_folder }, &error)
                      : NULL;

  if (realm != NULL)
    {
      save_account (realm, name, hash, is_wizard);
      cyt_store_finish (store, &error);
    }
  g_clear_pointer (&realm, cyt_realm_free);
  g_clear_pointer (&store, cyt_store_close);
  if (lock >= 0)
    close (lock);
  return error == NULL ? EXIT_SUCCESS : cyt_program_fail (error);
}

int
cyt_task_backup (const CytServerOptions *options, const char *destination)
{
  g_autoptr (GError) error = NULL;

  return cyt_data_folder_back_up (options->data_folder, destination, &error)
           ? EXIT_SUCCESS
           : cyt_program_fail (error);
}
