// The lab book and the reference shelf.

import { Rows, button, make, onCtrlEnter, paragraph } from "./dom.js";
import { Draft } from "./drafts.js";
import { makePlot } from "./plot.js";
import { readFields } from "./wire.js";
import { _ } from "./words.js";

const MAX_NOTE_CHARACTERS = 4000;

// The articles that one directive adds or replaces.
class Articles {
  constructor(link, directive, emptyText) {
    this.link = link;
    this.articles = new Map();
    this.isStale = false;
    this.list = make("div", { class: "articles", "data-empty": emptyText });
    this.rows = new Rows(this.list, (article) => this.makeArticle(article));

    link.on("Self", () => {
      this.articles.clear();
      this.isStale = true;
    });
    link.on(directive, (id, pairs) => {
      this.articles.set(id, { ...readFields(pairs), id });
      this.isStale = true;
    });
    link.on("read", () => {
      if (this.isStale) this.rows.show(this.listArticles());
      this.isStale = false;
    });
  }

  listArticles() {
    return [...this.articles.values()];
  }

  makeArticle({ title, time, conditions, text, terms, plot, image }) {
    const when = time && new Date(1000 * time).toLocaleString(document.documentElement.lang,
      { dateStyle: "medium", timeStyle: "short" });

    return make("article", { tabindex: -1 },
      make("h3", { dir: "auto" }, title),
      paragraph(when, "caption"),
      paragraph(conditions, "caption"),
      paragraph(text),
      plot && makePlot(plot),
      image && make("img", { src: this.link.files + encodeURIComponent(image), alt: title }),
      terms && make("dl", {},
        terms.map(([term, meaning]) => [make("dt", {}, term), make("dd", {}, meaning)])));
  }
}

export class Shelf extends Articles {
  constructor({ link }) {
    super(link, "Page", _("Pages to look things up in will be kept here"));
    this.element = this.list;
    link.on("Forget", (kind, id) => {
      if (kind === "Page" && this.articles.delete(id)) this.isStale = true;
    });
  }
}

export class LabBook extends Articles {
  constructor(game) {
    const { link } = game;

    super(link, "Entry", _("Your notes and results will be kept here"));
    this.game = game;
    this.draft = new Draft(link);
    this.note = make("textarea", {
      name: "note", rows: 2, maxlength: MAX_NOTE_CHARACTERS, dir: "auto",
      "aria-label": _("Write a note"), placeholder: _("Write a note"),
      input: () => this.keepNote(), keydown: onCtrlEnter(() => this.addNote()),
    });
    this.element = make("div", { class: "lab-book" },
      make("div", { class: "note" }, this.note,
        make("div", { class: "row" }, this.draft.status,
          button(_("Print"), () => print()), button(_("Add Note"), () => this.addNote()))),
      this.list);

    link.on("Offer", (verb, text) => {
      if (verb === "draft" && !this.draft.isPending) this.note.value = text;
    });
  }

  // The latest comes first, under the place for writing.
  listArticles() {
    return super.listArticles().reverse();
  }

  keepNote() {
    this.draft.put(this.link.self, "draft", [this.note.value]);
  }

  async addNote() {
    const { note } = this;

    if (note.readOnly) return;
    note.readOnly = true;
    if (await this.game.act(this.link.self, "note", [note.value])) {
      note.value = "";
      this.keepNote();
      this.draft.flush();
    }
    note.readOnly = false;
  }
}
