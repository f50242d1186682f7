// Points, boxes and crops, placed by the clip's pixels.

import { $, clamp, percent, setStyle, svg } from "./dom.js";
import { frameUrl } from "./server.js";
import { state } from "./store.js";

const MARGIN = 1.15;
const SHORTEST_DRAG = 6; // screen pixels; less is a click
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const isClick = (press, event) => Math.hypot(event.x - press.x, event.y - press.y) < SHORTEST_DRAG;

/** A drawing over the picture, in the clip's pixels. */
export const wholePicture = (...shapes) =>
  svg("svg", { class: "whole-picture", viewBox: `0 0 ${state.clip.width} ${state.clip.height}` }, ...shapes);

/** @type {(element: HTMLElement, point: number[]) => HTMLElement} */
export function placePoint(element, [x, y]) {
  setStyle(element, { left: percent(x / state.clip.width), top: percent(y / state.clip.height) });
  return element;
}

export function placeBox(element, [x, y, w, h], colour) {
  const { width, height } = state.clip;
  const [left, top] = [percent(x / width), percent(y / height)];
  setStyle(element, {
    left,
    top,
    width: percent(w / width),
    height: percent(h / height),
    "--colour": colour,
  });
  element.classList.toggle("at-top", y < 0.12 * height);
}

/** The nearest point in the picture, to a tenth of a pixel. */
export function inPicture([x, y]) {
  const { width, height } = state.clip;
  return [clamp(x, 0, width), clamp(y, 0, height)].map((value) => Math.round(value * 10) / 10);
}

/** Where a pointer is, in the clip's pixels. */
export function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = $("#tracked").getBoundingClientRect();
  return [((clientX - left) / width) * state.clip.width, ((clientY - top) / height) * state.clip.height];
}

/** Of the things with a box, the smallest that holds this point. */
export const smallestAt = (things, x, y) =>
  things
    .filter(({ box: [l, t, w, h] }) => x >= l && x <= l + w && y >= t && y <= t + h)
    .sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3])[0];

export const emptyThumbnail = () =>
  svg("svg", { class: "thumbnail", "aria-hidden": true }, svg("image", { preserveAspectRatio: "none" }));

/**
 * Show in a thumbnail the square round a keyframe's box.
 * @type {(thumbnail: Element, key: {frame: number, box: number[]}) => Element}
 */
export function fillThumbnail(thumbnail, { frame, box: [x, y, w, h] }) {
  const { width, height } = state.clip;
  const side = Math.min(Math.max(w, h) * MARGIN, width, height);
  const [left, top] = [
    clamp(x + (w - side) / 2, 0, width - side),
    clamp(y + (h - side) / 2, 0, height - side),
  ];
  thumbnail.setAttribute("viewBox", `${left} ${top} ${side} ${side}`);
  const wanted = { href: frameUrl(frame), width, height };
  for (const [name, value] of Object.entries(wanted)) {
    if (thumbnail.firstElementChild.getAttribute(name) !== `${value}`)
      thumbnail.firstElementChild.setAttribute(name, `${value}`);
  }
  return thumbnail;
}
