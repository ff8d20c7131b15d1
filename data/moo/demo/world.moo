// What world.json cannot say. This is loaded after it.

@object guide

@verb respond
  {speaker, text, manner} = args;
  if (match(text, "%<%(hello%|hi%|hey%)%>"))
    this:say(tostr("Hello, ", speaker.name, "! Try the dial and the button, or ask me about the lamp."));
  elseif (index(text, "lamp"))
    lamp = $vc.builder:find("lamp");
    this:emote("waves at the lamp.");
    lamp:set("state", (lamp.state + 1) % lamp.states);
  else
    return pass(@args);
  endif
  return 1;
.

@verb notify_change
  {thing, name, value} = args;
  if (thing.label == "lamp" && name == "state")
    this:say(value ? "The lamp is on, and everyone here sees the same colour." | "The lamp is off.");
  endif
.

@verb on_activate
  who = args[1];
  who:show_text(this.label, "The guide", tostr("Hello, ", who.name, "! I am a MOO object, number ", this, ". Talk to me in the chat: say hello, or mention the lamp."));
.
