// The classes that worlds are made of. Each Class names the client's plugin.

@class scene_root thing
@publish Class "SFString" "SceneRoot"


@class generic thing
@publish url "SFString" ""


@class room generic
// The fastest that a player may go in it, and the least and greatest corners of where they may be.
@declare speed "SFFloat"
@declare bounds "MFVec3f"


@class button generic
@publish Class "SFString" "VRMLButton"

@verb on_activate
  return 0;
.


@class gfsd button
@publish Class "SFString" "GFSD"
@publish state "SFInt32" 0
@declare states "SFInt32" 2

@verb on_activate
  who = args[1];
  next = this:get("state", who) + 1;
  next = next < this:get("states", who) ? next | 0;
  this:set("state", next, who);
  return next;
.


@class generic_io generic
@publish Class "SFString" "GenericIO"
@publish vrml_inputs "" {}
@publish vrml_outputs "" {}
@publish vrml_specials "MFString" {}

@verb store
  {name, value, whose} = args;
  if (name in {"vrml_inputs", "vrml_outputs"})
    for port in (value)
      this:publish(@port);
    endfor
  elseif (typeof(this.(name)) == ERR && $vc.wire:lookup(this.vrml_inputs, name))
    "An input that was given no first value has no state.";
    return 0;
  endif
  return pass(@args);
.

@verb has_output
  return $vc.wire:lookup(this.vrml_outputs, args[1]) != "";
.
