// All that is shown is made here, where a string can only ever become a text node.

let lastId = 0;

export function newId() {
  return `part-${++lastId}`;
}

function keep(children) {
  return children.flat(Infinity).filter((child) => child);
}

// An attribute that is a function listens for that event. Empty children are left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...keep(children));
  return element;
}

export function make(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function draw(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, click, attributes = {}) {
  return make("button", { type: "button", click, ...attributes }, label);
}

export function paragraph(text, style) {
  return text && make("p", { class: style, dir: "auto" }, text);
}

// Leaves an unchanged text alone, so that a screen reader does not say it again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function onCtrlEnter(action) {
  return (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    action();
  };
}

// Keeps an element's children in step with a list. A row that has not changed is left in place,
// and one that has passes the keyboard on to the row that replaces it.
export class Rows {
  constructor(element, makeRow) {
    this.element = element;
    this.makeRow = makeRow;
    this.rows = new Map();
  }

  // Each item is plain data with an id.
  show(items) {
    const old = this.rows;
    let focus = null;

    this.rows = new Map();
    for (const item of items) {
      const look = JSON.stringify(item);
      const before = old.get(item.id);
      const row = before && before.look === look ? before : { look, element: this.makeRow(item) };

      if (row === before) old.delete(item.id);
      else if (before && before.element.contains(document.activeElement)) focus = row.element;
      this.rows.set(item.id, row);
    }
    for (const row of old.values()) row.element.remove();

    let next = this.element.firstChild;

    for (const { element } of this.rows.values()) {
      if (element === next) next = next.nextSibling;
      else this.element.insertBefore(element, next);
    }
    if (focus && focus.querySelector("button")) focus.querySelector("button").focus();
  }

  find(id) {
    return this.rows.has(id) ? this.rows.get(id).element : null;
  }
}
