// Sends what is being typed to the server soon, so that a closed lid loses none of it.

import { make, setText } from "./dom.js";
import { _ } from "./words.js";

const DELAY_MS = 700;

export class Draft {
  constructor(link) {
    this.link = link;
    this.status = make("p", { class: "caption saving" });
    this.waiting = null;
    this.unanswered = 0;
  }

  get isPending() {
    return this.waiting !== null || this.unanswered > 0;
  }

  put(...call) {
    if (!this.waiting) this.timer = setTimeout(() => this.flush(), DELAY_MS);
    this.waiting = call;
    setText(this.status, _("Saving…"));
  }

  async flush() {
    const call = this.waiting;
    let outcome = _("Saved");

    if (!call) return;
    clearTimeout(this.timer);
    this.waiting = null;
    this.unanswered++;
    try {
      await this.link.call(...call);
    } catch (error) {
      outcome = _("Your answer has not been saved. %s", error.message);
    }
    this.unanswered--;
    if (!this.isPending) setText(this.status, outcome);
  }
}
