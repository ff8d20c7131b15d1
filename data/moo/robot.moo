// $vc.robot: a thing that follows what happens around it, and answers.
//
// A child overrides :respond, and ends with "return pass(@args)" for what it does not handle.

@class robot generic

// What it stays interested in. It is also interested in wherever it is.
@declare interest_list "" {}

// How often it has answered things since it last heard a player.
@property answers_to_things 0
@constant most_answers_to_things 3

@verb express_interest
  {thing} = args;
  this:set("interest_list", setadd(this.interest_list, thing));
.

@verb verify_interests
  "=> how many were missing, and have been renewed";
  missing = 0;
  for thing in ({this.location, @this.interest_list})
    if (valid(thing) && !(this in thing.observers))
      thing:add_interest(this);
      missing = missing + 1;
    endif
  endfor
  return missing;
.

@verb relocate store
  result = pass(@args);
  this:verify_interests();
  return result;
.

@verb notify_say notify_emote
  {speaker, text} = args;
  if (speaker == this || !valid(speaker))
    return;
  elseif (parent(speaker) == $vc.player)
    this.answers_to_things = 0;
  elseif (this.answers_to_things < this.most_answers_to_things)
    this.answers_to_things = this.answers_to_things + 1;
  else
    return;
  endif
  this:respond(speaker, text, verb == "notify_say" ? "say" | "emote");
.

@verb respond
  "(speaker, text, \"say\" or \"emote\") => whether it was handled";
  return 0;
.
