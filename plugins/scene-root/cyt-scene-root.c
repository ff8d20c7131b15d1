/* SceneRoot: has no geometry, and tells the client to look no further out. */

#include "world/things/cyt-thing.h"

typedef CytThing CytSceneRoot;
typedef CytThingClass CytSceneRootClass;

CYT_DEFINE_THING_CLASS (SceneRoot, CytSceneRoot, cyt_scene_root)

static void
cyt_scene_root_class_init (CytSceneRootClass *klass)
{
  klass->roles |= CYT_THING_SCENE_ROOT;
}

static void
cyt_scene_root_init (CytSceneRoot *self)
{
}
