// The page of a player who has joined: the place, and the panels around it.

import { LabBook, Shelf } from "./books.js";
import { Chat } from "./chat.js";
import { button, make, setText } from "./dom.js";
import { Goals } from "./goals.js";
import { Nearby } from "./nearby.js";
import { Notices } from "./notices.js";
import { Scene } from "./scene.js";
import { Tabs } from "./tabs.js";
import { View } from "./view.js";
import { Windows } from "./windows.js";
import { Ref, readFields } from "./wire.js";
import { _ } from "./words.js";

export class Game {
  constructor(link) {
    this.link = link;
    this.notices = new Notices(link);
    this.scene = new Scene(link, () => this.refresh());
    this.view = new View(this);
    this.nearby = new Nearby(this);
    this.goals = new Goals(this);
    this.book = new LabBook(this);
    this.shelf = new Shelf(this);
    this.windows = new Windows(this);
    this.chat = new Chat(this);
    this.tabs = new Tabs([[_("Nearby"), this.nearby.element], [_("Goals"), this.goals.element],
      [_("Lab Book"), this.book.element], [_("Shelf"), this.shelf.element]]);
    this.drafts = [this.windows.draft, this.book.draft];

    this.place = make("h1", { tabindex: -1, dir: "auto", "aria-live": "polite" });
    this.name = make("p", { class: "caption", dir: "auto" });
    this.home = button("", () => this.act(link.self, "home"),
      { title: _("Go back to where you started"), hidden: true });
    this.hand = button("", () => this.act(link.self, "hand", [Number(!this.isHandUp)]),
      { hidden: true });

    link.on("Offer", (verb, text) => verb === "home" && setText(this.home, text));
    link.on("Rules", (pairs) => {
      const { hand, paused } = readFields(pairs);

      this.showHand(hand);
      this.showPause(paused > 0);
    });
  }

  show() {
    const flush = () => this.drafts.forEach((draft) => draft.flush());

    this.element = make("div", { class: "game" },
      make("header", { class: "top" },
        make("div", {}, this.place, this.name),
        make("div", { class: "row" },
          this.home, this.hand, button(_("Leave"), () => this.leave()))),
      this.notices.element,
      make("main", {},
        this.goals.bar, make("div", { class: "stage" }, this.windows.element, this.view.element)),
      make("aside", {}, this.tabs.element, this.chat.element));
    document.body.replaceChildren(this.element);
    this.place.focus();
    // There is no walking here, so nobody is left looking at a goal that asks for a few steps.
    this.approach(this.link.self);

    document.onvisibilitychange = flush;
    window.onpagehide = () => {
      flush();
      this.link.end("");
    };
    window.onbeforeunload = (event) => {
      if (!this.link.hasEnded && !this.link.isReady && this.hasUnsavedWork) event.preventDefault();
    };
  }

  get hasUnsavedWork() {
    return this.link.calls.size > 0 || this.drafts.some((draft) => draft.isPending);
  }

  leave() {
    if (!this.link.isReady && this.hasUnsavedWork
        && !confirm(_("Your latest work has not reached the server. Leave without it?"))) return;
    this.drafts.forEach((draft) => draft.flush());
    this.link.end("");
  }

  // Returns whether it was done. If not, the player has been told why.
  async act(object, verb, args) {
    this.windows.draft.flush();
    this.notices.warn("");
    try {
      await this.link.call(object, verb, args);
      return true;
    } catch (error) {
      this.notices.warn(error.message);
      return false;
    }
  }

  // A refusal is left to what the player came for, which is refused too and says why.
  approach(object) {
    this.view.choose(object);
    return this.link.call(this.link.self, "approach", [object]).catch(() => null);
  }

  // The server checks reach, so the player goes there first.
  use(id, verb) {
    if (this.scene.objects.get(id).location.id !== this.link.self.id) this.approach(new Ref(id));
    this.act(new Ref(id), verb);
  }

  showHand(state) {
    this.isHandUp = state > 0;
    this.hand.hidden = state < 0;
    this.hand.classList.toggle("raised", this.isHandUp);
    setText(this.hand, this.isHandUp ? _("Lower Hand") : _("Raise Hand"));
  }

  // The work is out of sight meanwhile, and then just as it was.
  showPause(isPaused) {
    if (isPaused === this.element.classList.contains("paused")) return;
    if (isPaused) this.pausedAt = document.activeElement;
    this.element.classList.toggle("paused", isPaused);
    if (!isPaused) this.pausedAt.focus();
  }

  // A window that opens by itself does not take the keyboard from someone who is writing.
  bringForward(heading) {
    if (document.activeElement.matches("aside input, aside textarea")) {
      this.notices.say(_("Window: %s", heading.textContent));
    } else {
      heading.focus({ preventScroll: true });
      this.windows.element.scrollTop = 0;
      this.view.element.scrollIntoView();
      heading.scrollIntoView({ block: "nearest" });
    }
  }

  restoreFocus() {
    const { bar, onward } = this.goals;
    const fallback = bar.hidden || onward.hidden ? this.place : onward;

    (this.windows.element.querySelector("h2") || fallback).focus();
  }

  refresh() {
    const { self, room } = this.scene;
    const wasInList = this.nearby.element.contains(document.activeElement);

    this.nearby.refresh();
    this.view.refresh();
    this.goals.refreshBar();
    if (wasInList && document.activeElement === document.body) this.restoreFocus();
    if (!room) return;

    setText(this.name, self.name);
    setText(this.place, room.name);
    document.title = `${room.name} – Cytosol`;
    this.home.hidden = [room.name, ""].includes(this.home.textContent);
  }
}
