// $vc.player again: windows, goals and the lab book.

@class player

// "WORLD/GOAL"
@property goals_done {}
// Whether a goal waits for a move. It saves looking through the goals at every step.
@property awaits_step 0
@property entries {}
@constant most_entries 10000

@verb show_text
  "(window, title, body)";
  this:send("Text", @args);
.

@verb show_commands
  "(window, title, thing, {{label, verb, {arguments}}, ...})";
  this:send("Commands", @args);
.

@verb close_window
  this:send("Close", @args);
.

@verb send_progress
  this.awaits_step = 1;
  for goal in ($vc.goals)
    this:send_goal(goal);
  endfor
  for i in [1..length(this.entries)]
    this:send("Entry", tostr(i), this.entries[i]);
    $vc:breathe();
  endfor
.

@verb send_goal
  {id, text, points, event} = args[1];
  is_done = is_member(tostr($vc.world, "/", id), this.goals_done);
  this:send("Goal", id, text, is_done ? "done" | "open", is_done ? points | 0, points);
.

@verb achieve
  "(a thing's label or \"player\", the verb or output that was used)";
  event = tostr(args[1], ".", args[2]);
  this.awaits_step = this.awaits_step && event != "player.move";
  for goal in ($vc.goals)
    if (goal[4] == event && !is_member(done = tostr($vc.world, "/", goal[1]), this.goals_done))
      this.goals_done = {@this.goals_done, done};
      this:send_goal(goal);
    endif
  endfor
.

@verb add_entry
  "(title, text) => the entry's id";
  {title, text} = args;
  length(this.entries) < this.most_entries || raise(E_NACC, tostr("Your lab book is full: it holds ", this.most_entries, " entries."));
  this.entries = {@this.entries, {{"title", title}, {"text", text}, {"time", time()}}};
  id = tostr(length(this.entries));
  this:send("Entry", id, this.entries[$]);
  return id;
.

@verb on_note
  {who, ?text = "", @more} = args;
  who == this || raise(E_NACC, "You can write only in your own lab book.");
  (typeof(text) == STR && match(strsub(strsub(strsub(text, "~0A", ""), "~0D", ""), "~09", ""), "[^ ]")) || raise(E_NACC, "A note needs some text.");
  return this:add_entry("Note", text);
.
