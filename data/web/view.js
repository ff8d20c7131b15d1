// The room's picture, with a dot on each thing that can be used. The Nearby list has the same
// things for the keyboard and for screen readers.

import { Rows, draw, make, setText } from "./dom.js";
import { readFields } from "./wire.js";

// Of the picture's height.
const DOT = 0.014;
const TARGET = 0.045;
const LABEL = 0.045;

// By Rodrigues' formula.
function turn(point, [x, y, z, angle]) {
  const axis = [x, y, z].map((part) => part / (Math.hypot(x, y, z) || 1));
  const along = axis.reduce((sum, part, i) => sum + part * point[i], 0);

  return point.map((part, i) => {
    const [j, k] = [(i + 1) % 3, (i + 2) % 3];

    return part * Math.cos(angle) + (axis[j] * point[k] - axis[k] * point[j]) * Math.sin(angle)
      + axis[i] * along * (1 - Math.cos(angle));
  });
}

// Returns where an object of the room is in a picture of that size, or null.
function project({ focus = [0, 0, 0], ...object }, viewpoint, width, height) {
  const { position, orientation = [0, 0, 1, 0], fieldOfView = Math.PI / 4 } = viewpoint;
  const offset = turn(focus.map((part, i) => part * object.scale[i]), object.orientation);
  const [right, up, back] = turn(offset.map((part, i) => part + object.position[i] - position[i]),
    [...orientation.slice(0, 3), -orientation[3]]);
  const scale = Math.min(width, height) / 2 / Math.tan(fieldOfView / 2) / -back;
  const [x, y] = [width / 2 + right * scale, height / 2 - up * scale];

  return back < 0 && x > 0 && x < width && y > 0 && y < height ? { x, y } : null;
}

export class View {
  constructor(game) {
    this.game = game;
    this.chosen = null;
    this.picture = make("img", { load: () => this.refresh() });
    this.overlay = draw("svg", { "aria-hidden": "true" });
    this.dots = new Rows(this.overlay, (dot) => this.drawDot(dot));
    this.frame = make("div", { hidden: true }, this.picture, this.overlay);
    this.description = make("figcaption", { dir: "auto" });
    this.element = make("figure", { class: "view card" }, this.frame, this.description);
  }

  // Marks and names the thing that the player has gone to.
  choose({ id }) {
    this.chosen = id;
    this.refresh();
  }

  refresh() {
    const { picture } = this;
    const { room } = this.game.scene;

    if (!room) return;
    if (room.picture && picture.getAttribute("src") !== `/${room.picture}`) {
      picture.src = `/${room.picture}`;
    }
    picture.alt = room.name;
    setText(this.description, room.description);
    this.frame.hidden = !(room.picture && picture.complete && picture.naturalWidth > 0);
    this.element.hidden = this.frame.hidden && !room.description;
    if (!this.frame.hidden) this.showDots(room, picture.naturalWidth, picture.naturalHeight);
  }

  showDots(room, width, height) {
    const viewpoint = readFields(room.picture_viewpoint);
    const dots = this.game.scene.shown
      .filter((object) => room.picture_viewpoint && object.can_activate
        && object.location.id === room.id)
      .map((object) => ({ id: object.id, name: object.name, isChosen: object.id === this.chosen,
        width, height, ...project(object, viewpoint, width, height) }))
      .filter((dot) => "x" in dot)
      .sort((a, b) => a.isChosen - b.isChosen);
    const chosen = dots.find((dot) => dot.isChosen);
    // Where the picture must be cut to fit, the third with the chosen thing is kept.
    const third = chosen ? ["Min", "Mid", "Max"][Math.floor(3 * chosen.x / width)] : "Mid";

    this.frame.dataset.third = third;
    this.overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.overlay.setAttribute("preserveAspectRatio", `x${third}YMid slice`);
    this.dots.show(dots);
  }

  drawDot({ id, name, isChosen, x, y, width, height }) {
    const anchor = ["start", "middle", "end"][x < width / 6 ? 0 : x < 5 * width / 6 ? 1 : 2];

    return draw("g", {
      class: isChosen ? "dot chosen" : "dot", transform: `translate(${x} ${y})`,
      click: () => this.game.use(id, "activate"),
    },
    draw("circle", { class: "target", r: TARGET * height }),
    draw("circle", { r: DOT * height }),
    draw("text", { y: -1.4 * TARGET * height, "font-size": LABEL * height, "text-anchor": anchor },
      name));
  }
}
