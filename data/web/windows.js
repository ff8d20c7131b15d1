// Text windows, command windows, files and the form, one above the other.

import { button, make, newId, onCtrlEnter, paragraph } from "./dom.js";
import { Draft } from "./drafts.js";
import { Form } from "./form.js";
import { _ } from "./words.js";

const MAX_WINDOWS = 8;

function listWords(element) {
  return Array.from(element.querySelectorAll(".words"), (words) => words.innerText);
}

export class Windows {
  constructor(game) {
    const { link } = game;

    this.game = game;
    this.windows = new Map();
    this.formId = null;
    this.draft = new Draft(link);
    this.element = make("div", { class: "windows" });

    link.on("Text", (id, title, body) => this.open(id, title, paragraph(body, "words")));
    link.on("Commands", (...values) => this.openCommands(...values));
    link.on("Form", (...values) => this.openForm(...values));
    link.on("File", (...values) => this.openFile(...values));
    link.on("Close", (id) => this.close(id));
    link.on("resumed", () => {
      for (const id of link.isGuest ? this.windows.keys() : []) this.close(id);
    });
  }

  openCommands(id, title, object, commands) {
    this.open(id, title, make("div", { class: "actions list" },
      commands.map(([label, verb, args]) => button(label, () => {
        this.close(id);
        this.game.act(object, verb, args);
      }))));
  }

  openForm(id, title, object, parts, draftCall) {
    this.draft.flush();
    if (this.formId !== id) this.close(this.formId);
    this.formId = id;

    const { body, foot, main } = new Form(this.game, this.draft, object, parts, draftCall);

    this.open(id, title, body, foot)
      .addEventListener("keydown", onCtrlEnter(() => main && main.click()));
  }

  // Anything but a picture, a sound or plain text can only be saved.
  async openFile(title, name, path) {
    const src = `/${path.replace(/^\/+/, "")}`;
    let content = null;

    if (/\.(png|jpe?g|gif|webp)$/i.test(name)) {
      content = make("img", { src, alt: title });
    } else if (/\.(wav|mp3|ogg)$/i.test(name)) {
      content = make("audio", { src, controls: true });
    } else if (/\.txt$/i.test(name)) {
      content = paragraph(await fetch(src).then((answer) => answer.text(), () => ""), "words");
    }
    this.open("file", title,
      [content, make("a", { href: src, download: name }, _("Save “%s”", name))]);
  }

  open(id, title, body, foot) {
    const old = this.windows.get(id);
    const heading = make("h2", { id: newId(), tabindex: -1, dir: "auto" }, title);
    const element = make("section", {
      class: "window card", "aria-labelledby": heading.id,
      keydown: (event) => event.key === "Escape" && this.close(id),
    },
    make("header", {}, heading,
      button("×", () => this.close(id), { class: "flat", "aria-label": _("Close") })),
    make("div", { class: "body" }, body), foot);

    this.windows.set(id, element);
    if (old && old.querySelector("h2").textContent === title) {
      this.renew(old, element);
    } else {
      if (old) old.remove();
      this.element.prepend(element);
      this.game.bringForward(heading);
    }
    if (this.windows.size > MAX_WINDOWS) this.close(this.windows.keys().next().value);
    return element;
  }

  // The keyboard stays on the same action, and only what is new is spoken and brought into view.
  renew(old, element) {
    const known = listWords(old);
    const focus = old.contains(document.activeElement) && document.activeElement;

    old.replaceWith(element);
    if (focus) {
      ([...element.querySelectorAll("[data-action]")]
        .find((action) => action.dataset.action === focus.dataset.action)
        || element.querySelector("h2")).focus({ preventScroll: true });
    }

    const news = [...element.querySelectorAll(".words")]
      .filter((words) => !known.includes(words.innerText));

    for (const words of news) this.game.notices.say(words.innerText);
    if (news.length > 0) news[0].scrollIntoView({ block: "nearest" });
  }

  close(id) {
    const element = this.windows.get(id);
    const hadFocus = element && element.contains(document.activeElement);

    if (!element) return;
    this.draft.flush();
    this.windows.delete(id);
    element.remove();
    if (hadFocus) this.game.restoreFocus();
  }
}
