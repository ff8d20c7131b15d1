/* The five kinds of value that travel between server and client. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

typedef gint64 CytObjectId;

#define CYT_NOTHING G_GINT64_CONSTANT (-1)

typedef enum
{
  CYT_VALUE_INT,
  CYT_VALUE_FLOAT,
  CYT_VALUE_OBJECT,
  CYT_VALUE_STRING,
  CYT_VALUE_LIST,
} CytValueKind;

/* Immutable and reference counted, so a value may be shared between threads. */
typedef struct _CytValue CytValue;

#define CYT_TYPE_VALUE (cyt_value_get_type ())

GType cyt_value_get_type (void);

CytValue *cyt_value_new_int (gint64 number);
/* The wire has no infinity or NaN: they become the largest float and zero. */
CytValue *cyt_value_new_float (double number);
CytValue *cyt_value_new_object (CytObjectId object);
/* Bytes that are not UTF-8 become U+FFFD. */
CytValue *cyt_value_new_string (const char *text);
CytValue *cyt_value_new_string_len (const char *text, gsize length);
/* Takes the references in @items, but not the array. */
CytValue *cyt_value_new_list (CytValue *const *items, guint length);
/**
 * cyt_value_new_list_take:
 * @items: (transfer full) (element-type CytValue): the items, whose references it takes
 */
CytValue *cyt_value_new_list_take (GPtrArray *items);
CytValue *cyt_value_new_floats (const double *numbers, guint length);

CytValue *cyt_value_ref (CytValue *self);
void cyt_value_unref (CytValue *self);

CytValueKind cyt_value_get_kind (const CytValue *self);
gboolean cyt_value_equal (const CytValue *a, const CytValue *b);

/* The getters accept NULL and any kind, since values come from outside. For the wrong kind
 * they return 0, CYT_NOTHING or NULL. An integer counts as a float. */
gboolean cyt_value_is (const CytValue *self, CytValueKind kind);
gboolean cyt_value_is_number (const CytValue *self);
gint64 cyt_value_get_int (const CytValue *self);
double cyt_value_get_float (const CytValue *self);
CytObjectId cyt_value_get_object (const CytValue *self);
const char *cyt_value_get_string (const CytValue *self);
guint cyt_value_get_length (const CytValue *self);
/* Returns: (transfer none) (nullable) */
CytValue *cyt_value_get_item (const CytValue *self, guint index);
/* Whether @self is a list of exactly @length numbers; only then is @numbers filled. */
gboolean cyt_value_get_floats (const CytValue *self, double *numbers, guint length);
/* Returns: (transfer none) (nullable): the value for @name in {{name, value}, ...} */
CytValue *cyt_value_lookup (const CytValue *self, const char *name);
const char *cyt_value_lookup_string (const CytValue *self, const char *name);

/* Returns: such a list, which may be NULL, with @name set to @value or, if that is NULL,
 * left out */
CytValue *cyt_value_with (const CytValue *self, const char *name, CytValue *value);

/* Builds a list, one argument for each letter of @format:
 *   i int   x gint64   f double   o CytObjectId   s string
 *   v CytValue, borrowed   V CytValue, taken   { } a nested list */
CytValue *cyt_value_pack (const char *format, ...);
CytValue *cyt_value_pack_va (const char *format, va_list *args);

/* Reads the first items of a list, and ignores any more. Nothing is copied.
 *   x gint64 *   f double *   o CytObjectId *   s const char **
 *   v CytValue **, any kind   l CytValue **, a list
 * Returns: whether every item is present and of its kind */
gboolean cyt_value_unpack (const CytValue *self, const char *format, ...);

/* Returns: the value as it is written on the wire */
char *cyt_value_to_text (const CytValue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytValue, cyt_value_unref)

G_END_DECLS
