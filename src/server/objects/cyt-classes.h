/* The built-in classes, from which a world's objects descend. */

#pragma once

#include "server/objects/cyt-object.h"

G_BEGIN_DECLS

/* Returns: CytObjects by name */
GHashTable *cyt_classes_new (void);

/* @client_class is the Thing that shows it, or NULL for the same as its parent's. */
CytObject *cyt_classes_add (GHashTable *classes,
                            const char *name,
                            CytObject *parent,
                            const char *client_class);
/* As cyt_object_define(), for a property that players may read. */
CytProperty *
cyt_class_publish (CytObject *class, const char *name, const char *type, CytValue *value);

/* For a number that must be more than 0. */
extern const CytPropertyRules cyt_positive_rules;

G_END_DECLS
