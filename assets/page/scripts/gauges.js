// Lines, zones and the ruler on the picture: drawing, moving and reshaping them.

import { $, closest, drag, el, icon, keepChildren, setStyle, svg } from "./dom.js";
import { edit } from "./edits.js";
import { attempt } from "./notices.js";
import { ARROWS, inPicture, isClick, placePoint, pointOf, wholePicture } from "./pictures.js";
import { state, update, watchClip } from "./store.js";
import { capitalised } from "./words.js";
import { inView } from "./zoom.js";

/** @typedef {{kind: string, name: string, points: number[][], metres?: number}} Gauge */

const layer = $("#gauges");
const [shapes, tags, handles] = [el("div"), el("div"), el("div")];
layer.append(shapes, tags, handles);

export const gaugesNow = () => state.gauges ?? state.summary.gauges;

/** The lines, the zones and the ruler, in one form and in that order. @returns {Gauge[]} */
export function listed({ lines, zones, ruler } = gaugesNow()) {
  return [
    ...lines.map(({ name, start, end }) => ({ kind: "line", name, points: [start, end] })),
    ...zones.map(({ name, corners }) => ({ kind: "zone", name, points: corners })),
    ...(ruler
      ? [{ kind: "ruler", name: "Ruler", points: [ruler.start, ruler.end], metres: ruler.metres }]
      : []),
  ];
}

/** What this gauge counted, unless gauges have come or gone since. */
export function readingAt(place) {
  const { measured } = state;
  return (measured?.of.length === listed().length && measured.readings[place]) || null;
}

/** Of two rulers, the later stays. */
function gaugesOf(list) {
  const of = (kind) => list.filter((one) => one.kind === kind);
  const rulers = of("ruler").map(({ points: [start, end], metres }) => ({ start, end, metres }));
  return {
    ...gaugesNow(),
    lines: of("line").map(({ name, points: [start, end] }) => ({ name, start, end })),
    zones: of("zone").map(({ name, points }) => ({ name, corners: points })),
    ruler: rulers.at(-1) ?? null,
  };
}

/** They show and are measured at once, while the result takes them as a step to undo. */
export const saveGauges = attempt(async (gauges) => {
  update({ gauges, sketch: null });
  try {
    await edit(() => ({ kind: "gauge", gauges }));
  } finally {
    if (state.gauges === gauges) update({ gauges: null });
  }
});

export const changeGauge = (place, changes) =>
  saveGauges(gaugesOf(listed().with(place, { ...listed()[place], ...changes })));

export function removeGauge(place) {
  update({ gauge: null });
  saveGauges(gaugesOf(listed().toSpliced(place, 1)));
}

/** A gauge of the chosen kind, as a drag between these points makes it. */
function dragged(from, to) {
  const { tool: kind } = state;
  const [[left, top], [right, bottom]] = [inPicture(from), inPicture(to)];
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  const names = listed().map(({ name }) => name);
  let number = 1;
  while (names.includes(`${capitalised(kind)} ${number}`)) number++;
  const points = kind === "zone" ? corners : [corners[0], corners[2]];
  return { kind, name: `${capitalised(kind)} ${number}`, points, metres: gaugesNow().ruler?.metres ?? 1 };
}

function add(gauge) {
  saveGauges(gaugesOf([...listed(), gauge]));
  update({ gauge: listed().findLastIndex(({ kind }) => kind === gauge.kind) });
  if (gauge.kind === "ruler") $("#gauge-cards [data-kind=ruler] label input").select();
}

/** For the keyboard, which cannot drag. */
export function addInMiddle() {
  const [left, top, width, height] = inView();
  const at = (across, down) => [left + across * width, top + down * height];
  const aside = state.tool === "zone" ? 0.15 : 0;
  add(dragged(at(0.5 - aside, 0.3), at(0.5 + aside, 0.7)));
}

/** The points with one of them moved; with no corner, all. */
const moved = (points, corner, dx, dy) =>
  points.map(([x, y], at) => ((corner ?? at) === at ? inPicture([x + dx, y + dy]) : [x, y]));

/** @type {(one: number[], other: number[]) => number[]} */
const middleOf = ([x1, y1], [x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];

/** The selected gauge's corners, and on each side of a zone a handle that makes another. */
function grips({ kind, points }) {
  const sides =
    kind === "zone" ? points.map((one, at) => middleOf(one, points[(at + 1) % points.length])) : [];
  return [
    ...points.map((point, corner) => ({ point, corner, points, isNew: false })),
    ...sides.map((point, at) => ({
      point,
      corner: at + 1,
      points: points.toSpliced(at + 1, 0, point),
      isNew: true,
    })),
  ];
}

layer.onpointerdown = (press) => {
  if (press.button) return;
  const [x, y] = pointOf(press);
  const handle = [...handles.children].indexOf(closest(press, ".corner"));
  const pressed = closest(press, "[data-place]")?.dataset.place;
  const place = handle >= 0 ? state.gauge : pressed ? Number(pressed) : null;
  const gauge = listed()[place];
  const { points, corner } = handle >= 0 ? grips(gauge)[handle] : { ...gauge, corner: null };
  const shaped = (event) => {
    const [toX, toY] = pointOf(event);
    return gauge
      ? { ...gauge, points: moved(points, corner, toX - x, toY - y) }
      : dragged([x, y], [toX, toY]);
  };
  const move = (event) => {
    const list = isClick(press, event) ? listed() : listed().toSpliced(place ?? Infinity, 1, shaped(event));
    update({ sketch: list });
  };
  const release = (event) => {
    update({ sketch: null });
    if (isClick(press, event)) return;
    if (gauge) changeGauge(place, shaped(event));
    else add(shaped(event));
  };
  update({ gauge: place });
  drag(layer, press, move, release, () => update({ sketch: null }));
};

function onKey(event, handle) {
  const gauge = listed()[state.gauge];
  const { points, corner, isNew } = grips(gauge)[handle];
  const [dx, dy] = ARROWS[event.key]?.map((way) => way * (event.shiftKey ? 10 : 1)) ?? [];
  if (dx !== undefined) changeGauge(state.gauge, { points: moved(points, corner, dx, dy) });
  else if (!["Delete", "Backspace"].includes(event.key) || isNew) return;
  else if (points.length > 3) changeGauge(state.gauge, { points: points.toSpliced(corner, 1) });
  else removeGauge(state.gauge);
  event.preventDefault();
}

function shape({ kind, points }, place) {
  const d = `M${points.join(" ")}${kind === "zone" ? "Z" : ""}`;
  const strokes = ["reach", "halo", "ink"].map((part) => svg("path", { d, class: part }));
  return svg(
    "g",
    { class: `${kind} ${place === state.gauge ? "selected" : ""}`, "data-place": place },
    ...strokes,
  );
}

/**
 * Its name and count, and for a line the way that counts as in: to the left, from its start to its end.
 * @param {Gauge} gauge
 */
function marks({ kind, name, points, metres }, place) {
  const [highest] = points.toSorted((one, other) => one[1] - other[1] || one[0] - other[0]);
  const reading = readingAt(place);
  const words = kind === "ruler" ? `${metres} m` : reading && `${reading.ins} in · ${reading.outs} out`;
  const tag = el("span", { className: "tag", "data-place": place }, el("bdi", {}, name), words);
  const label = placePoint(el("div", { className: "pin" }, tag), highest);
  label.classList.toggle("at-top", highest[1] < 0.1 * state.clip.height);
  if (kind !== "line") return label;
  const [[x1, y1], [x2, y2]] = points;
  const arrow = el("div", { className: "pin inward" }, icon("arrow"), el("b", {}, "in"));
  setStyle(arrow, { "--turn": `${Math.atan2(x1 - x2, y2 - y1)}rad` });
  return [label, placePoint(arrow, middleOf(points[0], points[1]))];
}

watchClip(
  ["view", "summary", "gauges", "gauge", "sketch", "job", "measured"],
  ({ view, gauge, sketch, job }) => {
    layer.hidden = view !== "measure" || Boolean(job);
    if (layer.hidden) return;
    const list = sketch ?? listed();
    shapes.replaceChildren(wholePicture(...list.map(shape)));
    tags.replaceChildren(...list.flatMap(marks));
    const make = (at) =>
      el("i", {
        tabIndex: 0,
        role: "group",
        ariaLabel: "A corner. Arrows move it, Delete removes it.",
        onkeydown: (key) => onKey(key, at),
      });
    keepChildren(handles, list[gauge] ? grips(list[gauge]) : [], make, (element, { point, isNew }) => {
      placePoint(element, point).className = isNew ? "corner new" : "corner";
    });
  },
);
