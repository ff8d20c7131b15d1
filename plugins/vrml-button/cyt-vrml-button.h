/* VRMLButton: a Generic that calls the verb "activate" when its local_activate is TRUE. */

#pragma once

#include "generic/cyt-generic.h"

G_BEGIN_DECLS

typedef struct
{
  CytGeneric parent_instance;
  gpointer padding[4];
} CytVrmlButton;

typedef struct
{
  CytGenericClass parent_class;

  gboolean activation_is_optional; /* a file with no local_activate is no fault */
  void (*activate) (CytVrmlButton *self);

  gpointer padding[8];
} CytVrmlButtonClass;

G_END_DECLS
