/* What a world is built of: its world.json, a wizard's edits to that, and the files that they have
 * dropped in. Nothing that happens in play gets into it.
 *
 * Edits are {{key, fields}, ...}, with fields as in world.json. They replace the file's own, one
 * property at a time, and an empty "location" or "behaviour" takes that member away.
 */

#pragma once

#include "server/objects/cyt-realm.h"
#include "wire/cyt-json-value.h"

G_BEGIN_DECLS

struct _CytBlueprint
{
  CytStore *store;
  char *folder, *data_folder;
  JsonNode *file;
  char *id;
  CytValue *edits;
  GHashTable *dropped; /* GBytes, by path within the world's folder */
};

/* Stored edits that no longer suit the file are left out, and stay in the store. */
CytBlueprint *cyt_blueprint_read (CytStore *store, const CytRealmOptions *options, GError **error);
CytBlueprint *cyt_blueprint_ref (CytBlueprint *self);
void cyt_blueprint_unref (CytBlueprint *self);

/* Each returns world.json as the edits leave it. */
JsonNode *cyt_blueprint_to_json (const CytBlueprint *self);
CytValue *cyt_blueprint_describe (const CytBlueprint *self);
/* Whether the file itself has such an object. */
gboolean cyt_blueprint_is_original (const CytBlueprint *self, const char *key);

/* Whether a server could start with @edits in place of the present ones. */
gboolean cyt_blueprint_try (CytBlueprint *self, CytValue *edits, GError **error);
/* Keeps and stores them. */
void cyt_blueprint_set_edits (CytBlueprint *self, CytValue *edits);
/* Returns: the keys whose fields differ between two lists of {key, fields}, or the names whose
 * values differ between two lists of properties. They are borrowed from the lists. */
GPtrArray *cyt_list_differences (const CytValue *before, const CytValue *after);

/* Keeps a model, a table or a behaviour until a start at which no edit names it.
 * Returns: (nullable): its path, which differs for each content so that every client loads it */
char *cyt_blueprint_drop (CytBlueprint *self, const char *name, GBytes *content, GError **error);

/* Returns: the start of a key or a file's name, made from @words */
char *cyt_make_slug (const char *words);

G_END_DECLS
