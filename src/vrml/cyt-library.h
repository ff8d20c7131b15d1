/* A document, and the other documents that its EXTERNPROTOs lead to. */

#pragma once

#include "vrml/cyt-document.h"

G_BEGIN_DECLS

typedef struct _CytLibrary CytLibrary;

CytLibrary *cyt_library_new (CytDocument *main_document);
void cyt_library_free (CytLibrary *self);

CytDocument *cyt_library_get_main (const CytLibrary *self);

/* Returns: (nullable): the URI of a document to fetch and add, or NULL once there is no more to
 * try. *@referrer is the URI of the document that names it. */
char *cyt_library_get_missing (const CytLibrary *self, const char **referrer);
/* @document is NULL if it could not be had, and @failure then says why. */
void
cyt_library_add (CytLibrary *self, const char *uri, CytDocument *document, const char *failure);

/* Returns: (nullable): the PROTO that @external stands for; otherwise *@failure may say why not */
const CytProto *
cyt_library_resolve (const CytLibrary *self, const CytProto *external, const char **failure);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytLibrary, cyt_library_free)

G_END_DECLS
