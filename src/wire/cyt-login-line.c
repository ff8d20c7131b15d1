#include "wire/cyt-login-line.h"

#include "wire/cyt-message.h"

char *
cyt_login_to_line (const char *name, const char *password, gboolean is_new)
{
  if (name == NULL)
    return g_strdup ("connect guest");

  g_autoptr (CytValue) values = cyt_value_pack ("ss", name, password);
  g_autofree char *quoted_name = cyt_value_to_text (cyt_value_get_item (values, 0));
  g_autofree char *quoted_password = cyt_value_to_text (cyt_value_get_item (values, 1));

  g_autofree char *line =
    g_strjoin (" ", is_new ? "create" : "connect", quoted_name, quoted_password, NULL);
  /* A MOO's login knows no escapes, so a tilde goes as itself wherever that cannot be misread. */
  g_autoptr (GRegex) needless = g_regex_new ("~7E(?![0-9A-F]{2})", 0, 0, NULL);

  return g_regex_replace_literal (needless, line, -1, 0, "~", 0, NULL);
}

char *
cyt_token_to_line (const char *command, const char *token)
{
  g_autoptr (CytValue) values = cyt_value_pack ("s", token);
  GString *line = g_string_new (NULL);

  cyt_message_write_command (line, command, values);
  return g_string_free (line, FALSE);
}

gboolean
cyt_line_is_moo_refusal (const char *line)
{
  return g_str_has_prefix (line, "Either that player does not exist")
         || g_str_has_prefix (line, "Sorry, ") || g_str_has_prefix (line, "Usage:  c");
}

gboolean
cyt_line_is_moo_dismissal (const char *line)
{
  return g_str_has_prefix (line, "*** Redirecting connection")
         || g_str_has_prefix (line, "*** Disconnected");
}
