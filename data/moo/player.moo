// $vc.player: the avatar of a MOO player, who keeps their own class and stays in their own room.

@class player thing

@property user #-1
// The world that it was last in, and the room.
@property world ""
@property last_room #-1
// Its copies of personal things, and {{{thing, name}, value}, ...}.
@property belongings {}
@property own_values {}

// {the second, moves left, metres left, lines of speech left}
@property allowance {0, 0, 0.0, 0}
@constant moves_per_second 25
@constant lines_per_second 10
// A client that has stalled sends several seconds' worth at once.
@constant burst_seconds 3
@constant default_speed 50.0
@constant default_reach 100.0
@constant default_bounds {{-10000.0, -10000.0, -10000.0}, {10000.0, 10000.0, 10000.0}}

@publish Class "SFString" "Player"
@publish url "SFString"

@verb enter
  this.name = this.user.name;
  this.label = "player";
  for pair in ($vc.personal_things)
    if (this:personalize(pair[1]) == pair[1])
      copy = pair[1]:clone();
      copy.belongs_to = this;
      this.belongings = {@this.belongings, copy};
    endif
  endfor
  for pair in ($vc.personal_things)
    this:personalize(pair[1]):relocate(this:personalize(pair[2]));
  endfor
  if (this.world != $vc.world || !valid(this.last_room))
    this.world = $vc.world;
    this:go($vc.start, @this:choose_arrival());
  else
    this:relocate(this.last_room);
  endif
.

@verb choose_arrival
  "=> the first pose with nobody near it, or else the one with the most room";
  {best, most_room} = {$vc.arrivals[1], -1.0};
  for pose in (length($vc.arrivals) > 1 ? $vc.arrivals | {})
    room = 0.9;
    for other in ($vc.start.contents)
      if (parent(other) == $vc.player)
        room = min(room, this:distance(pose[1], other.position));
      endif
    endfor
    if (room > most_room)
      {best, most_room} = {pose, room};
    endif
    $vc:breathe();
  endfor
  return best;
.

@verb leave
  this:forget_client();
  for thing in ({this, @this.belongings})
    valid(thing) && thing:relocate($nothing);
  endfor
.

@verb recycle
  if (i = this in $vc.avatars)
    $vc.avatars = listdelete($vc.avatars, i);
    $vc.users = listdelete($vc.users, i);
  endif
  for thing in (this.belongings)
    valid(thing) && recycle(thing);
  endfor
  return pass(@args);
.

@verb personalize
  "(thing) => this player's copy of it, or the thing itself";
  for copy in (this.belongings)
    if (valid(copy) && parent(copy) == args[1])
      return copy;
    endif
  endfor
  return args[1];
.

@verb belongings_in
  found = {};
  for copy in (this.belongings)
    if (valid(copy) && copy.location == args[1])
      found = {@found, copy};
    endif
  endfor
  return found;
.

@verb can_see
  {thing} = args;
  place = thing;
  while (valid(place))
    if (!(`place.belongs_to ! E_PROPNF' in {$nothing, this}))
      return 0;
    endif
    place = place.location;
  endwhile
  "Any programmer can make an object with such a property, but none can make a child of $vc.thing.";
  return $object_utils:isa(thing, $vc.thing) && thing:scene() == this:scene();
.

@verb can_reach
  {thing} = args;
  return thing == this || $object_utils:contains(thing, this) || $object_utils:contains(this, thing) || this:distance(this:scene_position(), thing:scene_position()) <= thing:limit("reach", this.default_reach);
.

@verb review
  {thing} = args;
  if (!this:can_see(thing))
    thing:remove_interest(this);
    this:send("Gone", thing);
  endif
.

@verb review_interests
  for thing in (this.interests)
    this:review(thing);
  endfor
  return pass(@args);
.

@verb go
  "(room, position [, orientation])";
  {room, position, ?orientation = {0, 0, 1, 0}} = args;
  this.position = $vc.wire:conform("SFVec3f", position);
  this.orientation = $vc.wire:conform("SFRotation", orientation);
  this:relocate(this:personalize(room));
  "As updates, which are never held back, so that the pose cannot lag behind the location.";
  this:set("position", this.position);
  this:set("orientation", this.orientation);
.

@verb relocate
  this.last_room = valid(args[1]) ? args[1] | this.last_room;
  return pass(@args);
.

@verb refill
  "=> .allowance, brought up to this second";
  {second, moves, metres, lines} = this.allowance;
  seconds = max(0, min(time() - second, this.burst_seconds));
  speed = this:limit("speed", this.default_speed);
  moves = min(moves + seconds * this.moves_per_second, this.burst_seconds * this.moves_per_second);
  lines = min(lines + seconds * this.lines_per_second, this.burst_seconds * this.lines_per_second);
  return {time(), moves, min(metres + tofloat(seconds) * speed, tofloat(this.burst_seconds) * speed), lines};
.

@verb may_speak
  this.allowance = this:refill();
  return this.allowance[4] && (this.allowance[4] = this.allowance[4] - 1) + 1;
.

@verb step
  "(position, orientation, the room meant). This is the hot path, so it calls few verbs.";
  {position, orientation, room} = args;
  if (room != this.location)
    return;
  endif
  {second, moves, metres, lines} = this.allowance[1] == time() ? this.allowance | this:refill();
  {least, most} = `room.bounds ! E_PROPNF' || this.default_bounds;
  inside = {max(least[1], min(position[1], most[1])), max(least[2], min(position[2], most[2])), max(least[3], min(position[3], most[3]))};
  distance = this:distance(this.position, inside);
  is_allowed = moves && distance <= metres;
  if (is_allowed)
    this.allowance = {second, moves - 1, metres - distance, lines};
    this.position = inside;
    this.orientation = orientation;
    $vc.poses:announce(this);
    this.observers && this:alert(this.observers, "notify_update", this, "position", inside);
    distance > 0.001 && this.awaits_step && this:achieve("player", "move");
  endif
  if (!is_allowed || (inside != position && this:distance(inside, position) > 0.001))
    this:send("Pose", this, this.position, this.orientation);
  endif
.
