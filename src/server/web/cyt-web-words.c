#include "config.h"

#include <json-glib/json-glib.h>
#include <string.h>

#include "server/class/cyt-class.h"
#include "server/web/cyt-web.h"

#define SOURCE_LANGUAGE "en"

const CytLanguage *
cyt_web_choose_language (SoupServerMessage *message, char **locale)
{
  GSList *wanted = soup_header_parse_quality_list (
    soup_message_headers_get_list (soup_server_message_get_request_headers (message),
                                   "Accept-Language")
      ?: "",
    NULL);
  const char *chosen = NULL;

  for (const GSList *link = wanted; link != NULL && chosen == NULL; link = link->next)
    {
      const char *name = g_strdelimit (link->data, "-", '_');

      if (cyt_language_is_translated (cyt_language_find (name))
          || g_str_equal (name, SOURCE_LANGUAGE) || g_str_has_prefix (name, SOURCE_LANGUAGE "_"))
        chosen = name;
    }

  const CytLanguage *language = cyt_language_find (chosen);

  if (locale != NULL)
    *locale = g_strdup (chosen ?: SOURCE_LANGUAGE);
  soup_header_free_list (wanted);
  return language;
}

/* The scripts have no build step, so their texts are found here as xgettext finds them.
 * Returns: (transfer none) */
static const GPtrArray *
list_texts (void)
{
  static GPtrArray *texts;

  if (texts != NULL)
    return texts;

  g_auto (GStrv) names = g_resources_enumerate_children (CYT_WEB_RESOURCES, 0, NULL);
  g_autoptr (GRegex) pattern = g_regex_new ("\\b_\\(\\s*\"([^\"]*)\"", 0, 0, NULL);

  texts = g_ptr_array_new ();
  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (CYT_WEB_RESOURCES, *name, NULL);
      g_autoptr (GBytes) source = g_resources_lookup_data (path, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;

      for (g_regex_match (pattern, g_bytes_get_data (source, NULL), 0, &match);
           g_match_info_matches (match); g_match_info_next (match, NULL))
        g_ptr_array_add (texts, g_match_info_fetch (match, 1));
    }
  return texts;
}

char *
cyt_web_write_setup (const CytServer *server, SoupServerMessage *message)
{
  g_autofree char *locale = NULL;
  CYT_IN_LANGUAGE (cyt_web_choose_language (message, &locale));
  const char *class_name = cyt_object_get_name (server->realm->class->record);
  const GPtrArray *texts = list_texts ();
  g_autoptr (JsonObject) setup = json_object_new ();
  JsonObject *words = json_object_new ();

  for (guint i = 0; i < texts->len; i++)
    if (T_ (texts->pdata[i]) != texts->pdata[i])
      json_object_set_string_member (words, texts->pdata[i], T_ (texts->pdata[i]));

  json_object_set_string_member (setup, "title",
                                 class_name[0] != '\0' ? class_name : T_ (server->realm->title));
  json_object_set_boolean_member (setup, "guests", server->options.allows_guests);
  json_object_set_boolean_member (setup, "open", server->options.is_open);
  json_object_set_string_member (setup, "locale", locale);
  json_object_set_object_member (setup, "words", words);

  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), setup);

  return json_to_string (node, FALSE);
}
