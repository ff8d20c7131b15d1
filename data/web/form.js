// The inside of one #Form, as docs/panels.md describes it.

import { button, make, paragraph } from "./dom.js";
import { QUESTIONS, describeOption } from "./questions.js";
import { readFields, write } from "./wire.js";
import { _ } from "./words.js";

const VERDICTS = ["good", "bad", "unsure", "hint"];

export class Form {
  constructor(game, draft, object, parts, draftCall) {
    Object.assign(this, { game, draft, object, draftCall });
    this.answers = [];
    this.isWaiting = false;
    this.bar = [];
    this.problem = make("p", { class: "verdict bad", role: "alert" });
    this.body = parts.map((pairs) => this.makePart({ options: [], ...readFields(pairs) }));

    draft.status.textContent = "";
    [this.main] = this.bar;
    if (this.main) this.main.classList.add("main");
    this.foot = make("footer", {}, this.problem,
      make("div", { class: "row" }, draft.status, this.bar.reverse()));
  }

  makePart(part) {
    const { book, shelf, tabs } = this.game;

    if (QUESTIONS.has(part.kind)) {
      const { element, getAnswer } = QUESTIONS.get(part.kind)(part, () => this.keep());

      this.answers.push([part.id, getAnswer]);
      return element;
    }
    if (part.kind === "label") {
      return make("div",
        { class: `words ${VERDICTS.includes(part.style) ? "verdict" : ""} ${part.style || ""}` },
        part.label && make("h3", {}, part.label), paragraph(part.text));
    }
    if (part.kind === "entry" && book.articles.has(part.id)) {
      return make("div", { class: "words result" }, book.makeArticle(book.articles.get(part.id)));
    }
    if (part.kind === "page" && shelf.articles.has(part.id)) {
      return button(_("Read “%s”", shelf.articles.get(part.id).title),
        () => tabs.reveal(shelf.rows.find(part.id)), { class: "link" });
    }
    return part.kind === "actions" && this.makeActions(part);
  }

  makeActions({ options, style }) {
    const buttons = options.map(([label, verb, args, detail]) => button(
      describeOption(label, detail), () => this.submit(verb, args),
      { "data-action": write([label, args]) }));

    if (style !== "bar") return make("div", { class: `actions ${style}` }, buttons);
    this.bar.push(...buttons);
    return null;
  }

  withAnswers(args) {
    return [...args, this.answers.map(([id, getAnswer]) => [id, getAnswer()])];
  }

  keep() {
    const [verb, args] = this.draftCall || [];

    if (verb) this.draft.put(this.object, verb, this.withAnswers(args));
  }

  // A second press on a slow network must not be a second claim.
  async submit(verb, args) {
    if (this.isWaiting) return;
    this.isWaiting = true;
    this.problem.textContent = "";
    this.draft.flush();
    try {
      await this.game.link.call(this.object, verb, this.withAnswers(args));
    } catch (error) {
      this.problem.textContent = error.message;
    }
    this.isWaiting = false;
  }
}
