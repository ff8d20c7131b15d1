/* Opening a local world in the window. */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/cyt-dialogs.h"
#include "ui/cyt-window-private.h"
#include "vrml/cyt-uri.h"

static void
on_file_loaded (CytWindow *self)
{
  const GError *error = cyt_local_world_get_error (self->local_world);

  if (error == NULL)
    return;

  g_autofree char *failure =
    g_strdup_printf (_ ("“%s” could not be opened.\n%s"),
                     cyt_local_world_get_name (self->local_world), error->message);

  g_message ("%s", error->message);
  cyt_window_show_start (self, failure);
}

static void
open_file (CytWindow *self, GFile *file)
{
  cyt_window_end_visit (self);
  self->local_world = cyt_local_world_new (file);
  cyt_local_world_watch (self->local_world);
  cyt_local_world_frame_when_loaded (self->local_world);
  g_signal_connect_object (self->local_world, "loaded", G_CALLBACK (on_file_loaded), self,
                           G_CONNECT_SWAPPED);

  /* At once, since loading may need the user's consent to reach the network. */
  cyt_world_tools_set_space (self->tools, cyt_local_world_get_space (self->local_world),
                             self->local_world);
  cyt_window_show_page (self, "world", cyt_local_world_get_name (self->local_world));
  cyt_world_page_show_space (self->world_page, cyt_local_world_get_space (self->local_world));
}

void
cyt_window_on_file_linked (CytWindow *self, const char *link)
{
  g_autofree char *uri = g_strdup (link);
  g_autofree char *viewpoint = cyt_uri_take_fragment (uri);
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *name = cyt_uri_for_display (uri);

  if (g_regex_match_simple ("\\.(wrl|wrz|vrml)(\\.gz)?$", uri, G_REGEX_CASELESS, 0))
    {
      open_file (self, file);
      cyt_local_world_start_at (self->local_world, viewpoint);
    }
  else
    cyt_space_add_problem (
      cyt_local_world_get_space (self->local_world), TRUE,
      _ ("This link leads to a file that is not a world, so it has not been opened."), name);
}

void
cyt_window_on_next_viewpoint (CytWindow *self)
{
  cyt_world_tools_go_to_next_viewpoint (self->tools);
}

static void
on_file_chosen (GtkWidget *self, GFile *file, gpointer unused)
{
  open_file (CYT_WINDOW (self), file);
}

static void
add_filter (GtkFileChooser *chooser, const char *name, const char *const *patterns)
{
  GtkFileFilter *filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, name);
  for (; *patterns != NULL; patterns++)
    gtk_file_filter_add_pattern (filter, *patterns);
  gtk_file_chooser_add_filter (chooser, filter);
}

void
cyt_window_choose_file (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GtkFileChooser *chooser = cyt_choose_file (self, _ ("Open a World"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                             NULL, on_file_chosen, NULL);

  add_filter (chooser, _ ("VRML worlds"),
              (const char *[]){ "*.wrl", "*.WRL", "*.wrz", "*.wrl.gz", "*.vrml", NULL });
  add_filter (chooser, _ ("All files"), (const char *[]){ "*", NULL });
}

void
cyt_window_go_to (CytWindow *self, const char *target)
{
  g_autoptr (GFile) file =
    cyt_address_has_scheme (target) ? NULL : g_file_new_for_commandline_arg (target);

  if (file != NULL)
    {
      open_file (self, file);
      return;
    }
  cyt_window_show_join_form (self, NULL);
  cyt_join_form_take_url (self->join_form, target);
}
