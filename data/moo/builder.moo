// $vc.builder: makes MOO objects from a world.json, in which a JSON object is {{name, value}, ...}.
//
// Building again keeps each object's number, and each value that the file has not changed.

@class builder

@constant classes {{"SceneRoot", "scene_root"}, {"Room", "room"}, {"Generic", "generic"}, {"VRMLButton", "button"}, {"GFSD", "gfsd"}, {"GenericIO", "generic_io"}, {"Robot", "robot"}}
// Only cytosol-server has these. Here they can be seen, and do nothing.
@constant stand_ins {"Item", "Portal", "Place", "Path"}
@constant members {"parent", "location", "properties", "published", "types", "verbs", "personal", "personal_values"}

// "WORLD/KEY", and at the same place the object, and what the file last said of it.
@property keys {}
@property things {}
@property sources {}

// While building.
@property world ""
@property unmade {}
@property warnings {}

@verb build
  "(the file) => what had to be left out";
  {file} = args;
  this.world = $vc.wire:lookup(file, "id") || raise(E_INVARG, "it needs an \"id\"");
  this.unmade = objects = $vc.wire:lookup(file, "objects", {});
  this.warnings = personal = present = {};
  while (this.unmade)
    this:make(this.unmade[1], {});
  endwhile
  for object in (objects)
    {key, fields} = object;
    try
      thing = this:find(key);
      this:define_verbs(thing, $vc.wire:lookup(fields, "verbs", {}));
      this:define_interests(thing, $vc.wire:lookup(fields, "properties", {}));
      location = (holder = $vc.wire:lookup(fields, "location")) ? this:find(holder) | $nothing;
      is_personal = $vc.wire:lookup(fields, "personal", 0);
      thing:relocate(is_personal ? $nothing | location);
    except error (ANY)
      raise(error[1], tostr("\"", key, "\": ", error[2]));
    endtry
    personal = is_personal ? {@personal, {thing, location}} | personal;
    present = {@present, thing};
    $vc:breathe();
  endfor
  this:define_routes($vc.wire:lookup(file, "routes", {}));
  this:define_game(file);
  $vc.personal_things = personal;
  this:put_away_all_but(present);
  return this.warnings;
.

@verb find
  "(key) => that object of the world last built";
  {key} = args;
  i = is_member(tostr(this.world, "/", key), this.keys);
  return i && valid(this.things[i]) ? this.things[i] | raise(E_INVARG, tostr("there is no object \"", key, "\""));
.

@verb make
  "({key, fields}, the keys of the children that wait for it)";
  {object, waiting} = args;
  {key, fields} = object;
  is_member(key, waiting) && raise(E_RECMOVE, tostr("\"", key, "\": it is its own ancestor"));
  parent_key = $vc.wire:lookup(fields, "parent", "Generic");
  class = $vc.wire:lookup(this.classes, parent_key);
  if (is_member(parent_key, this.stand_ins))
    class = "generic";
    this.warnings = {@this.warnings, tostr("\"", key, "\": a MOO has no class ", parent_key, ", so it is a Generic")};
  elseif (!class && typeof(parent_fields = $vc.wire:lookup(this.unmade, parent_key)) == LIST)
    this:make({parent_key, parent_fields}, {@waiting, key});
  endif
  this.unmade = listdelete(this.unmade, is_member(object, this.unmade));
  try
    this:define(key, class ? $vc.(class) | this:find(parent_key), fields);
  except error (ANY)
    raise(error[1], tostr("\"", key, "\": ", error[2]));
  endtry
  $vc:breathe();
.

@verb define
  {key, parent, fields} = args;
  full_key = tostr(this.world, "/", key);
  if (!(i = is_member(full_key, this.keys)))
    this.keys = {@this.keys, full_key};
    this.things = {@this.things, $nothing};
    this.sources = {@this.sources, {}};
    i = length(this.keys);
  endif
  thing = this.things[i];
  "A recycled object's number may have been given to something else.";
  if (`thing.label ! ANY' != key)
    thing = this.things[i] = $vc.installer:create(parent);
    this.sources[i] = {};
  elseif (parent(thing) != parent)
    this:reset(thing, parent);
    this.sources[i] = {};
  endif
  thing.label = key;
  thing.routes = {};
  thing.personal_values = {@parent.personal_values, @$vc.wire:lookup(fields, "personal_values", {})};
  for field in (fields)
    if (!is_member(field[1], this.members))
      this.warnings = {@this.warnings, tostr("\"", key, "\": a MOO cannot use \"", field[1], "\"")};
    endif
  endfor
  properties = $vc.wire:lookup(fields, "properties", {});
  "A MOO does not inherit names.";
  properties = {{"name", $vc.wire:lookup(properties, "name", parent.label ? parent.name | "")}, @properties};
  for pair in ($vc.wire:lookup(fields, "types", {}))
    thing:declare(@pair);
  endfor
  this:define_properties(thing, properties, this.sources[i]);
  this.sources[i] = properties;
  this:define_published(thing, $vc.wire:lookup(fields, "published", {}));
.

@verb reset
  {thing, parent} = args;
  for name in (properties(thing))
    delete_property(thing, name);
  endfor
  chparent(thing, parent);
  for name in ({"declared", "types", "published"})
    clear_property(thing, name);
  endfor
.

@verb define_properties
  "(thing, what the file says, what it said before). Ports go first, since they give the types.";
  {thing, properties, before} = args;
  for name in ({"vrml_inputs", "vrml_outputs"})
    if ((ports = $vc.wire:lookup(properties, name)) && !is_member({name, ports}, before))
      thing:set(name, ports);
    endif
  endfor
  for pair in (properties)
    {name, value} = pair;
    if (!(name in thing.declared))
      thing:declare(name, "", value);
    elseif (!is_member(pair, before) && !(name in {"vrml_inputs", "vrml_outputs", "interest_list"}))
      "This gives an input its state.";
      thing.(name) = typeof(thing.(name)) == ERR ? 0 | thing.(name);
      thing:set(name, value);
    endif
  endfor
  for pair in (before)
    if (typeof($vc.wire:lookup(properties, pair[1], E_NONE)) == ERR)
      `clear_property(thing, pair[1]) ! E_INVARG => thing.(pair[1]) = E_NONE';
    endif
  endfor
.

@verb define_published
  "What the file no longer publishes becomes private again.";
  {thing, names} = args;
  thing.published = parent(thing).published;
  for port in (`{@thing.vrml_inputs, @thing.vrml_outputs} ! E_PROPNF => {}')
    names = {@names, port[1]};
  endfor
  for name in (names)
    name in thing.declared || raise(E_PROPNF, tostr("there is no property \"", name, "\" to publish"));
    thing.published = setadd(thing.published, name);
  endfor
.

@verb define_interests
  {thing, properties} = args;
  for key in ($vc.wire:lookup(properties, "interest_list", {}))
    thing:express_interest(this:find(key));
  endfor
.

@verb define_verbs
  "Each list of actions becomes an ordinary verb, which can be listed and edited.";
  {thing, verbs} = args;
  for name in (verbs(thing))
    if (verb_code(thing, name in verbs(thing))[1..min($, 1)] == {"\"From world.json.\";"})
      delete_verb(thing, name in verbs(thing));
    endif
  endfor
  for pair in (verbs)
    {name, actions} = pair;
    match(name, "^[a-z0-9_]+$") || raise(E_INVARG, tostr("on a MOO the verb \"", name, "\" may have only letters, digits and _"));
    code = {"\"From world.json.\";", "caller_perms().wizard || raise(E_PERM);", "who = args[1];"};
    for action in (actions)
      code = {@code, this:compile(action)};
    endfor
    $vc.installer:define_verb(thing, "on_" + name, code);
    $vc:breathe();
  endfor
.

@verb compile
  "(action) => a line of code, in which all that comes from the file is a literal";
  {action} = args;
  kind = $vc.wire:lookup(action, "do");
  title = toliteral($vc.wire:lookup(action, "title"));
  text = tostr("strsub(", toliteral($vc.wire:lookup(action, "text")), ", \"$player\", who.name, 1)");
  if (kind == "pass")
    return "pass(@args);";
  elseif (kind in {"say", "emote"})
    return tostr("this:", kind, "(", text, ");");
  elseif (kind == "text")
    return tostr("who:show_text(this.label, ", title, ", ", text, ");");
  elseif (kind == "entry")
    return tostr("who:add_entry(", title, ", ", text, ");");
  elseif (kind == "set")
    target = (key = $vc.wire:lookup(action, "object")) ? tostr("who:personalize(", this:find(key), ")") | "this";
    return tostr(target, ":set(", toliteral($vc.wire:lookup(action, "property")), ", ", toliteral($vc.wire:lookup(action, "value")), ", who);");
  elseif (kind == "go")
    return tostr("who:go(", this:find($vc.wire:lookup(action, "location")), ", @", toliteral(this:read_pose(action)), ");");
  elseif (kind == "commands")
    choices = {};
    for choice in ($vc.wire:lookup(action, "choices", {}))
      choices = {@choices, {$vc.wire:lookup(choice, "label"), $vc.wire:lookup(choice, "verb"), {}}};
    endfor
    return tostr("who:show_commands(this.label, ", title, ", this, ", toliteral(choices), ");");
  endif
  raise(E_INVARG, "\"do\" must be pass, set, say, emote, text, commands, entry or go");
.

@verb read_pose
  {fields} = args;
  try
    return {$vc.wire:conform("SFVec3f", $vc.wire:lookup(fields, "position")), $vc.wire:conform("SFRotation", $vc.wire:lookup(fields, "orientation", {0, 0, 1, 0}))};
  except (E_TYPE)
    raise(E_TYPE, "it needs a \"position\" of three numbers, and any \"orientation\" must have four");
  endtry
.

@verb define_routes
  for route in (args[1])
    {source, output} = this:find_property($vc.wire:lookup(route, "from"));
    source.routes = {@source.routes, {output, @this:find_property($vc.wire:lookup(route, "to"))}};
  endfor
.

@verb find_property
  "(\"key.name\") => {thing, name}";
  {path} = args;
  dot = rindex(path, ".");
  {thing, name} = {this:find(path[1..dot - 1]), path[dot + 1..$]};
  return name in thing.declared ? {thing, name} | raise(E_PROPNF, tostr("there is no property \"", path, "\""));
.

@verb define_game
  {file} = args;
  start = this:find($vc.wire:lookup(file, "start"));
  arrivals = goals = {};
  for arrival in ($vc.wire:lookup(file, "arrivals") || {{{"position", {0, 1.6, 0}}}})
    arrivals = {@arrivals, this:read_pose(arrival)};
  endfor
  for goal in ($vc.wire:lookup(file, "goals", {}))
    goals = {@goals, {$vc.wire:lookup(goal, "id"), $vc.wire:lookup(goal, "text"), $vc.wire:lookup(goal, "points", 0), $vc.wire:lookup(goal, "when")}};
  endfor
  $vc.world = this.world;
  $vc.world_title = $vc.wire:lookup(file, "title", this.world);
  $vc.start = start;
  $vc.arrivals = arrivals;
  $vc.goals = goals;
.

@verb put_away_all_but
  "What the file no longer has is kept, in case it comes back, but is nowhere. Its players start afresh.";
  {present} = args;
  for avatar in ($vc.avatars)
    room = avatar.last_room;
    if (valid(room) && (valid(room.belongs_to) ? parent(room) | room) in this.things && !((valid(room.belongs_to) ? parent(room) | room) in present))
      avatar.world = "";
      valid(avatar.location) && avatar:enter();
    endif
    $vc:breathe();
  endfor
  for thing in (this.things)
    thing in present || `thing:relocate($nothing) ! E_INVIND, E_VERBNF';
    $vc:breathe();
  endfor
.
