#include "config.h"

#include "ui/join/cyt-connection-check.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "world/session/cyt-link.h"

static const struct
{
  CytLinkError failure;
  const char *step, *advice;
} steps[] = {
  { CYT_LINK_ERROR_NO_NETWORK, N_ ("This computer is on a network"),
    N_ (
      "This computer has no way to that address. Connect it to the same Wi-Fi or cable network as the teacher’s computer.") },
  { CYT_LINK_ERROR_NO_NAME, N_ ("The address is known"),
    N_ (
      "The network does not know that name. Try the address in numbers, which the teacher’s screen shows.") },
  { CYT_LINK_ERROR_NO_ANSWER, N_ ("The teacher’s computer answers"),
    N_ (
      "If both computers are on the same network and the address is right, one of two things is blocking them. Many school Wi-Fi networks have “client isolation” (or “AP isolation”), which stops laptops from reaching each other: it must be off for this network, or the teacher’s computer must be on a cable. Or a firewall on the teacher’s computer is dropping connections: it must let in the TCP ports below. A phone’s hotspot will do for a trial.") },
  { CYT_LINK_ERROR_NO_SERVER, N_ ("A class is open there"),
    N_ (
      "That computer is there, but turned the connection away. The class must be open in Cytosol on it. If it is, a firewall on that computer must let in the TCP ports below.") },
  { CYT_LINK_ERROR_UNREACHABLE, N_ ("It answers as Cytosol does"),
    N_ (
      "Something answered, but not as a Cytosol server. It may be another program, or a filter or sign-in page that the network puts in the way. The ports below must be passed through unchanged.") },
  { CYT_LINK_ERROR_CODE, N_ ("It has your class code"),
    N_ (
      "This may be another class, or a computer that is posing as yours. Check the address with the teacher.") },
};

static void
copy (GtkWidget *button, const char *report)
{
  gtk_clipboard_set_text (gtk_widget_get_clipboard (button, GDK_SELECTION_CLIPBOARD), report, -1);
}

GtkWidget *
cyt_connection_check_new (const CytAddress *address, const GError *error)
{
  guint failed = 0;

  while (failed < G_N_ELEMENTS (steps)
         && !g_error_matches (error, CYT_LINK_ERROR, steps[failed].failure))
    failed++;
  if (failed == G_N_ELEMENTS (steps))
    return NULL;

  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6),
            *button = gtk_button_new_with_mnemonic (_ ("_Copy This Report"));
  g_autofree char *ports = g_strdup_printf (
    _ (
      "Cytosol needs TCP ports %u and %u on %s. To appear in lists by itself, a class also needs multicast on UDP port 1900."),
    address->port, address->port + 1, address->host);
  GString *report = g_string_new (NULL);

  gtk_container_add (GTK_CONTAINER (box), cyt_label_new (_ ("Connection Check"), "heading"));
  for (guint i = 0; i <= failed; i++)
    {
      g_autofree char *line =
        g_strdup_printf (i < failed ? _ ("%s: yes") : _ ("%s: no"), _ (steps[i].step));

      gtk_container_add (
        GTK_CONTAINER (box),
        cyt_row_new (i < failed ? "emblem-ok-symbolic" : "dialog-error-symbolic", line, NULL));
      g_string_append_printf (report, "%s\n", line);
    }
  g_string_append_printf (report, "\n%s\n\n%s\n\n%s\n", error->message, _ (steps[failed].advice),
                          ports);

  gtk_container_add (GTK_CONTAINER (box), cyt_label_new (_ (steps[failed].advice), "check-advice"));
  gtk_container_add (GTK_CONTAINER (box), cyt_caption_new (ports));
  gtk_container_add (GTK_CONTAINER (box), button);
  gtk_widget_set_halign (button, GTK_ALIGN_START);
  g_signal_connect (button, "clicked", G_CALLBACK (copy), report->str);
  g_object_set_data_full (G_OBJECT (button), "report", g_string_free (report, FALSE), g_free);
  gtk_widget_show_all (box);
  return box;
}
