// What the class's rules and the connection have to say, and what only a screen reader is told.

import { button, make, setText } from "./dom.js";
import { readFields } from "./wire.js";
import { _ } from "./words.js";

const TOAST_MS = 8000;
const KEPT_ANNOUNCEMENTS = 10;

export class Notices {
  constructor(link) {
    const connection = make("p", { class: "banner", role: "alert" });
    const rule = make("p", { class: "banner rule", role: "alert" });
    const announcement = make("div", { class: "banner teacher", role: "alert" });

    this.toast = make("p", { class: "toast", role: "alert", click: () => this.warn("") });
    this.spoken = make("div", { class: "unseen", "aria-live": "polite" });
    this.element = make("div", { class: "notices" },
      connection, rule, announcement, this.toast, this.spoken);

    link.on("interrupted", () => {
      connection.textContent = _("The connection was lost. Trying to join again…");
    });
    link.on("resumed", () => {
      connection.textContent = "";
      this.say(_("Joined again."));
    });
    link.on("Rules", (pairs) => {
      const { paused, following } = readFields(pairs);

      if (rule.textContent && !paused && following.id < 0) this.say(_("You can go on now."));
      setText(rule, paused ? _("Your teacher has paused the class.")
        : following.id >= 0 ? _("You are following your teacher’s view.") : "");
    });
    link.on("Announce", (teacher, text) => announcement.replaceChildren(
      make("p", {}, make("bdi", { class: "speaker" }, teacher), " ", make("bdi", {}, text)),
      button(_("Close"), () => announcement.replaceChildren())));
  }

  say(text) {
    this.spoken.append(make("p", {}, text));
    if (this.spoken.children.length > KEPT_ANNOUNCEMENTS) this.spoken.firstChild.remove();
  }

  warn(text) {
    this.toast.textContent = text;
    clearTimeout(this.timer);
    if (text) this.timer = setTimeout(() => this.warn(""), TOAST_MS);
  }
}
