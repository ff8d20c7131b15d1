import { Rows, button, make, paragraph } from "./dom.js";
import { _ } from "./words.js";

const MAX_ROWS = 200;
const KINDS = ["thing", "carried", "person", "scenery"];

export class Nearby {
  constructor(game) {
    this.game = game;
    this.element = make("ul", { class: "rows", "data-empty": _("Nothing is here yet") });
    this.rows = new Rows(this.element, (item) => this.makeRow(item));
  }

  describe(object) {
    const { id, name, description } = object;
    const kind = object.Class === "Player" ? "person"
      : !object.can_activate ? "scenery"
        : object.location.id === this.game.link.self.id ? "carried" : "thing";

    return { id, name, description, kind };
  }

  refresh() {
    const { scene } = this.game;
    const { self, room } = scene;
    const isAnothers = ({ location }) => location.id !== self.id
      && (scene.objects.get(location.id) || {}).Class === "Player";

    this.rows.show(!room ? [] : scene.shown
      .filter((object) => object.name && object.Class !== "SceneRoot"
        && object !== self && object !== room && !isAnothers(object))
      .map((object) => this.describe(object))
      .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)
        || a.name.localeCompare(b.name) || a.id - b.id)
      .slice(0, MAX_ROWS));
  }

  makeRow({ id, name, description, kind }) {
    const [label, verb] = kind === "person" ? [_("About"), "examine"] : [_("Use"), "activate"];
    const use = () => this.game.use(id, verb);

    return make("li", { class: kind },
      make("div", {},
        paragraph(name, "name"),
        kind === "carried" && paragraph(_("You are carrying this."), "caption"),
        paragraph(description, "caption")),
      kind !== "scenery" && button(label, use, { "aria-label": `${label} ${name}` }));
  }
}
