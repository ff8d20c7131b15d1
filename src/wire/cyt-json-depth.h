/* json-glib recurses as deep as the brackets go. This is inline so that a plugin can share it. */

#pragma once

#include <glib.h>
#include <string.h>

G_BEGIN_DECLS

#define CYT_JSON_MAX_DEPTH 2000

/* Whether @text is safe to parse. */
static inline gboolean
cyt_json_is_shallow (const char *text)
{
  gboolean is_in_string = FALSE;
  int depth = 0;

  for (; *text != '\0' && depth <= CYT_JSON_MAX_DEPTH
         && (is_in_string || strchr ("'/#", *text) == NULL);
       text++)
    if (is_in_string && text[0] == '\\' && text[1] != '\0')
      text++;
    else if (*text == '"')
      is_in_string = !is_in_string;
    else if (!is_in_string)
      depth += (*text == '[' || *text == '{') - ((*text == ']' || *text == '}') && depth > 0);

  /* The parser also takes comments and single quotes. After one, any bracket may open a level. */
  for (; *text != '\0' && depth <= CYT_JSON_MAX_DEPTH; text++)
    depth += *text == '[' || *text == '{';
  return depth <= CYT_JSON_MAX_DEPTH;
}

G_END_DECLS
