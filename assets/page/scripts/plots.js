// Small plots over the result's frames. A press on one goes to that frame.

import { $, $$, drag, el, percent, setStyle, svg } from "./dom.js";
import { seek } from "./stage.js";
import { extent, state, watchClip } from "./store.js";

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, useGrouping: false });
const written = (value) =>
  Number.isInteger(value) ? `${value}` : Number.isFinite(value) ? figures.format(value) : "–";

/** @type {WeakMap<Element, Server["Plot"]>} */
const shown = new WeakMap();

/** A count holds until the next frame, so it is drawn in steps. A gap is where the target was not seen. */
function pathOf(values, start, heightOf, inSteps) {
  const step = (value, at) => {
    if (value === null) return "";
    const [x, y] = [start + at + 0.5, heightOf(value)];
    return (values[at - 1] ?? null) === null ? `M${x},${y}h0` : inSteps ? `H${x}V${y}` : `L${x},${y}`;
  };
  return values.map(step).join("");
}

/** @param {Server["Plot"]} data */
export function plot(data, inSteps = false) {
  const [start, stop] = extent();
  const all = Object.values(data.curves).flat();
  const low = all.reduce((least, value) => Math.min(least, value), 0);
  const high = all.reduce((most, value) => Math.max(most, value), 0) || (low ? 0 : 1);
  const heightOf = (value) => (100 * (high - value)) / (high - low);
  const paths = Object.values(data.curves).map((values) =>
    svg("path", { d: pathOf(values, data.start, heightOf, inSteps) }),
  );
  const zero = svg("line", { x1: start, x2: stop, y1: heightOf(0), y2: heightOf(0) });
  const chart = el(
    "div",
    { className: "chart" },
    svg("svg", { viewBox: `${start} 0 ${stop - start} 100`, preserveAspectRatio: "none" }, zero, ...paths),
    el("i"),
  );
  const go = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    seek(start + ((clientX - left) / width) * (stop - start) - 0.5);
  };
  chart.onpointerdown = (press) => {
    go(press);
    drag(chart, press, go);
  };
  const scale = el("div", { className: "scale" }, ...[high, low].map((end) => el("span", {}, written(end))));
  const figure = el("figure", { className: "plot" }, el("figcaption"), scale, chart);
  shown.set(figure, data);
  showFrame(figure);
  return figure;
}

function showFrame(figure) {
  const { title, start, curves } = shown.get(figure);
  const [first, stop] = extent();
  const now = Object.entries(curves).map(([name, values]) =>
    el("b", {}, `${name} ${written(values[state.frame - start])}`),
  );
  $("figcaption", figure).replaceChildren(el("span", {}, title), ...now);
  setStyle($("i", figure), { left: percent((state.frame + 0.5 - first) / (stop - first)) });
}

watchClip(["frame", "view"], ({ view }) => view === "measure" && $$(".plot").forEach(showFrame));
