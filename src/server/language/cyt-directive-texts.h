/* Objects are stored in the words of their world's file, and translated as they are sent. */

#pragma once

#include "server/language/cyt-language.h"
#include "wire/cyt-value.h"

G_BEGIN_DECLS

/* Returns: @values, with those translated that @directive has for people to read */
CytValue *
cyt_directive_translate (const char *directive, CytValue *values, const CytLanguage *language);

G_END_DECLS
