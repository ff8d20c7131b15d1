// The list of goals, and the bar that leads to the present one.

import { Rows, button, make, paragraph, setText } from "./dom.js";
import { readFields } from "./wire.js";
import { _ } from "./words.js";

export class Goals {
  constructor(game) {
    const { link } = game;

    this.game = game;
    this.goals = new Map();
    this.destination = null;
    this.isSettingOut = this.isStale = false;

    this.element = make("ul", { class: "rows", "data-empty": _("This world sets no goals") });
    this.rows = new Rows(this.element, (goal) => this.makeRow(goal));
    this.progress = make("p", { class: "caption" });
    this.text = make("p", { class: "name", "aria-live": "polite" });
    this.onward = button("", () => this.proceed(), { class: "main" });
    this.bar = make("section", { class: "goal-bar card", "aria-label": _("Goals"), hidden: true },
      make("div", {}, this.progress, this.text), this.onward);

    link.on("Self", () => {
      this.goals.clear();
      this.destination = null;
      this.isStale = true;
    });
    link.on("Goal", (...values) => this.put(...values));
    link.on("Forget", (kind, id) => {
      if (kind === "Goal" && this.goals.delete(id)) this.isStale = true;
    });
    link.on("Approach", (object, isToBeUsed) => this.setOut(object, isToBeUsed));
    link.on("read", () => this.isStale && this.refresh());
  }

  get present() {
    const open = [...this.goals.values()].filter((goal) => !goal.isDone);

    return open.find((goal) => goal.present) || open[0];
  }

  put(id, text, state, points, outOf, pairs) {
    const isDone = state === "done";

    if (isDone && this.goals.has(id) && !this.goals.get(id).isDone) {
      this.game.notices.say(_("Goal done: %s (%g of %g)", text, points, outOf));
    }
    this.goals.set(id, { ...readFields(pairs), id, text, isDone, points, outOf });
    // Setting out may itself reach a goal, and that is no reason to forget where to.
    if (!this.isSettingOut) this.destination = null;
    this.isStale = true;
  }

  async setOut(object, isToBeUsed) {
    this.destination = isToBeUsed ? object : null;
    this.isSettingOut = this.isStale = true;
    await this.game.approach(object);
    this.isSettingOut = false;
  }

  forgetDestination() {
    this.destination = null;
    this.refreshBar();
  }

  proceed() {
    const { destination, present } = this;

    if (this.findDestination()) {
      this.forgetDestination();
      this.game.act(destination, "activate");
    } else if (present && present.guide) {
      this.game.act(...present.guide);
    }
  }

  findDestination() {
    return this.destination && this.game.scene.objects.get(this.destination.id);
  }

  refresh() {
    this.isStale = false;
    this.rows.show([...this.goals.values()]);
    this.refreshBar();
  }

  refreshBar() {
    const goals = [...this.goals.values()];
    const sum = (name) => goals.reduce((total, goal) => total + goal[name], 0);
    const { present } = this;
    const destination = this.findDestination();

    this.bar.hidden = goals.length === 0;
    setText(this.progress, sum("outOf") > 0
      ? _("Goals: %u of %u done · Points: %g of %g",
        sum("isDone"), goals.length, sum("points"), sum("outOf"))
      : _("Goals: %u of %u done", sum("isDone"), goals.length));
    setText(this.text, present ? present.text : _("You have reached every goal. Well done!"));
    setText(this.onward, destination ? _("Use “%s”", destination.name) : _("Show Me"));
    this.onward.hidden = !destination && !(present && present.guide);
  }

  makeRow({ text, isDone, points, outOf, guide }) {
    const score = outOf > 0 && _("%g of %g", points, outOf);

    return make("li", { class: isDone ? "goal done" : "goal" },
      make("div", {},
        paragraph(text, "name"),
        paragraph([isDone && _("Done"), score].filter((part) => part).join(" · "), "caption")),
      guide && button(_("Show Me"), () => this.game.act(...guide),
        { "aria-label": `${_("Show Me")}: ${text}` }));
  }
}
