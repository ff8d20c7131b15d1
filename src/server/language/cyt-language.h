/* One server speaks to each student in their own language. The C library's gettext has one
 * language for the whole process, and needs that locale to be installed, so the catalogues are
 * read here instead.
 *
 * The build puts this header first in each of the server's files, so that no _() can miss it. */

#pragma once

#include <glib/gi18n.h>

G_BEGIN_DECLS

typedef struct _CytLanguage CytLanguage;

/* Returns: the installed translation that best fits @locale, which may be NULL or anything that a
 * client sent. Without one it is the language that the texts are written in. It is never freed. */
const CytLanguage *cyt_language_find (const char *locale);

gboolean cyt_language_is_translated (const CytLanguage *self);

/* Returns: (nullable): its name in po/LINGUAS, if it is a translation */
const char *cyt_language_get_code (const CytLanguage *self);

/* Returns: @text itself if it has no translation, or is NULL. A NULL language is the server's. */
const char *cyt_language_translate (const CytLanguage *self, const char *text);

/* Has _() and T_() speak @language until the end of the block. */
#define CYT_IN_LANGUAGE(language)                                                                  \
  __attribute__ ((cleanup (cyt_language_leave), unused)) const CytLanguage *G_PASTE (              \
    outer_language_, __LINE__) = cyt_language_enter (language)

const CytLanguage *cyt_language_enter (const CytLanguage *language);
void cyt_language_leave (const CytLanguage *const *outer);
const char *cyt_translate (const char *text) G_GNUC_FORMAT (1);

#undef _
#define _(message) cyt_translate (message)
/* For a text from a lesson's or a world's file. */
#define T_(text) cyt_translate (text)

G_END_DECLS
