/* The twenty field types, and the storage of their values. */

#pragma once

#include "vrml/cyt-math.h"

G_BEGIN_DECLS

typedef struct _CytNode CytNode;
typedef struct _CytArray CytArray;

typedef enum
{
  CYT_SCALAR_BOOL,
  CYT_SCALAR_INT,
  CYT_SCALAR_FLOAT,
  CYT_SCALAR_TIME,
  CYT_SCALAR_STRING,
  CYT_SCALAR_NODE,
} CytScalar;

/* Name, C type, scalar, scalars in one value or element, whether it is an array.
 * A string is a GRefString or NULL. An image is width, height, components, then the pixels. */
/* clang-format off */
#define CYT_FIELD_TYPES(X) \
  X (SFBool,     gboolean,    BOOL,   1, FALSE) \
  X (SFInt32,    gint32,      INT,    1, FALSE) \
  X (SFFloat,    float,       FLOAT,  1, FALSE) \
  X (SFTime,     double,      TIME,   1, FALSE) \
  X (SFVec2f,    CytVec2,     FLOAT,  2, FALSE) \
  X (SFVec3f,    CytVec3,     FLOAT,  3, FALSE) \
  X (SFColor,    CytVec3,     FLOAT,  3, FALSE) \
  X (SFRotation, CytRotation, FLOAT,  4, FALSE) \
  X (SFString,   char *,      STRING, 1, FALSE) \
  X (SFNode,     CytNode *,   NODE,   1, FALSE) \
  X (SFImage,    CytArray *,  INT,    1, TRUE)  \
  X (MFInt32,    CytArray *,  INT,    1, TRUE)  \
  X (MFFloat,    CytArray *,  FLOAT,  1, TRUE)  \
  X (MFTime,     CytArray *,  TIME,   1, TRUE)  \
  X (MFVec2f,    CytArray *,  FLOAT,  2, TRUE)  \
  X (MFVec3f,    CytArray *,  FLOAT,  3, TRUE)  \
  X (MFColor,    CytArray *,  FLOAT,  3, TRUE)  \
  X (MFRotation, CytArray *,  FLOAT,  4, TRUE)  \
  X (MFString,   CytArray *,  STRING, 1, TRUE)  \
  X (MFNode,     CytArray *,  NODE,   1, TRUE)

#define CYT_FIELD_ENUM(name, c_type, scalar, width, is_array) CYT_##name,
#define CYT_FIELD_TYPEDEF(name, c_type, scalar, width, is_array) typedef c_type Cyt##name;

typedef enum { CYT_FIELD_TYPES (CYT_FIELD_ENUM) CYT_N_FIELD_TYPES } CytFieldType;
CYT_FIELD_TYPES (CYT_FIELD_TYPEDEF)
/* clang-format on */

typedef struct
{
  const char *name;
  guint8 size; /* of the value in a node */
  guint8 element_size;
  guint8 width;
  CytScalar scalar;
  gboolean is_array;
} CytFieldTypeInfo;

extern const CytFieldTypeInfo cyt_field_types[CYT_N_FIELD_TYPES];

/* Room for a value of any type. */
typedef union
{
  gboolean boolean;
  gint32 integer;
  float number;
  double time;
  CytVec2 vec2;
  CytVec3 vec3;
  CytRotation rotation;
  char *string;
  CytNode *node;
  CytArray *array;
} CytFieldValue;

/* Immutable once it is shared, so instances and threads need no copies. NULL is the empty
 * array. It owns its strings; nodes belong to their model. */
struct _CytArray
{
  gatomicrefcount refs;
  guint length;
  CytFieldType type;
  char *base_uri; /* of the file that an MFString was read from, for URLs (4.5.3) */
  double data[];
};

#define CYT_IMAGE_HEADER_LENGTH 3

/* The elements are not initialised. */
CytArray *cyt_array_new (CytFieldType type, guint length);
CytArray *cyt_array_new_from (CytFieldType type, gconstpointer elements, guint length);
/* For an array that is not shared yet. */
CytArray *cyt_array_resize (CytArray *self, guint length);
CytArray *cyt_array_ref (CytArray *self);
void cyt_array_unref (CytArray *self);

static inline guint
cyt_array_length (const CytArray *self)
{
  return self != NULL ? self->length : 0;
}

static inline gpointer
cyt_array_data (const CytArray *self)
{
  return self != NULL ? (gpointer) self->data : NULL;
}

#define cyt_array_index(self, Type, index) (((Type *) (self)->data)[index])

gboolean cyt_field_type_from_name (const char *name, CytFieldType *type);

/* @to holds nothing yet. */
void cyt_field_copy (CytFieldType type, gpointer to, gconstpointer from);
void cyt_field_assign (CytFieldType type, gpointer to, gconstpointer from);
void cyt_field_clear (CytFieldType type, gpointer value);

/* Any value can be seen as a run of scalars, which is how it is converted to other forms. */
gconstpointer cyt_field_get_scalars (CytFieldType type, gconstpointer value, gsize *count);
/* Makes a zeroed @value with room for @count scalars.
 * Returns: (nullable): where to write them, or NULL if the type cannot have that many */
gpointer cyt_field_init_scalars (CytFieldType type, CytFieldValue *value, gsize count);

double cyt_scalar_get_number (CytScalar scalar, gconstpointer scalars, gsize index);
/* Keeps @number within what the scalar can hold. */
void cyt_scalar_set_number (CytScalar scalar, gpointer scalars, gsize index, double number);

/* Whether an SFImage's header agrees with its length. */
gboolean cyt_image_field_is_valid (const CytArray *image);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytArray, cyt_array_unref)

G_END_DECLS
