// A card for each track of the result, from which it is renamed, relabelled or redrawn.

import { $, $$, el, icon } from "./dom.js";
import { run } from "./job.js";
import { attempt } from "./notices.js";
import { emptyThumbnail, fillThumbnail } from "./pictures.js";
import { seek } from "./stage.js";
import { state, update, watchClip } from "./store.js";
import { isNamed } from "./words.js";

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
  const thumbnail = track.keyframes.length && fillThumbnail(emptyThumbnail(), track.keyframes[0]);
  const redraw = el(
    "button",
    { onclick: () => update({ view: "fix", fix: null }) },
    icon("box"),
    "Redraw the box",
  );
  return el(
    "li",
    { className: "card", "data-id": track.id, style: { "--colour": track.colour } },
    el("button", { className: "head", onclick: toggle }, thumbnail, words, icon("on")),
    el("div", { className: "more" }, redraw, renaming(track), relabelling(track)),
  );
}

/** @param {() => JobRequest} request */
function form(request, ...children) {
  const onsubmit = attempt((event) => {
    event.preventDefault();
    return run(request());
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
  /** @returns {JobRequest} */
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

$("#fix-cancel").onclick = () => update({ view: "result", fix: null });
$("#fix-apply").onclick = attempt(() => run({ kind: "correct", id: state.opened, ...state.fix }));

watchClip(["summary"], ({ summary }) => $("#tracks").replaceChildren(...(summary?.tracks ?? []).map(card)));

watchClip(["summary", "opened"], ({ summary, opened }) => {
  for (const one of $$("#tracks .card")) {
    const isOpen = one.classList.toggle("open", Number(one.dataset.id) === opened);
    $(".head", one).ariaExpanded = `${isOpen}`;
  }
  $("#fix-title").textContent = `Redraw ${summary?.tracks.find((track) => track.id === opened)?.title}`;
});

watchClip(["fix"], ({ fix }) => ($("#fix-apply").disabled = !fix));
