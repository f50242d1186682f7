// Choosing the result's look. Each look shows only its own options.

import { $, choice, el, icon, replaceChildren } from "./dom.js";
import { editsDone } from "./edits.js";
import { run } from "./job.js";
import { attempt } from "./notices.js";
import { state, watchClip } from "./store.js";
import { counted, lookName } from "./words.js";

const DEFAULTS = ["dim", "transparent"]; // backgrounds that a saved result may spell out
const GREEN_SCREEN = "#00b140";

/** @type {Record<string, [string, (() => HTMLElement | false)[]]>} what each shows, and its options */
const LOOKS = {
  boxes: ["A box and a label on each target", [labels, captions]],
  outline: ["Each target's shape, tinted", [() => focus("Outline"), labels, captions]],
  trails: ["Boxes, and the path behind each", [labels, captions]],
  pin: [
    "A name or an emoji over each target. Rename one to choose it.",
    [() => focus("Pin"), labels, captions],
  ],
  spotlight: ["The targets stand out from the rest", [() => focus("Light"), surroundings, labels, captions]],
  cutout: ["The targets alone, transparent or on a colour", [() => focus("Keep"), backdrop]],
  blur: ["Hides the targets, and leaves out their names", [part, cover, whom]],
  crop: ["A steady, zoomed view that follows", [() => focus("Follow"), aspect]],
};

async function setLook(look) {
  await editsDone();
  await run({ kind: "restyle", look: look() });
}

const change = attempt((changes) => setLook(() => ({ ...state.summary.look, ...changes })));

// Another look starts from its defaults, or the target in a spotlight would be left clear by a blur.
const choose = attempt(
  (name) => name === state.summary.look.name || setLook(() => ({ name, gauges: state.summary.look.gauges })),
);

const field = (words, ...controls) =>
  el("div", { className: "field inline", role: "group", "aria-label": words }, words, ...controls);

/** Buttons for one option. The key "" stands for its default, and `more` go after them. */
function segments(words, option, answers, ...more) {
  const chosen = state.summary.look[option];
  const now = chosen === null || DEFAULTS.includes(chosen) ? "" : chosen;
  const buttons = Object.entries(answers).map(([value, text]) =>
    choice(text, value === now, () => value === now || change({ [option]: value || null })),
  );
  return field(words, el("div", { className: "segments" }, ...buttons, ...more));
}

function labels() {
  return segments("Labels", "labels", { name: "Names", full: "Full", none: "None" });
}

function surroundings() {
  return segments("The rest", "background", { "": "Dim", grey: "Grey", blur: "Blurred" });
}

function aspect() {
  return segments("Shape", "aspect", {
    "": "Clip's",
    "9:16": "9:16",
    "1:1": "1:1",
    "4:5": "4:5",
    "16:9": "16:9",
  });
}

function part() {
  return segments("Hide", "part", { whole: "Whole people", face: "Faces only" });
}

function cover() {
  return segments("With", "cover", { blur: "A blur", pixels: "Pixels", solid: "Solid" });
}

function backdrop() {
  const { background } = state.summary.look;
  const colour = el("input", {
    type: "color",
    value: /^#[0-9a-f]{6}$/i.test(background) ? background : "#ffc828",
    "aria-label": "Another colour",
    title: "Another colour",
    onchange: () => change({ background: colour.value }),
  });
  return segments("Behind", "background", { "": "Nothing", white: "White", [GREEN_SCREEN]: "Green" }, colour);
}

function focus(words) {
  const { tracks, look } = state.summary;
  const options = tracks.map(({ id, title }) =>
    el("option", { value: id, selected: id === look.focus }, title),
  );
  const onchange = () => change({ focus: Number(select.value) || null });
  const every = el("option", { value: "" }, "Every target");
  const select = el("select", { "aria-label": words, onchange }, every, ...options);
  return tracks.length > 1 && field(words, select);
}

function captions() {
  const { events, look } = state.summary;
  const onchange = () => change({ captions: box.checked });
  const box = el("input", { type: "checkbox", checked: look.captions, onchange });
  return events.length > 0 && el("label", { className: "check" }, box, "Caption the events");
}

/** Each target's card has its own switch. */
function whom() {
  const { tracks, look } = state.summary;
  const hidden = tracks.filter((track) => track.concealed).length;
  if (hidden === tracks.length && !look.hide.length) return false;
  const words = look.hide.length
    ? `Only ${counted(hidden, "target")} hidden. `
    : `${counted(tracks.length - hidden, "target")} left clear. `;
  const onclick = () => change({ focus: null, hide: [], clear: [] });
  return el(
    "p",
    { className: "warning" },
    words,
    el("button", { className: "time", onclick }, "Hide everyone"),
  );
}

// Also after a job that failed, when the controls must go back to what the video shows.
watchClip(["summary", "awaited"], ({ summary, setup }) => {
  if (!summary) return;
  const tile = (name) => {
    const button = choice(lookName(name), name === summary.look.name, () => choose(name));
    button.prepend(icon(`look-${name}`));
    return Object.assign(button, { title: LOOKS[name][0] });
  };
  replaceChildren($("#looks"), setup.looks.map(tile));
  const [about, options] = LOOKS[summary.look.name];
  const controls = options.map((option) => option()).filter((control) => control !== false);
  $("#look-options").replaceChildren(el("p", { className: "note" }, about), ...controls);
});
