// Selecting an object by clicking on it. While it stays selected, each further click adds a part or takes one away.

import { $, el, isShortcut, svg } from "./dom.js";
import { addTarget, changeTarget, idAt, removeTarget } from "./drafting.js";
import { attempt, report } from "./notices.js";
import { inPicture, placePoint, wholePicture } from "./pictures.js";
import { ask, inProject } from "./server.js";
import { colourOf, state, update, watch, watchClip } from "./store.js";

const SAME_SPOT = 8; // screen pixels

/** What each series of clicks selected, so that Undo is instant. @type {Map<string, Server["Selected"]>} */
const known = new Map();
const nameOf = ({ frame, clicks }) => JSON.stringify([frame, clicks]);
const canvas = el("canvas").getContext("2d");
let pending = Promise.resolve();

/** The key that these clicks make. */
async function keyFor(frame, clicks) {
  const name = nameOf({ frame, clicks });
  if (!known.has(name)) known.set(name, await ask("POST", inProject("/selection"), { frame, clicks }));
  return { frame, clicks, box: known.get(name).box };
}

/** The target's key on the frame that is shown, if clicks made it. */
const clickedKey = (target) =>
  target?.keyframes.find((key) => key.frame === state.shown && key.clicks?.length);

export const refinedKey = () => state.view === "edit" && clickedKey(state.targets[state.selected]);

export const isOnOutline = (key, x, y) =>
  canvas.isPointInPath(new Path2D(known.get(nameOf(key))?.outline), x, y, "evenodd");

/** Clicks are taken in their order, each from what the one before it selected. */
function inTurn(step) {
  const { project } = state;
  const done = pending.then(async () => {
    if (project !== state.project) return;
    update({ looking: true });
    try {
      await step();
    } finally {
      update({ looking: false });
    }
  });
  pending = done.catch(() => {});
  return done;
}

async function setClicks(old, clicks) {
  const key = await keyFor(old.frame, clicks);
  const place = state.targets.findIndex(({ keyframes }) => keyframes.includes(old)); // unless it has gone since
  changeTarget(place, { keyframes: state.targets[place]?.keyframes.map((one) => (one === old ? key : one)) });
}

export function clickAt(pointerX, pointerY) {
  const [x, y] = inPicture([pointerX, pointerY]);
  const frame = state.shown;
  const reach = (SAME_SPOT * state.clip.width) / $("#overlay").offsetWidth;
  return inTurn(async () => {
    const key = refinedKey();
    if (!key) {
      const { box, clicks } = await keyFor(frame, [[x, y, true]]);
      return addTarget(box, frame, clicks);
    }
    // Or a double click would select a thing, and then take it away.
    if (key.frame !== frame || key.clicks.some(([atX, atY]) => Math.hypot(atX - x, atY - y) < reach)) return;
    await setClicks(key, [...key.clicks, [x, y, !isOnOutline(key, x, y)]]);
  });
}

const undoClick = attempt(() =>
  inTurn(async () => {
    const key = refinedKey();
    if (key && key.clicks.length > 1) await setClicks(key, key.clicks.slice(0, -1));
    else if (key) removeTarget(state.selected);
  }),
);

$("#undo-click").onclick = undoClick;
$("#next-target").onclick = attempt(() => inTurn(() => update({ selected: null })));

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && refinedKey() && isShortcut(event)) $("#next-target").click();
});

function drawOutlines() {
  const keys = state.view === "edit" ? state.targets.map(clickedKey) : [];
  const paths = keys.flatMap((key, place) => {
    const d = key && known.get(nameOf(key))?.outline;
    return d ? svg("path", { d, color: colourOf(idAt(place)) }) : [];
  });
  const dots = (refinedKey()?.clicks ?? []).map(([x, y, isOn]) =>
    placePoint(el("i", { className: isOn ? "click on" : "click" }), [x, y]),
  );
  $("#outlines").replaceChildren(wholePicture(...paths), ...dots);
  $("#clicking").hidden = $("#click-note").hidden = !refinedKey() || Boolean(state.job);
}

watch(["clip"], () => known.clear());
watchClip(["view", "shown", "targets", "selected", "afresh", "job"], drawOutlines);

// After a reload, the clicks are there but their outlines are not.
watchClip(["view", "shown"], ({ view, targets }) => {
  for (const key of view === "edit" ? targets.map(clickedKey) : []) {
    if (key && !known.has(nameOf(key))) keyFor(key.frame, key.clicks).then(drawOutlines, report);
  }
});
