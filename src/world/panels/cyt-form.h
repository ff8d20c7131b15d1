/* A form that a server has sent, with the answers that the user has put in it so far.
 * docs/panels.md describes each kind of part.
 *
 * Signals:
 *   edited ()
 *   refused (const char *message)   the server has refused one of its actions
 */

#pragma once

#include <glib-object.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_PART_LABEL,
  CYT_PART_ENTRY,
  CYT_PART_PAGE,
  CYT_PART_ACTIONS,
  /* The rest are questions. */
  CYT_PART_ONE,
  CYT_PART_MANY,
  CYT_PART_ORDER,
  CYT_PART_TEXT,
} CytPartKind;

/* A choice, or an action. */
typedef struct
{
  const char *label, *detail;
  const char *value;   /* an action's verb */
  CytValue *arguments; /* an action's */
} CytOption;

/* No text is NULL. */
typedef struct
{
  CytPartKind kind;
  const char *id, *label, *text, *style;
  GArray *options;
  guint most; /* choices, or characters */

  GArray *chosen; /* places among the options, in the order that they were chosen */
  char *written;
} CytPart;

#define CYT_TYPE_FORM (cyt_form_get_type ())
G_DECLARE_FINAL_TYPE (CytForm, cyt_form, CYT, FORM, GObject)

struct _CytForm
{
  GObject parent_instance;

  CytValue *source; /* which the parts' texts point into */
  CytObjectId object;
  GArray *parts;
  CytOption draft; /* the call that saves the answers; its value is NULL if there is none */
};

/* @values are those of #Form. Returns: (nullable): NULL if they are not what it takes */
CytForm *cyt_form_new (const CytValue *values);

#define cyt_form_get_part(self, index) (&g_array_index ((self)->parts, CytPart, index))
#define cyt_part_get_option(part, index) (&g_array_index ((part)->options, CytOption, index))

/* Returns: where @option comes among those that are chosen, or -1 */
int cyt_part_find_chosen (const CytPart *part, guint option);
/* Returns: FALSE, having changed nothing, if no more may be chosen */
gboolean cyt_form_choose (CytForm *self, CytPart *part, guint option, gboolean is_chosen);
void cyt_form_write (CytForm *self, CytPart *part, const char *text);

/* Returns: the arguments of @action, and then the answers as {{id, value}, ...} */
CytValue *cyt_form_get_arguments (CytForm *self, const CytOption *action);
void cyt_form_refuse (CytForm *self, const char *message);

G_END_DECLS
