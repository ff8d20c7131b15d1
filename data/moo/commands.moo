// $vc.commands: the commands of docs/protocol.md. Each takes the sender's avatar and the text of
// the values. Nothing in that text is trusted, and a value of the wrong kind raises an error.

@class commands

@constant known {"hello", "watch", "unwatch", "move", "update", "call", "say", "emote", "ping"}
@constant longest_speech 2000

@verb hello
  {avatar, text} = args;
  {version, key, ?options = {}, @more} = $vc.wire:read_values(text);
  client = $vc.wire:lookup(options, "client");
  (version >= 1 && length(key) == 16 && match(key, "^[0-9a-f]+$") && length(client + "") <= 64) || raise(E_INVARG);
  if (!valid(avatar))
    avatar = $vc:make_avatar(player);
  endif
  avatar:greet(key, client, $vc.files:base_url($vc.wire:lookup(options, "host")));
.

@verb watch unwatch
  {avatar, text} = args;
  things = $vc.wire:conform_scalars(OBJ, $vc.wire:read_values(text));
  for thing in (things)
    if (verb == "unwatch")
      thing in avatar.interests && thing:remove_interest(avatar);
    elseif (avatar:can_see(thing))
      thing:add_interest(avatar);
      avatar:send("Object", thing, thing:get_representation(avatar));
    else
      avatar:send("Gone", thing);
    endif
    $vc:breathe();
  endfor
.

@verb move
  {avatar, text} = args;
  {position, orientation, ?room = avatar.location, @more} = $vc.wire:read_values(text);
  avatar:step($vc.wire:conform("SFVec3f", position), $vc.wire:conform("SFRotation", orientation), room);
.

@verb update
  {avatar, text} = args;
  {thing, name, value, @more} = $vc.wire:read_values(text);
  (typeof(thing) == OBJ && typeof(name) == STR) || raise(E_TYPE);
  if (!avatar:can_see(thing))
    return;
  elseif (thing:has_output(name) && avatar:can_reach(thing) && `thing:update(name, value, avatar) ! E_TYPE, E_RANGE')
    avatar:achieve(thing.label, name);
  elseif (is_member(name, thing.published) && typeof(value = thing:get(name, avatar)) != ERR)
    avatar:send("Update", thing, name, value);
  endif
.

@verb call
  "The number stays text, since it may have more than LambdaMOO's 32 bits.";
  {avatar, text} = args;
  number = this:read_number(text);
  if (!avatar:begin_call(number))
    return;
  endif
  task = task_id();
  fork watchdog (0)
    "Running out of ticks cannot be caught, and the caller must still be answered.";
    while (`task_stack(task) ! E_INVARG')
      suspend(1);
    endwhile
    avatar:end_call(number, "Fail", "That took too long, and was stopped.");
  endfork
  try
    answer = {"Reply", this:run_call(avatar, text)};
  except refusal (E_NACC)
    answer = {"Fail", refusal[2]};
  except error (ANY)
    $vc:log_error("a call", error);
    answer = {"Fail", "That did not work."};
  endtry
  `kill_task(watchdog) ! E_INVARG';
  avatar:end_call(number, @answer);
.

@verb run_call
  {avatar, text} = args;
  values = `$vc.wire:read_values(text) ! E_INVARG, E_FLOAT => {}';
  if (length(values) < 4 || {typeof(values[2]), typeof(values[3]), typeof(values[4])} != {OBJ, STR, LIST})
    raise(E_NACC, "A call needs an object, a verb and a list.");
  endif
  {thing, name, arguments} = values[2..4];
  avatar:can_see(thing) || raise(E_NACC, "That is not here.");
  thing:publishes_verb(name) || raise(E_NACC, tostr("\"", thing.name, "\" cannot do \"", name[1..min($, 40)], "\"."));
  avatar:can_reach(thing) || raise(E_NACC, "That is too far away. Move closer, and try again.");
  label = thing.label;
  result = thing:("on_" + name)(avatar, @arguments);
  avatar:achieve(label, name);
  return result;
.

@verb say emote
  {avatar, text} = args;
  words = $vc.wire:conform("SFString", $vc.wire:read_values(text)[1]);
  if (length(words) > this.longest_speech && $vc.wire:count_characters(words) > this.longest_speech)
    notify(player, tostr("That is too long to say at once. The limit is ", this.longest_speech, " characters."));
  elseif (words && avatar:may_speak())
    avatar:(verb)(words);
    avatar:achieve("player", verb);
  elseif (words)
    notify(player, "You are talking too fast, and that was not passed on.");
  endif
.

@verb ping
  {avatar, text} = args;
  avatar:send_written("Time", tostr(this:read_number(text), "|", toliteral($vc:now()), "|"));
.

@verb read_number
  {text} = args;
  found = match(text[1..min($, 21)], "^-?[0-9]+|") || raise(E_INVARG);
  return text[1..found[2] - 1];
.
