// $vc.thing again: where things are, and who can see them there.

@class thing

@verb relocate
  "(thing or $nothing). It is what :set does for \"location\".";
  {destination} = args;
  origin = this.location;
  if (destination == origin)
    return;
  endif
  !valid(destination) || $object_utils:isa(destination, $vc.thing) || raise(E_INVARG, "a location must be a Cytosol thing");
  old_scene = this:scene();
  move(this, destination);
  if (origin in this.interests && parent(this) != $vc.player)
    origin:remove_interest(this);
  endif
  for watcher in (this.watchers)
    watcher:notify_change(this, "location", destination);
  endfor
  this:alert(this.observers, "notify_change", this, "location", destination);
  has_left_scene = this:scene() != old_scene;
  if (has_left_scene)
    this:review_interests();
  endif
  for holder in ({origin, destination})
    valid(holder) && holder:announce_contents(this);
  endfor
.

@verb announce_contents
  "(what came or went)";
  {moved} = args;
  shared = this:shared_contents();
  for watcher in (this.watchers)
    if (moved.belongs_to in {$nothing, watcher})
      watcher:notify_change(this, "contents", watcher.belongings ? {@shared, @watcher:belongings_in(this)} | shared);
    endif
  endfor
  this:alert(this.observers, "notify_change", this, "contents", shared);
.

@verb shared_contents
  shared = this.contents;
  for thing in (shared)
    if (`thing.belongs_to ! E_PROPNF' != $nothing)
      shared = setremove(shared, thing);
    endif
  endfor
  return shared;
.

@verb review_interests
  "After a change of scene, which takes the contents along.";
  for watcher in (this.watchers)
    watcher:review(this);
  endfor
  for thing in (this.contents)
    `thing:review_interests() ! E_VERBNF';
  endfor
.

@verb scene
  "=> the nearest SceneRoot around it, or else the outermost thing";
  place = this;
  while (place.Class != "SceneRoot" && valid(place.location))
    place = place.location;
  endwhile
  return place;
.

@verb limit
  "(\"reach\" or \"speed\", default) => its own, or that of the nearest place around it";
  {name, default} = args;
  place = this;
  while (valid(place) && !`place.(name) ! E_PROPNF')
    place = place.location;
  endwhile
  return valid(place) ? place.(name) | default;
.

@verb scene_position
  "=> its origin in the outermost thing's coordinates. The turning is Rodrigues' formula.";
  {x, y, z} = this.position;
  place = this.location;
  while (valid(place) && valid(place.location))
    {x, y, z} = {x * place.scale[1], y * place.scale[2], z * place.scale[3]};
    {u, v, w, angle} = place.orientation;
    if (angle && (size = sqrt(u * u + v * v + w * w)))
      {u, v, w, c, s} = {u / size, v / size, w / size, cos(angle), sin(angle)};
      along = (u * x + v * y + w * z) * (1.0 - c);
      {x, y, z} = {x * c + (v * z - w * y) * s + u * along, y * c + (w * x - u * z) * s + v * along, z * c + (u * y - v * x) * s + w * along};
    endif
    {x, y, z} = {x + place.position[1], y + place.position[2], z + place.position[3]};
    place = place.location;
  endwhile
  return {x, y, z};
.

@verb distance
  "(point, point)";
  {a, b} = args;
  return sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2);
.
