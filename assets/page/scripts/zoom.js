// Zooming and panning the picture: by wheel, pinch, buttons and keys.
// The picture is laid out larger, not transformed, so outlines, names and handles keep their size.

import { $, clamp, closest, isShortcut, setStyle } from "./dom.js";
import { inProject, loadPicture } from "./server.js";
import { state, update, WHOLE_PICTURE, watchClip } from "./store.js";

const STEP = 1.5;
const LEAST_PIXELS = 48; // of the clip's longer side, in view
const WHEEL_RATE = 0.002; // a pixel of scrolling
const PAN_STEP = 0.2; // of the view
const PAN_KEYS = { a: [1, 0], d: [-1, 0], w: [0, 1], s: [0, -1] };
const stage = $("#stage");
const hand = $("#pan");

const mostScale = () => Math.max(4, Math.max(state.clip.width, state.clip.height) / LEAST_PIXELS);

/** Where a pointer is, in shares of the screen's width and height. */
function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = $("#screen").getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

/** Zoom by a factor, and bring what was at one point of the screen to another. */
function move(factor, from = [0.5, 0.5], to = from) {
  const before = state.zoom;
  const scale = clamp(before.scale * factor, 1, mostScale());
  const [left, top] = [before.left, before.top].map((edge, axis) =>
    clamp(edge + from[axis] / before.scale - to[axis] / scale, 0, 1 - 1 / scale),
  );
  update({ zoom: scale < 1.001 ? WHOLE_PICTURE : { scale, left, top } });
}

/** The part of the picture that is in view, as a box. */
export function inView() {
  const { scale, left, top } = state.zoom;
  const { width, height } = state.clip;
  return [left * width, top * height, width / scale, height / scale];
}

stage.addEventListener(
  "wheel",
  (event) => {
    const before = state.zoom;
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl.
    move(Math.exp(-WHEEL_RATE * clamp(pixels * (event.ctrlKey ? 5 : 1), -200, 200)), pointOf(event));
    if (state.zoom !== before || event.ctrlKey) event.preventDefault();
  },
  { passive: false },
);

/** The pointers that are down on the picture, each by its latest event. @type {Map<number, PointerEvent>} */
const pointers = new Map();

function grip() {
  const [one, other = one] = pointers.values();
  const centre = { clientX: (one.x + other.x) / 2, clientY: (one.y + other.y) / 2 };
  return { centre: pointOf(centre), span: Math.hypot(one.x - other.x, one.y - other.y) || 1 };
}

let isPanning = false;

// Before the overlay hears of the press, so that a pan draws nothing.
stage.addEventListener(
  "pointerdown",
  (press) => {
    if (closest(press, ".zoom") || press.button > 1) return;
    if (press.isPrimary) pointers.clear();
    const isAsked = press.button === 1 || press.shiftKey || hand.ariaPressed === "true";
    isPanning = pointers.size > 0 || (isAsked && state.zoom.scale > 1);
    // A second finger turns what the first was drawing into a pinch.
    for (const pointerId of pointers.keys()) {
      for (const layer of [$("#overlay"), $("#gauges")])
        layer.dispatchEvent(new PointerEvent("pointercancel", { pointerId }));
    }
    pointers.set(press.pointerId, press);
    if (!isPanning) return;
    press.stopPropagation();
    press.preventDefault();
    stage.setPointerCapture(press.pointerId);
  },
  true,
);
stage.onpointermove = (event) => {
  if (!pointers.has(event.pointerId)) return;
  const before = grip();
  pointers.set(event.pointerId, event);
  const after = grip();
  if (isPanning) move(after.span / before.span, before.centre, after.centre);
};
// As in `drag`: a quick pan must not count as a fling, which would swallow the next tap.
stage.addEventListener("touchmove", (event) => isPanning && event.cancelable && event.preventDefault());
stage.onpointerup = stage.onpointercancel = (event) => pointers.delete(event.pointerId);

$("#zoom-in").onclick = () => move(STEP);
$("#zoom-out").onclick = () => move(1 / STEP);
$("#zoom-level").onclick = () => update({ zoom: WHOLE_PICTURE });
hand.onclick = () => (hand.ariaPressed = `${hand.ariaPressed !== "true"}`);

addEventListener("keydown", (event) => {
  if (!isShortcut(event) || state.screen !== "editor") return;
  const factor = { "+": STEP, "=": STEP, "-": 1 / STEP, 0: 0 }[event.key];
  const towards = PAN_KEYS[event.key]?.map((way) => 0.5 + way * PAN_STEP);
  if (factor === undefined && !towards) return;
  move(factor ?? 1, [0.5, 0.5], towards);
  event.preventDefault();
});

watchClip(["zoom"], ({ zoom: { scale, left, top } }) => {
  setStyle($("#screen"), { "--scale": scale, "--left": left, "--top": top });
  stage.classList.toggle("zoomed", scale > 1);
  $("#zoom-level").textContent = `${Number(scale.toFixed(1))}×`;
  if (scale === 1) hand.ariaPressed = "false";
});

// Previews of a large clip are shrunk, so a frame that stays in a zoomed view is fetched with all its pixels.
const SETTLE_MILLISECONDS = 150;
let sharpening;

watchClip(["zoom", "shown"], ({ zoom, shown, clip }) => {
  clearTimeout(sharpening);
  const picture = $("#picture");
  if (zoom.scale === 1 || shown === null) return;
  sharpening = setTimeout(async () => {
    if (picture.hidden || picture.naturalWidth >= clip.width) return;
    const full = new Image();
    const arrived = await loadPicture(full, inProject("/frames/{frame}/full", shown)); // or the preview stays
    if (arrived && state.clip === clip && state.shown === shown) picture.src = full.src;
  }, SETTLE_MILLISECONDS);
});
