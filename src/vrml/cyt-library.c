#include "vrml/cyt-library.h"

#include "vrml/cyt-uri.h"

/* An EXTERNPROTO may name another, and they may name each other. */
#define MAX_REDIRECTIONS 8
#define MAX_DOCUMENTS 1000

struct _CytLibrary
{
  GPtrArray *documents;
  GHashTable *by_uri;
  GHashTable *failures;
};

CytLibrary *
cyt_library_new (CytDocument *main_document)
{
  CytLibrary *self = g_new (CytLibrary, 1);

  self->documents = g_ptr_array_new_with_free_func (g_object_unref);
  self->by_uri = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->failures = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  cyt_library_add (self, main_document->uri, main_document, NULL);
  return self;
}

void
cyt_library_free (CytLibrary *self)
{
  g_ptr_array_unref (self->documents);
  g_hash_table_unref (self->by_uri);
  g_hash_table_unref (self->failures);
  g_free (self);
}

CytDocument *
cyt_library_get_main (const CytLibrary *self)
{
  return self->documents->pdata[0];
}

void
cyt_library_add (CytLibrary *self, const char *uri, CytDocument *document, const char *failure)
{
  if (document == NULL)
    {
      g_hash_table_insert (self->failures, g_strdup (uri), g_strdup (failure));
      return;
    }
  g_ptr_array_add (self->documents, g_object_ref (document));
  g_hash_table_insert (self->by_uri, g_strdup (uri), document);
}

/* Goes through the URLs in order, and stops at one that has not been tried. */
static const CytProto *
follow (const CytLibrary *self, const CytProto *external, char **missing, const char **failure)
{
  for (guint i = 0; i < cyt_array_length (external->urls); i++)
    {
      g_autofree char *uri =
        cyt_uri_resolve (external->document->uri, cyt_array_index (external->urls, char *, i));
      g_autofree char *name = uri != NULL ? cyt_uri_take_fragment (uri) : NULL;

      if (uri == NULL || g_str_has_prefix (uri, "urn:"))
        continue;

      const CytDocument *document = g_hash_table_lookup (self->by_uri, uri);
      const CytProto *proto = document != NULL ? cyt_document_find_proto (document, name) : NULL;

      if (proto != NULL)
        return proto;
      if (*failure == NULL)
        *failure = g_hash_table_lookup (self->failures, uri);
      if (document == NULL && !g_hash_table_contains (self->failures, uri))
        {
          *missing = g_steal_pointer (&uri);
          break;
        }
    }
  return NULL;
}

/* Returns: the definition, or else the EXTERNPROTO at which the search stopped */
static const CytProto *
resolve (const CytLibrary *self, const CytProto *proto, char **missing, const char **failure)
{
  for (guint hops = 0; proto->is_external && hops < MAX_REDIRECTIONS; hops++)
    {
      const CytProto *next = follow (self, proto, missing, failure);

      if (next == NULL)
        break;
      proto = next;
    }
  return proto;
}

const CytProto *
cyt_library_resolve (const CytLibrary *self, const CytProto *external, const char **failure)
{
  g_autofree char *missing = NULL;
  const CytProto *proto = resolve (self, external, &missing, failure);

  return proto->is_external ? NULL : proto;
}

char *
cyt_library_get_missing (const CytLibrary *self, const char **referrer)
{
  char *missing = NULL;
  const char *failure = NULL;

  if (self->documents->len + g_hash_table_size (self->failures) >= MAX_DOCUMENTS)
    return NULL;

  for (guint i = 0; missing == NULL && i < self->documents->len; i++)
    {
      const CytDocument *document = self->documents->pdata[i];

      for (guint j = 0; missing == NULL && j < document->externals->len; j++)
        {
          const CytProto *external = document->externals->pdata[j];

          if (external->is_used)
            *referrer = resolve (self, external, &missing, &failure)->document->uri;
        }
    }
  return missing;
}
