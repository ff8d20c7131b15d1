import { make } from "./dom.js";
import { readFields } from "./wire.js";
import { _ } from "./words.js";

const MAX_LINES = 2000;
const MAX_CHARACTERS = 2000;
const NEAR_END_PX = 40;

export class Chat {
  constructor({ link, notices }) {
    const input = make("input", {
      name: "chat", maxlength: MAX_CHARACTERS, autocomplete: "off", enterkeyhint: "send",
      "aria-label": _("Say something"), placeholder: _("Say something"),
    });
    const controls = make("fieldset", { class: "row" }, input, make("button", {}, _("Send")));
    const silence = make("p", { class: "caption" });
    const submit = (event) => {
      const [, action] = /^\/me\s+(.*)/.exec(input.value) || [];

      event.preventDefault();
      if (link.send(action ? "emote" : "say", action || input.value.trim())) input.value = "";
      else notices.warn(_("You are not connected to the server."));
    };

    this.log = make("div", { class: "log", role: "log", tabindex: 0, "aria-label": _("Chat") });
    this.element = make("section", { class: "chat card" },
      make("h2", {}, _("Chat")), this.log, silence, make("form", { submit }, controls));

    link.on("Say", (speaker, name, text) => this.add("say", name, text));
    link.on("Emote", (speaker, name, text) => this.add("emote", name, text));
    link.on("Announce", (name, text) => this.add("say", name, text));
    link.on("Notice", (text) => this.add("notice", "", text));
    link.on("text", (text) => this.add("notice", "", text));
    link.on("Rules", (pairs) => {
      silence.textContent = readFields(pairs).silence;
      controls.hidden = silence.textContent !== "";
    });
  }

  // Each is isolated, so that nobody's right-to-left marks can reorder another's words.
  add(kind, name, text) {
    const { log } = this;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;

    log.append(make("p", { class: kind },
      name && [make("bdi", { class: "speaker" }, name), " "], make("bdi", {}, text)));
    if (log.children.length > MAX_LINES) log.firstChild.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }
}
