/* GFSD, the Generic Finite State Device: a VRMLButton whose "state" goes to its set_state. */

#pragma once

#include "vrml-button/cyt-vrml-button.h"

G_BEGIN_DECLS

typedef struct
{
  CytVrmlButton parent_instance;

  /*< private >*/
  CytValue *shown_state;
  gpointer padding[4];
} CytGfsd;

typedef struct
{
  CytVrmlButtonClass parent_class;
  gpointer padding[8];
} CytGfsdClass;

G_END_DECLS
