/* A third party's Thing. It extends GFSD, which is in another module, and counts its presses. */

#include <gfsd/cyt-gfsd.h>

typedef struct
{
  CytGfsd parent_instance;
  int presses;
} Counter;

typedef CytGfsdClass CounterClass;

CYT_DEFINE_THING_CLASS (Counter, Counter, counter)

static void
counter_activate (CytVrmlButton *button)
{
  g_autoptr (CytValue) arguments = cyt_value_pack ("i", ++((Counter *) button)->presses);

  cyt_thing_call_async (CYT_THING (button), "count", arguments, NULL, NULL, NULL);
}

static void
counter_class_init (CounterClass *klass)
{
  klass->parent_class.activate = counter_activate;
}

static void
counter_init (Counter *self)
{
}
