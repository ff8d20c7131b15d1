// An entry's plot, drawn and described in words.

import { draw, make } from "./dom.js";
import { readFields } from "./wire.js";
import { _, writeNumber } from "./words.js";

const WIDTH = 360;
const HEIGHT = 190;
const MARGIN = { left: 46, right: 14, top: 26, bottom: 40 };
const TICKS = 4;
const MAX_SERIES = 4;
// Beyond this a tick's step would be lost in rounding.
const LARGEST = 1e12;

// It ends on ticks that are 1, 2 or 5 times a power of ten apart.
function makeAxis([quantity, unit, ...included], values, from, to) {
  const all = [...included, ...values];
  const least = all.reduce((a, b) => Math.min(a, b), Infinity);
  const most = all.reduce((a, b) => Math.max(a, b), -Infinity);

  if (!(least <= most && -least < LARGEST && most < LARGEST)) return null;

  const isFlat = most - least <= Math.max(Math.abs(most), 1) / LARGEST;
  const span = isFlat ? Math.max(Math.abs(least), 1) : most - least;
  const power = 10 ** Math.floor(Math.log10(span / TICKS));
  const step = power * [1, 2, 5, 10].find((factor) => 1.5 * factor * power >= span / TICKS);
  const first = Math.floor(least / step);
  const count = Math.ceil((least + span) / step) - first;

  return {
    name: unit ? `${quantity} (${unit})` : quantity,
    ticks: Array.from({ length: count + 1 }, (none, i) => (first + i) * step),
    place: (value) => from + (to - from) * (value / step - first) / count,
  };
}

function label(text, x, y, anchor) {
  return draw("text", { x, y, "text-anchor": anchor },
    typeof text === "number" ? writeNumber(text) : text);
}

function describe(x, y, series) {
  return _("Plot of %s against %s.", y.name, x.name) + series.map(([name, points]) => {
    const [first, last] = [points[0], points[points.length - 1]];

    return _(" %s: from %g at %g to %g at %g.", name, first[1], first[0], last[1], last[0]);
  }).join("");
}

function drawKey([name], index) {
  return make("span", {},
    draw("svg", { width: 24, height: 8 },
      draw("path", { class: `pen pen-${index}`, d: "M0 4H24" })),
    name);
}

export function makePlot(pairs) {
  const plot = readFields(pairs);
  const series = (plot.series || []).slice(0, MAX_SERIES).filter(([, points]) => points.length);
  const column = (i) => series.flatMap(([, points]) => points.map((point) => point[i]));
  const [right, bottom] = [WIDTH - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = plot.x && makeAxis(plot.x, column(0), MARGIN.left, right);
  const y = plot.y && makeAxis(plot.y, column(1), bottom, MARGIN.top);

  return x && y && make("figure", { class: "plot" },
    draw("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img",
      "aria-label": describe(x, y, series) },
    y.ticks.map((tick) => [
      draw("path", { class: "grid", d: `M${MARGIN.left} ${y.place(tick)}H${right}` }),
      label(tick, MARGIN.left - 6, y.place(tick) + 4, "end")]),
    x.ticks.map((tick) => label(tick, x.place(tick), bottom + 16, "middle")),
    label(y.name, 0, 12, "start"),
    label(x.name, (MARGIN.left + right) / 2, HEIGHT - 5, "middle"),
    series.map(([, points], index) => draw("polyline", {
      class: `pen pen-${index}`,
      points: points.map((point) => `${x.place(point[0])},${y.place(point[1])}`).join(" "),
    }))),
    make("figcaption", { class: "caption", "aria-hidden": "true" }, series.map(drawKey)));
}
