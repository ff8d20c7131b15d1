// $vc.poses: tells watchers how avatars have moved.
//
// A MOO makes a system call for every notify(). So moves wait until the server has a turn free, and
// then each watcher gets all of theirs in one. That is at once when the server is idle, and the
// busier it is, the more it saves. The pose sent is always the present one, so none can arrive late.

@class poses

// While it is not empty, a :flush is queued.
@constant moved {}
// Small enough for one task's ticks, and for a connection's queue.
@constant batch_size 400
@constant ticks_for_each 30

@verb announce
  {avatar} = args;
  if (!this.moved)
    fork (0)
      this:flush();
    endfork
  endif
  this.moved = setadd(this.moved, avatar);
.

@verb flush
  "The avatars of a room usually have the same watchers, and so share one text.";
  batch = this.moved[1..min($, this.batch_size)];
  later = this.moved[length(batch) + 1..$];
  this.moved = audiences = groups = {};
  for avatar in (batch)
    if (!valid(avatar))
      continue;
    elseif (i = avatar.watchers in audiences)
      groups[i] = {@groups[i], avatar};
    else
      audiences = {@audiences, avatar.watchers};
      groups = {@groups, {avatar}};
    endif
  endfor
  for i in [1..length(groups)]
    if (i == 1 || ticks_left() > this.ticks_for_each * (length(groups[i]) + length(audiences[i]) + length(groups)))
      this:send(groups[i], audiences[i]);
    else
      later = {@groups[i], @later};
    endif
  endfor
  if (later)
    this:announce(later[1]);
    this.moved = later;
  endif
.

@verb send
  "Only a binary connection takes several lines at once. No input is read while it is one.";
  {group, watchers} = args;
  lines = {};
  ends = {0};
  for avatar in (group)
    line = tostr("#Pose@", avatar, "|", toliteral(avatar.position), "|", toliteral(avatar.orientation), "|~0D~0A");
    lines = {@lines, line};
    ends = {@ends, ends[$] + length(line)};
  endfor
  all = tostr(@lines);
  for watcher in (watchers)
    text = (i = watcher in group) ? all[1..ends[i]] + all[ends[i + 1] + 1..$] | all;
    if (!text)
      continue;
    elseif (!watcher.is_behind && `set_connection_option(watcher.user, "binary", 1) ! E_INVARG' != E_INVARG)
      is_sent = notify(watcher.user, strsub(text, "@", watcher.key_field, 1), 1);
      set_connection_option(watcher.user, "binary", 0);
      if (is_sent)
        continue;
      endif
    endif
    watcher:owe_poses();
  endfor
.
