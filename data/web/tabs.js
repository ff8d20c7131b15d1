import { button, make, newId } from "./dom.js";

export class Tabs {
  // Each page is [label, element].
  constructor(pages) {
    this.panels = pages.map(([, content]) => make("div",
      { id: newId(), role: "tabpanel", tabindex: 0 }, content));
    this.tabs = pages.map(([label], index) => button(label, () => this.select(index),
      { id: newId(), role: "tab", "aria-controls": this.panels[index].id }));
    this.panels.forEach((panel, i) => panel.setAttribute("aria-labelledby", this.tabs[i].id));
    this.element = make("section", { class: "tabs card" },
      make("div", { role: "tablist", keydown: (event) => this.step(event) }, this.tabs),
      this.panels);
    this.select(0);
  }

  select(chosen) {
    this.chosen = chosen;
    this.tabs.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      this.panels[index].hidden = index !== chosen;
    });
  }

  // Opens the page that holds an element, and takes the reader there.
  reveal(element) {
    this.select(this.panels.findIndex((panel) => panel.contains(element)));
    element.focus();
  }

  step(event) {
    const count = this.tabs.length;
    const next = { ArrowLeft: this.chosen - 1, ArrowRight: this.chosen + 1, Home: 0, End: -1 };

    if (!(event.key in next) || event.altKey) return;
    event.preventDefault();
    this.select((next[event.key] + count) % count);
    this.tabs[this.chosen].focus();
  }
}
