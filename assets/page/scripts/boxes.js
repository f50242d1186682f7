// Drawing, moving and resizing boxes on the picture, by mouse, touch or keyboard.

import { $, clamp, closest, drag, el, icon, keepChildren } from "./dom.js";
import { addTarget, detections, idAt, inside, removeTarget, setBox, takeDetection } from "./drafting.js";
import { attempt } from "./notices.js";
import { ARROWS, isClick, placeBox, pointOf, smallestAt } from "./pictures.js";
import { addCover } from "./review.js";
import { clickAt, isOnOutline, refinedKey } from "./selecting.js";
import { checksBlur, colourOf, state, trackOf, update, watchClip } from "./store.js";

const HANDLES = ["nw", "n", "ne", "e", "se", "s", "sw", "w"];

const overlay = $("#overlay");
const [offered, drawn] = [el("div"), el("div")];
const sketch = el("div", { className: "box", hidden: true });
overlay.append(offered, drawn, sketch);

const fixedTrack = () => trackOf(state.opened);

/**
 * The boxes on the frame that is shown, each with the way to change it.
 * @returns {{box: number[], colour: string, title: string, selected: boolean, place?: number, key?: Server["Key"], change: Function}[]}
 */
function editable() {
  const frame = state.shown;
  if (state.view === "fix") {
    const { boxes, start, colour, title } = fixedTrack();
    const box = state.fixes.find((key) => key.frame === frame)?.box ?? boxes[frame - start];
    return box ? [{ box, colour, title, selected: true, change: setFix }] : [];
  }
  if (state.view !== "edit") return [];
  return state.targets.flatMap(({ name, keyframes }, place) => {
    const key = keyframes.find((one) => one.frame === frame);
    const change = (box) => setBox(place, frame, box);
    const look = {
      colour: colourOf(idAt(place)),
      title: name || `${idAt(place)}`,
      selected: place === state.selected,
    };
    return key ? [{ box: key.box, place, key, change, ...look }] : [];
  });
}

function setFix(box) {
  const others = state.fixes.filter(({ frame }) => frame !== state.shown);
  update({ fixes: [...others, { frame: state.shown, box: inside(box) }].sort((a, b) => a.frame - b.frame) });
}

/** The colour of a new box in this view, and what becomes of it. */
function pen() {
  if (state.view === "fix") return { colour: fixedTrack().colour, use: setFix };
  if (checksBlur()) return { colour: "#fff", use: addCover };
  return { colour: colourOf(idAt(state.targets.length)), use: addTarget };
}

/** A box with the edges that a handle names moved; with no handle, all four. */
function pulled([x, y, w, h], handle, dx, dy) {
  if (!handle) return [clamp(x + dx, 0, state.clip.width - w), clamp(y + dy, 0, state.clip.height - h), w, h];
  const [west, east, north, south] = [..."wens"].map((edge) => Number(handle.includes(edge)));
  return [x + west * dx, y + north * dy, w + (east - west) * dx, h + (south - north) * dy];
}

function reshape(press, item, handle) {
  const [x, y] = pointOf(press);
  let hasMoved = false;
  const move = (event) => {
    hasMoved ||= !isClick(press, event); // a finger's tremor must not cost a target its clicks
    if (!hasMoved) return;
    const [toX, toY] = pointOf(event);
    item.change(pulled(item.box, handle, toX - x, toY - y));
  };
  // A handle can lie over the very part that is to be added.
  const release = attempt(() => !hasMoved && handle && refinedKey() && clickAt(x, y));
  drag(overlay, press, move, release, () => hasMoved && item.change(item.box));
}

function draw(press) {
  const [x, y] = pointOf(press);
  const { colour, use } = pen();
  const boxTo = (event) => inside([x, y, pointOf(event)[0] - x, pointOf(event)[1] - y]);
  const move = (event) => {
    sketch.hidden = isClick(press, event);
    placeBox(sketch, boxTo(event), colour);
  };
  const release = attempt(async (event) => {
    sketch.hidden = true;
    if (isClick(press, event)) return state.view === "edit" && pickAt(x, y);
    await use(boxTo(event));
    focusSelected();
  });
  drag(overlay, press, move, release, () => (sketch.hidden = true));
}

/** Unless an outline is being refined, a click takes a target or an offer that is there, or else a new object. */
async function pickAt(x, y) {
  const isThere = (item) => (item.key.clicks?.length ? isOnOutline(item.key, x, y) : !item.selected);
  const target = smallestAt(editable().filter(isThere), x, y);
  const offer = smallestAt(detections() ?? [], x, y);
  if (refinedKey() || !(target || offer)) await clickAt(x, y);
  else if (target) update({ selected: target.place });
  else takeDetection(offer);
}

export const focusSelected = () => $(".selected", drawn)?.focus({ preventScroll: true });

overlay.onpointerdown = (press) => {
  const frame = checksBlur() ? state.frame : state.shown;
  if (press.button || frame === null) return;
  update({ frame, playing: false });
  const item = editable()[[...drawn.children].indexOf(closest(press, ".box"))];
  const grip = closest(press, "[data-handle], .tag");
  if (item && (grip || state.view === "fix")) reshape(press, item, grip?.dataset.handle);
  else draw(press);
  if (item && grip && state.view === "edit") update({ selected: item.place });
};

// A press inside a box is for the picture under it, so it does not give that box the focus.
overlay.onmousedown = (press) => {
  if (state.view !== "edit" || closest(press, "[data-handle], .tag")) return;
  press.preventDefault();
  /** @type {HTMLElement} */ (document.activeElement).blur();
};

function onKey(event, item) {
  const step = event.shiftKey ? 10 : 1;
  const [dx, dy] = ARROWS[event.key] ?? [];
  if (dx !== undefined) item.change(pulled(item.box, event.altKey ? "se" : null, dx * step, dy * step));
  else if (["Delete", "Backspace"].includes(event.key) && state.view === "edit") removeTarget(item.place);
  else if (event.key === "Escape") event.target.blur();
  else return;
  event.preventDefault();
}

function emptyBox(at) {
  const onfocus = () => state.view === "edit" && update({ selected: editable()[at].place });
  return el(
    "div",
    {
      className: "box drawn",
      tabIndex: 0,
      role: "group",
      onfocus,
      onkeydown: (key) => onKey(key, editable()[at]),
    },
    el("span", { className: "tag", title: "Drag to move the box" }, icon("move"), el("bdi")),
    ...HANDLES.map((handle) => el("i", { "data-handle": handle })),
  );
}

watchClip(["view", "shown", "targets", "selected", "fixes", "afresh"], () => {
  const items = editable();
  const areas = items.map(({ box }) => box[2] * box[3]);
  keepChildren(drawn, items, emptyBox, (element, { box, colour, title, selected, key }, at) => {
    placeBox(element, box, colour);
    element.style.zIndex = areas.filter((area) => area > areas[at]).length; // a small box stays in reach
    element.classList.toggle("selected", selected);
    element.classList.toggle("clicked", Boolean(key?.clicks?.length));
    $("bdi", element).textContent = title;
    element.ariaLabel = `Box ${title}. Arrows move it, Alt and arrows resize it, Delete removes it.`;
  });
});

watchClip(["view", "shown", "found", "looking", "targets"], ({ view, looking }) => {
  overlay.classList.toggle("looking", looking);
  const offer = (detection) => {
    // A pointer's click goes to the overlay, so that a drag can start on an offer too. This is the keyboard's.
    const onclick = attempt(({ detail }) => detail || takeDetection(detection));
    const button = el(
      "button",
      { className: "box offer", onclick },
      el("span", { className: "tag" }, detection.label),
    );
    placeBox(button, detection.box, "#fff");
    return button;
  };
  offered.replaceChildren(...((view === "edit" && detections()) || []).map(offer));
});
