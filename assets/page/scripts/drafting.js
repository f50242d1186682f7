// Changes to the targets that are about to be tracked.

import { clamp } from "./dom.js";
import { ask, inProject, Refusal } from "./server.js";
import { state, update } from "./store.js";

const tidy = (value) => Math.round(value * 10) / 10;

/**
 * The part of a box that is in the picture, at least a pixel each way.
 * @type {(box: number[]) => Server["Key"]["box"]}
 */
export function inside([x, y, w, h]) {
  const { width, height } = state.clip;
  const left = clamp(Math.min(x, x + w), 0, width - 1);
  const top = clamp(Math.min(y, y + h), 0, height - 1);
  const right = clamp(Math.max(x, x + w), left + 1, width);
  const bottom = clamp(Math.max(y, y + h), top + 1, height);
  return [tidy(left), tidy(top), tidy(right - left), tidy(bottom - top)];
}

export function addTarget(box, frame = state.shown, clicks = []) {
  const most = state.setup.limits.targets;
  if (state.targets.length >= most) throw new Refusal(`at most ${most} targets can be tracked at once`);
  const target = { name: "", keyframes: [{ frame, box: inside(box), clicks }] };
  update({ targets: [...state.targets, target], selected: state.targets.length });
}

export function changeTarget(place, changes) {
  update({ targets: state.targets.map((target, at) => (at === place ? { ...target, ...changes } : target)) });
}

/** Any clicks are dropped, since the box no longer comes from them. */
export function setBox(place, frame, box) {
  const change = (key) => (key.frame === frame ? { frame, box: inside(box) } : key);
  changeTarget(place, { keyframes: state.targets[place].keyframes.map(change) });
}

export function removeTarget(place) {
  update({ targets: state.targets.filter((_, at) => at !== place), selected: null });
}

function areAlike([x, y, w, h], [left, top, width, height]) {
  const across = Math.max(0, Math.min(x + w, left + width) - Math.max(x, left));
  const down = Math.max(0, Math.min(y + h, top + height) - Math.max(y, top));
  return across * down > 0.5 * Math.max(w * h, width * height);
}

/** The detections on the frame that is shown that are not targets yet; null if it has not been searched. */
export function detections() {
  if (state.found?.frame !== state.shown) return null;
  const taken = state.targets
    .flatMap((target) => target.keyframes)
    .filter((key) => key.frame === state.shown);
  return state.found.detections.filter(({ box }) => !taken.some((key) => areAlike(key.box, box)));
}

export async function findObjects() {
  const { project, shown: frame, method, classes } = state;
  let found = null;
  update({ found, looking: true });
  try {
    found = { frame, detections: await ask("POST", inProject("/detections"), { frame, method, classes }) };
  } finally {
    if (project === state.project) update({ found, looking: false });
  }
}

export const takeDetection = ({ box }) => addTarget(box);

/** @param {Server["Track"]["kind"]} kind */
export function trackRequest(kind) {
  const { targets, method, classes, effort, auto, start, stop, summary } = state;
  // Outlines would be slow for a crowd. What was blurred stays blurred, though the ids will be others.
  const first = { name: targets.length && !auto ? "outline" : "boxes" };
  const look = summary?.look.name === "blur" ? { ...summary.look, focus: null, hide: [], clear: [] } : first;
  return { kind, targets, method, classes, effort, auto, start, stop, look, again: goesOn() };
}

/** Whether Track goes on from the result. */
export const goesOn = () => Boolean(state.summary) && !state.afresh;

/** The id, and so the colour, that the target in this place is likely to get. */
export const idAt = (place) =>
  place + 1 + (goesOn() ? Math.max(0, ...state.summary.tracks.map(({ id }) => id)) : 0);
