#include "config.h"

#include "ui/cyt-shortcuts.h"

#include <glib/gi18n.h>

#include "ui/preferences/cyt-hotkeys.h"

#define ROWS_IN_A_COLUMN 12

typedef struct
{
  const char *title;  /* with no keys, it is a heading */
  const char *keys;   /* with spaces between */
  const char *action; /* NULL if a widget takes the key itself */
} Shortcut;

static const Shortcut shortcuts[] = {
  { N_ ("Panels") },
  { N_ ("Chat"), "Return" },
  { N_ ("Close a window, or back to the view"), "Escape" },
  { N_ ("Nearby"), "<Alt>1", "win.panel::nearby" },
  { N_ ("Goals"), "<Alt>2", "win.panel::goals" },
  { N_ ("Lab book"), "<Alt>3", "win.panel::lab-book" },
  { N_ ("Reference shelf"), "<Alt>4", "win.panel::shelf" },
  { N_ ("Form"), "<Alt>0", "win.panel::form" },
  { N_ ("Add the note"), "<Control>Return" },
  { N_ ("Show or hide the panels"), "F9", "win.sidebar" },
  { N_ ("Show or hide frame statistics"), "F3" },

  { N_ ("In a Class") },
  { N_ ("Raise or lower your hand"), "F2", "class.hand" },
  { N_ ("Teacher: students"), "<Control>1", "class.page::students" },
  { N_ ("Teacher: board"), "<Control>2", "class.page::board" },
  { N_ ("Teacher: world"), "<Control>3", "class.page::world" },
  { N_ ("Teacher: marks"), "<Control>4", "class.page::marks" },

  { N_ ("Building, for Wizards") },
  { N_ ("Show or hide the tools"), "<Control>b", "build.shown" },
  { N_ ("Move, turn or scale by a step"), "<Control>Left <Control>Right" },
  { N_ ("Clone"), "<Control>d", "build.clone" },
  { N_ ("Remove"), "Delete" },
  { N_ ("Undo"), "<Control>z", "build.undo" },
  { N_ ("Redo"), "<Control><Shift>z", "build.redo" },
  { N_ ("Add a file"), "<Control>i", "build.add-file" },
  { N_ ("Reload behaviours"), "F5", "build.reload" },
  { N_ ("Export the world"), "<Control>e", "build.export" },

  { N_ ("General") },
  { N_ ("Main menu"), "F10" },
  { N_ ("Open a world"), "<Control>o", "win.open" },
  { N_ ("Preferences"), "<Control>comma", "app.preferences" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "app.shortcuts" },
  { N_ ("Leave"), "<Control>w", "win.leave" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
};

void
cyt_shortcuts_install (GtkApplication *application)
{
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action != NULL)
      {
        g_auto (GStrv) keys = g_strsplit (shortcuts[i].keys, " ", -1);

        gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                               (const char *const *) keys);
      }
}

static GtkContainer *
add_group (GtkContainer *section, const char *title)
{
  GtkWidget *group = g_object_new (GTK_TYPE_SHORTCUTS_GROUP, "title", title, "visible", TRUE, NULL);

  gtk_container_add (section, group);
  return GTK_CONTAINER (group);
}

static void
add_shortcut (GtkContainer *group, const char *title, const char *keys)
{
  gtk_container_add (group, g_object_new (GTK_TYPE_SHORTCUTS_SHORTCUT, "title", title,
                                          "accelerator", keys, "visible", TRUE, NULL));
}

void
cyt_shortcuts_present (GtkWindow *parent)
{
  GtkContainer *section = g_object_new (GTK_TYPE_SHORTCUTS_SECTION, "max-height", ROWS_IN_A_COLUMN,
                                        "visible", TRUE, NULL);
  GtkContainer *group = add_group (section, _ ("Moving"));

  for (CytHotkey hotkey = 0; hotkey < CYT_N_HOTKEYS; hotkey++)
    {
      guint spare = hotkey != CYT_HOTKEY_HURRY ? cyt_hotkey_get_spare (hotkey) : 0;
      g_autofree char *first = g_strdup (gdk_keyval_name (cyt_hotkey_get_keyval (hotkey)));
      g_autofree char *keys =
        g_strjoin (" ", first, spare != 0 ? gdk_keyval_name (spare) : NULL, NULL);

      if (hotkey == CYT_HOTKEY_FLY)
        group = add_group (section, _ ("Getting About"));
      add_shortcut (group, cyt_hotkey_get_title (hotkey), keys);
    }
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys == NULL)
      group = add_group (section, _ (shortcuts[i].title));
    else
      add_shortcut (group, _ (shortcuts[i].title), shortcuts[i].keys);

  GtkWindow *window =
    g_object_new (GTK_TYPE_SHORTCUTS_WINDOW, "transient-for", parent, "modal", TRUE,
                  "destroy-with-parent", TRUE, "title", _ ("Keyboard shortcuts"), NULL);

  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (section));
  gtk_window_present (window);
}
