// $vc.thing: typed properties, and telling those who are interested when one changes.
//
// Change a property with :set. Assigning to it tells nobody. A child class gives a property a side
// effect by overriding :store, and computes one by overriding :get.

@class thing

// Names, and at the same place a VRML type or "" for any. A value of E_NONE is no value.
@property declared {}
@property types {}
// The names that clients are told of. The others are private.
@property published {}
// The names of which each player has their own value.
@property personal_values {}
// {{output, thing, input}, ...}
@property routes {}
// {{name, the avatar that last updated it, or $vc if it was set}, ...}
@property writers {}

// Who is interested in this: avatars, and other things. Then what this is interested in.
@property watchers {}
@property observers {}
@property interests {}

// Its key in world.json, which goals and windows go by.
@property label ""
// The only avatar that sees it, if any.
@property belongs_to #-1

@verb declare publish
  "(name, type [, value]). Children that have declared more of their own get it too.";
  {name, type, ?value = E_NONE} = args;
  !type || $vc.wire:element(type) || raise(E_INVARG, tostr("\"", name, "\" has the type ", type, ", which cannot travel"));
  if (!(name in this.declared))
    if (name in {"name", "description"} || name in properties(this))
      "It is the MOO's own, or is left from an earlier installation.";
    elseif (`add_property(this, name, E_NONE, {$vc.owner, ""}) ! E_INVARG' == E_INVARG)
      raise(E_INVARG, tostr("the MOO has its own use for the name \"", name, "\""));
    endif
  endif
  this:list_property(name, type, verb == "publish");
  if (typeof(value) != ERR)
    this.(name) = $vc.wire:conform(type, value);
  endif
.

@verb list_property
  {name, type, is_published} = args;
  i = name in this.declared;
  if (i && this.types[i] == type && (name in this.published || !is_published))
    return;
  elseif (i)
    this.types[i] = type;
  else
    this.declared = {@this.declared, name};
    this.types = {@this.types, type};
  endif
  this.published = is_published ? setadd(this.published, name) | this.published;
  for child in (children(this))
    child:list_property(@args);
    $vc:breathe();
  endfor
.

@verb get
  "(name [, for whom]) => the value, or E_NONE";
  {name, ?who = $nothing} = args;
  if (name == "contents")
    return {@this:shared_contents(), @valid(who) ? who:belongings_in(this) | {}};
  elseif (valid(who) && name in this.personal_values)
    return $vc.wire:lookup(who.own_values, {this, name}, this.(name));
  endif
  return this.(name);
.

@verb get_representation
  {who} = args;
  pairs = {};
  for name in ({@this.published, "location", "contents"})
    if (typeof(value = this:get(name, who)) != ERR)
      pairs = {@pairs, {name, value}};
    endif
  endfor
  return pairs;
.

@verb set update
  "(name, value [, the avatar that did it]) => 1. :update leaves that avatar out of the telling.";
  {name, value, ?who = $nothing} = args;
  if (name == "location")
    this:relocate(value);
  else
    this:change(name, value, who, verb == "update" ? who | $vc, {});
  endif
  return 1;
.

@verb change
  "The last argument is what routes have changed on the way here, so that a circle of them ends.";
  {name, value, who, writer, visited} = args;
  i = name in this.declared || raise(E_PROPNF, tostr("there is no property \"", name, "\""));
  value = `$vc.wire:conform(this.types[i], value) ! E_TYPE => raise(E_TYPE, tostr("\"", name, "\" must be an ", this.types[i]))';
  is_personal = valid(who) && name in this.personal_values;
  previous = $vc.wire:lookup(this.writers, name, writer);
  if (this:store(name, value, is_personal ? who | $nothing))
    this.writers = {{name, writer}, @setremove(this.writers, {name, previous})};
  endif
  audience = !(name in this.published) ? {} | (!is_personal ? this.watchers | (who in this.watchers ? {who} | {}));
  "Two updates may have crossed on the way, and then the sender has to hear that theirs was last.";
  if (previous == writer || is_personal)
    audience = setremove(audience, writer);
  endif
  notification = writer == $vc ? "notify_change" | "notify_update";
  for watcher in (audience)
    watcher:(notification)(this, name, value);
  endfor
  this:alert(setremove(this.observers, writer), notification, this, name, value);
  is_personal || this:change_heirs(name, value);
  visited = {@visited, {this, name}};
  for route in (valid(this.belongs_to) ? parent(this).routes | this.routes)
    {output, target, input} = route;
    target = valid(who) ? who:personalize(target) | target;
    if (output == name && !({target, input} in visited))
      target:change(input, value, who, $vc, visited);
    endif
  endfor
.

@verb change_heirs
  "A child that has no value of its own has changed too.";
  {name, value} = args;
  for child in (children(this))
    if (is_clear_property(child, name))
      for watcher in (name in child.published ? child.watchers | {})
        watcher:notify_change(child, name, name in child.personal_values && typeof(this.(name)) != ERR ? child:get(name, watcher) | value);
      endfor
      this:alert(child.observers, "notify_change", child, name, value);
      child:change_heirs(name, value);
    endif
  endfor
.

@verb store
  "(name, value of the right type, the avatar whose own value it is or $nothing) => whether it is kept";
  {name, value, whose} = args;
  if (valid(whose))
    old = {{this, name}, this:get(name, whose)};
    whose.own_values = {{{this, name}, value}, @setremove(whose.own_values, old)};
  else
    this.(name) = value;
  endif
  return 1;
.

@verb add_interest
  "(avatar or other thing)";
  {who} = args;
  if (parent(who) != $vc.player)
    this.observers = setadd(this.observers, who);
  elseif (!(who in this.watchers))
    "In order, so that $vc.poses sees at a glance which avatars have the same watchers.";
    this.watchers = listappend(this.watchers, who, $list_utils:find_insert(this.watchers, who) - 1);
  endif
  who.interests = setadd(who.interests, this);
.

@verb remove_interest
  {who} = args;
  this.watchers = setremove(this.watchers, who);
  this.observers = setremove(this.observers, who);
  who.interests = setremove(who.interests, this);
.

@verb alert
  "(things, verb, @arguments). Each has a task of its own, so one that fails or loops costs only itself.";
  {things, notification, @arguments} = args;
  for thing in (things)
    fork (0)
      try
        valid(thing) && thing:(notification)(@arguments);
      except error (ANY)
        $vc:log_error(notification, error);
      endtry
    endfork
  endfor
.

@verb notify_change notify_update notify_say notify_emote
  "(thing, name, value) for a property, and (speaker, text) for speech. For children to override.";
.

@verb say emote
  "(text). The avatars in its room hear it, and the things that are interested in it or in the room.";
  {text} = args;
  room = valid(this.location) ? this.location | this;
  notification = "notify_" + verb;
  for listener in (room.contents)
    if (parent(listener) == $vc.player && this.belongs_to in {$nothing, listener})
      listener:(notification)(this, text);
    endif
  endfor
  this:alert($set_utils:union(room.observers, this.observers), notification, this, text);
.

@verb has_output
  return 0;
.

@verb publishes_verb
  "(name) => whether a client may call it, which it may if there is a verb :on_NAME(avatar, @arguments)";
  {name} = args;
  return match(name, "^[a-z0-9_]+$") && $object_utils:has_callable_verb(this, "on_" + name);
.

@verb clone
  "=> a new child, which delegates all to this until it is changed, and is nowhere";
  copy = $vc.installer:create(this);
  copy.name = this.name;
  return copy;
.

@verb initialize
  "These are about one object, and must not be inherited.";
  this.watchers = this.observers = this.interests = this.writers = {};
  return pass(@args);
.

@verb recycle
  for thing in (this.contents)
    `thing:relocate($nothing) ! E_VERBNF';
  endfor
  this:relocate($nothing);
  for thing in (this.interests)
    thing:remove_interest(this);
  endfor
  for observer in (this.observers)
    this:remove_interest(observer);
  endfor
  return pass(@args);
.

@publish Class "SFString" "Generic"
@publish name "SFString"
@publish description "SFString" ""
@publish position "SFVec3f" {0, 0, 0}
@publish orientation "SFRotation" {0, 0, 1, 0}
@publish scale "SFVec3f" {1, 1, 1}
@declare reach "SFFloat"
