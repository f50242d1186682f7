// A card for each track of the result, from which it is edited.

import { $, $$, choice, el, icon } from "./dom.js";
import { edit } from "./edits.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { emptyThumbnail, fillThumbnail } from "./pictures.js";
import { Refusal } from "./server.js";
import { seek } from "./stage.js";
import { state, trackOf, update, watchClip } from "./store.js";
import { isNamed } from "./words.js";

const FEW = 8; // more targets than this can be searched

/** @param {Server["TrackSummary"]} track */
function card(track) {
  const { times } = state.clip;
  const seen = track.runs.filter((one) => one.state === "tracked");
  const seconds = seen.reduce((sum, { start, stop }) => sum + times[stop] - times[start], 0);
  const label = isNamed(track.label) ? track.label : "no class";
  const toggle = () => {
    update({ opened: state.opened === track.id ? null : track.id });
    if (!track.boxes[state.frame - track.start] && seen.length) seek(seen[0].start);
  };
  const words = el(
    "div",
    {},
    el("strong", { dir: "auto" }, track.title),
    el(
      "span",
      { className: "note" },
      el("bdi", { className: "label" }, label),
      ` · seen for ${seconds.toFixed(1)} s`,
    ),
  );
  const first = track.boxes.findIndex(Boolean);
  const key = track.keyframes[0] ?? (first >= 0 && { frame: track.start + first, box: track.boxes[first] });
  const thumbnail = key && fillThumbnail(emptyThumbnail(), key);
  return el(
    "li",
    { className: "card", "data-id": track.id, style: { "--colour": track.colour } },
    el("button", { className: "head", onclick: toggle }, thumbnail, words, icon("on")),
    state.summary.look.name === "blur" && hiding(track),
  );
}

/** Only the open card has these. @param {Server["TrackSummary"]} track */
function editor(track) {
  const { id } = track;
  const redraw = () => update({ view: "fix", fixes: [] });
  return el(
    "div",
    { className: "more" },
    el(
      "div",
      { className: "row even" },
      el("button", { onclick: redraw }, icon("box"), "Redraw the box"),
      action("Remove", "Take this target out of the result", () => ({ kind: "delete", ids: [id] })),
    ),
    scrubber(track),
    el(
      "div",
      { className: "row even" },
      action("Start here", "Trim off the frames before this one", () => ({
        kind: "trim",
        id,
        start: state.frame,
      })),
      action("Split here", "From this frame on, it is another target", () => ({
        kind: "split",
        id,
        frame: state.frame,
      })),
      action("End here", "Trim off the frames after this one", () => ({
        kind: "trim",
        id,
        stop: state.frame + 1,
      })),
    ),
    state.summary.look.name === "blur" &&
      action("Hide only this one", "Leave everything else clear", () => hidingOnly([id])),
    track.concealed && el("p", { className: "note" }, "What you remove or trim off is no longer hidden."),
    renaming(track),
    relabelling(track),
    state.summary.tracks.length > 1 && merging(track),
  );
}

/** It chooses the "here" of the buttons below it, since on a phone the timeline is out of view. */
function scrubber({ start, boxes }) {
  const oninput = () => seek(input.valueAsNumber);
  const ends = { min: start, max: start + boxes.length - 1 };
  const input = el("input", { type: "range", ...ends, value: state.frame, "aria-label": "Here", oninput });
  return input;
}

/** @type {(words: string, title: string, request: () => EditRequest) => HTMLElement} */
const action = (words, title, request) =>
  el("button", { title, onclick: attempt(() => edit(request)) }, words);

/** @returns {EditRequest} */
function hidingOnly(hide, clear = []) {
  return { kind: "restyle", look: { ...state.summary.look, focus: null, hide, clear } };
}

/** The look lists either the only targets to hide, or those to leave clear. */
function hiding({ id, concealed }) {
  const request = () => {
    const { tracks, look } = state.summary;
    const those = (hidden) =>
      tracks.filter((one) => (one.id === id ? !concealed : one.concealed) === hidden).map((one) => one.id);
    if (!look.hide.length) return hidingOnly([], those(false));
    if (!those(true).length) throw new Refusal("this is the only hidden target; hide another one first");
    return hidingOnly(those(true));
  };
  const button = choice(
    concealed ? "Hidden" : "Clear",
    concealed,
    attempt(() => edit(request)),
  );
  return el("div", { className: "chips hiding" }, button);
}

/** The likeliest other halves come first: those that begin as it ends, or end as it begins. */
function merging(track) {
  const end = ({ start, boxes }) => start + boxes.length;
  const gap = (other) => Math.min(Math.abs(other.start - end(track)), Math.abs(track.start - end(other)));
  const others = state.summary.tracks.filter((other) => other !== track).sort((a, b) => gap(a) - gap(b));
  const options = others.map((other) =>
    el("option", { value: other.id }, `${other.title} (frames ${other.start}–${end(other) - 1})`),
  );
  const prompt = el("option", { value: "" }, "The same as…");
  const select = el("select", { "aria-label": "Merge with", required: true }, prompt, ...options);
  const button = el("button", {}, "Merge");
  return form(() => ({ kind: "merge", ids: [track.id, Number(select.value)] }), select, button);
}

/** @param {() => EditRequest} request */
function form(request, ...children) {
  const onsubmit = attempt((event) => {
    event.preventDefault();
    return edit(request);
  });
  return el("form", { onsubmit }, ...children);
}

const textField = (label, value, more) =>
  el("input", { value, placeholder: label, "aria-label": label, maxLength: 80, dir: "auto", ...more });

function renaming({ id, name }) {
  const input = textField("Name", name);
  return form(() => ({ kind: "rename", id, name: input.value }), input, el("button", {}, "Rename"));
}

function relabelling({ id, label, start, boxes }) {
  const last = start + boxes.length - 1;
  const input = textField("Label", isNamed(label) ? label : "", { required: true });
  const end = (name, value) =>
    el("input", { type: "number", value, min: start, max: last, required: true, "aria-label": name });
  const [from, to] = [end("From frame", start), end("To frame", last)];
  /** @returns {EditRequest} */
  const request = () => ({
    kind: "relabel",
    id,
    label: input.value,
    start: from.valueAsNumber,
    stop: to.valueAsNumber + 1,
  });
  const range = el("div", { className: "note frames" }, "on frames", from, "to", to);
  return form(request, input, el("button", {}, "Relabel"), range);
}

function leaveFix() {
  update({ view: state.doubt === null ? "result" : "review", fixes: [] });
}

function search() {
  const wanted = $("#track-search").hidden ? "" : $("#track-search").value.trim().toLowerCase();
  for (const one of $$("#tracks .card")) {
    const { id, title, label } = trackOf(Number(one.dataset.id));
    one.hidden = id !== state.opened && !`${title} ${label}`.toLowerCase().includes(wanted);
  }
}

afterwards.correct = $("#fix-cancel").onclick = leaveFix;
$("#fix-apply").onclick = attempt(() => run({ kind: "correct", id: state.opened, keyframes: state.fixes }));
$("#track-search").oninput = search;
$("#add-missed").onclick = () => update({ view: "edit", afresh: false });

watchClip(["summary"], ({ summary }) => {
  $("#tracks").replaceChildren(...(summary?.tracks ?? []).map(card));
  $("#track-search").hidden = !(summary?.tracks.length > FEW);
});

watchClip(["summary", "opened"], ({ opened }) => {
  $("#tracks .more")?.remove();
  for (const one of $$("#tracks .card")) {
    const isOpen = one.classList.toggle("open", Number(one.dataset.id) === opened);
    $(".head", one).ariaExpanded = `${isOpen}`;
    if (isOpen) one.append(editor(trackOf(opened)));
  }
  search();
  $("#fix-title").textContent = `Redraw ${trackOf(opened)?.title}`;
});

// Once the panel shows, which it may not yet.
watchClip(["opened", "view"], () =>
  queueMicrotask(() => $("#tracks .open")?.scrollIntoView({ block: "nearest" })),
);

watchClip(["frame"], ({ frame }) => {
  for (const input of $$("#tracks input[type=range]")) input.valueAsNumber = frame;
});

watchClip(["fixes"], ({ fixes }) => {
  $("#fix-apply").disabled = !fixes.length;
  const link = ({ frame }) => el("button", { onclick: () => seek(frame) }, `Frame ${frame}`);
  $("#fixed-frames").replaceChildren(...fixes.map(link));
});
