// $vc.player again: the lines to its client, and the answers to its calls.
//
// A MOO drops the oldest lines when 64 KiB are queued for a slow reader. So nothing is queued past
// that point: other lines wait here in order, and of poses only the latest is sent.

@class player

// |"KEY"| once the client has said hello. Other programmers cannot read it, and so cannot forge a
// directive.
@property key_field ""
@property client_id ""

@property is_behind 0
@property backlog {}
@property is_owed_poses 0
// Room for a full lab book. A client that falls further behind is dropped.
@constant most_backlog_bytes 16000000
@property backlog_bytes 0

// "NUMBER CLIENT", and at the same place {directive, written value}, or 0 while the call runs.
@property calls {}
@property answers {}
@constant most_answers 1000

@verb greet
  {key, client_id, base_url} = args;
  this:forget_client();
  valid(this.location) && this.world == $vc.world || this:enter();
  this.key_field = tostr("|\"", key, "\"|");
  this.client_id = client_id;
  this:send("Self", this, base_url);
  this:send_progress();
.

@verb forget_client
  this.key_field = "";
  this.backlog = {};
  this.backlog_bytes = this.is_owed_poses = 0;
  for thing in (this.interests)
    thing.watchers = setremove(thing.watchers, this);
  endfor
  this.interests = {};
.

@verb send
  "(directive, @values)";
  written = "";
  for value in (args[2..$])
    written = tostr(written, toliteral(value), "|");
  endfor
  this:send_written(args[1], written);
.

@verb send_written
  {directive, written} = args;
  line = tostr("#", directive, this.key_field, written);
  if (!this.key_field || (!this.is_behind && notify(this.user, line, 1)))
    return;
  elseif (this.backlog_bytes < this.most_backlog_bytes)
    this.backlog = {@this.backlog, line};
    this.backlog_bytes = this.backlog_bytes + length(line);
    this:catch_up();
  else
    boot_player(this.user);
  endif
.

@verb owe_poses
  "Keeping count of which would cost ticks just when the server has none to spare.";
  this.is_owed_poses = 1;
  this:catch_up();
.

@verb catch_up
  if (this.is_behind)
    return;
  endif
  fork (1)
    while (valid(this) && (this.backlog || this.is_owed_poses))
      if (!this.backlog)
        this:pay_poses();
      elseif (notify(this.user, this.backlog[1], 1))
        this.backlog_bytes = this.backlog_bytes - length(this.backlog[1]);
        this.backlog = this.backlog[2..$];
      else
        suspend(1);
      endif
      ticks_left() > 5000 && seconds_left() > 1 || suspend(0);
    endwhile
    `this.is_behind = 0 ! E_INVIND';
  endfork
  this.is_behind = 1;
.

@verb pay_poses
  this.is_owed_poses = 0;
  for thing in (setremove(this.interests, this))
    ticks_left() > 1000 || suspend(0);
    if (thing in this.interests && parent(thing) == $vc.player)
      this:send("Pose", thing, thing.position, thing.orientation);
    endif
  endfor
.

@verb notify_change notify_update
  this:send_written("Update", tostr(args[1], "|", toliteral(args[2]), "|", toliteral(args[3]), "|"));
.

@verb notify_say notify_emote
  {speaker, text} = args;
  this:send_written(verb == "notify_say" ? "Say" | "Emote", tostr(speaker, "|", toliteral(speaker.name), "|", toliteral(text), "|"));
.

@verb begin_call
  "(number) => whether it is new. A repeat is answered as before, or when its first run ends.";
  {number} = args;
  call = tostr(number, " ", this.client_id);
  if (!this.client_id)
    return 1;
  elseif (i = is_member(call, this.calls))
    this.answers[i] && this:send_written(this.answers[i][1], tostr(number, "|", this.answers[i][2]));
    return 0;
  endif
  kept = min(length(this.calls), this.most_answers - 1);
  this.calls = {call, @this.calls[1..kept]};
  this.answers = {0, @this.answers[1..kept]};
  return 1;
.

@verb end_call
  {number, directive, value} = args;
  written = toliteral(value) + "|";
  if (i = is_member(tostr(number, " ", this.client_id), this.calls))
    this.answers[i] = {directive, written};
  endif
  this:send_written(directive, tostr(number, "|", written));
.
