// A form's four kinds of question. Each function returns { element, getAnswer }.

import { button, make, newId, paragraph, setText } from "./dom.js";
import { _ } from "./words.js";

const MAX_CHARACTERS = 4000;

export function describeOption(label, detail) {
  return make("span", {}, make("span", { class: "label" }, label),
    detail && make("span", { class: "caption" }, detail));
}

function group(part, ...content) {
  return make("fieldset", { class: "question", name: part.id },
    make("legend", {}, part.label), paragraph(part.text, "caption"), content);
}

function listChosen({ value = [], options }) {
  return [value].flat().filter((chosen) => options.some((option) => option[1] === chosen));
}

function choices(part, type, onEdit) {
  const name = newId();
  const inputs = part.options.map(([, value]) => make("input",
    { type, name, value, checked: listChosen(part).includes(value) }));
  const getAnswer = () => inputs.filter((input) => input.checked).map((input) => input.value);
  const holdToLimit = () => {
    const isFull = type === "checkbox" && getAnswer().length >= part.most && part.most > 0;

    for (const input of inputs) input.disabled = isFull && !input.checked;
  };
  const change = () => {
    holdToLimit();
    onEdit();
  };

  holdToLimit();
  return {
    getAnswer,
    element: group(part, make("div", { class: "options", change },
      part.options.map(([label, , detail], i) => make("label", { class: "choice" },
        inputs[i], describeOption(label, detail))))),
  };
}

function one(part, onEdit) {
  const { element, getAnswer } = choices(part, "radio", onEdit);

  return { element, getAnswer: () => getAnswer()[0] || "" };
}

function many(part, onEdit) {
  return choices(part, "checkbox", onEdit);
}

function order(part, onEdit) {
  const labels = new Map(part.options.map(([label, value]) => [value, label]));
  const path = make("p", { class: "caption", "aria-live": "polite" });
  const chosen = listChosen(part);
  const buttons = part.options.map(([label, value, detail]) => button(
    [make("span", { class: "place" }), describeOption(label, detail)], () => {
      if (chosen.includes(value)) chosen.splice(chosen.indexOf(value), 1);
      else chosen.push(value);
      show();
      onEdit();
    }, { class: "choice", value }));

  function show() {
    for (const each of buttons) {
      each.setAttribute("aria-pressed", chosen.includes(each.value));
      setText(each.firstChild, String(chosen.indexOf(each.value) + 1 || ""));
    }
    setText(path, chosen.map((value) => labels.get(value)).join(" → ")
      || _("Pick them one after another. Pick one again to take it back."));
  }

  show();
  return {
    element: group(part, make("div", { class: "options" }, buttons), path),
    getAnswer: () => [...chosen],
  };
}

function text(part, onEdit) {
  const area = make("textarea", {
    rows: 6, dir: "auto", "aria-label": part.label, input: onEdit,
    maxlength: part.most > 0 ? Math.min(part.most, MAX_CHARACTERS) : MAX_CHARACTERS,
  });

  area.value = part.value || "";
  return { element: group(part, area), getAnswer: () => area.value };
}

export const QUESTIONS = new Map(Object.entries({ one, many, order, text }));
