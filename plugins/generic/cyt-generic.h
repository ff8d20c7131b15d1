/* Generic: shows the VRML file that its "url" names. */

#pragma once

#include "world/things/cyt-thing.h"

G_BEGIN_DECLS

typedef struct
{
  CytThing parent_instance;
  gpointer padding[4];
} CytGeneric;

typedef struct
{
  CytThingClass parent_class;
  gpointer padding[8];
} CytGenericClass;

G_END_DECLS
