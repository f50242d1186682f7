// The result's panel: its look, its warnings and its events.

import { $, choice, el, onChange, replaceChildren } from "./dom.js";
import { revisedTargets, targetsOf, trackRequest } from "./drafting.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { seek } from "./stage.js";
import { state, update, WHOLE_PICTURE, watchClip } from "./store.js";
import { capitalised, clock, dateAndTime, sentence } from "./words.js";

// For each look that can single out a target: the question, and the answer that singles out none.
const FOCUS = { spotlight: ["Light", "Every target"], blur: ["Leave clear", "None"], crop: ["Follow", null] };

const restyle = attempt((changes) => run({ kind: "restyle", look: { ...state.summary.look, ...changes } }));

function show({ targets = revisedTargets(), frame = state.frame, playing = true } = {}) {
  update({ view: "result", targets, selected: null, fix: null });
  seek(frame);
  update({ playing });
}

afterwards.track = () => {
  update({ opened: null, zoom: WHOLE_PICTURE });
  show({ targets: targetsOf(state.summary), frame: 0 });
};
afterwards.load = () => {
  update({ start: state.summary.start, stop: state.summary.stop });
  afterwards.track();
};
afterwards.restyle = () => show();
afterwards.rename = afterwards.relabel = afterwards.correct = () => show({ playing: false });

const timeLink = (frame, text) => el("button", { className: "time", onclick: () => seek(frame) }, text);

/** Where a blurred target was lost, it may be in plain view. @param {Server["Summary"]} summary */
function gapsInBlur({ look, tracks }) {
  const blurred = look.name === "blur" ? tracks.filter((track) => track.id !== look.focus) : [];
  return blurred.flatMap(({ title, runs }) => {
    const gaps = [];
    for (const { start, stop } of runs.filter((one) => one.state === "lost")) {
      if (gaps.at(-1)?.stop === start) gaps.at(-1).stop = stop;
      else gaps.push({ start, stop });
    }
    const links = gaps.map(({ start, stop }) => timeLink(start, `${start}–${stop - 1}`));
    const words = `${title} was lost on these frames. Check that it is not in view there, unblurred: `;
    return gaps.length ? [el("p", { className: "warning" }, words, ...links)] : [];
  });
}

/** @param {Server["Summary"]} summary */
function showLook({ look, tracks, events }) {
  const button = (name) =>
    choice(capitalised(name), name === look.name, () => name === look.name || restyle({ name, focus: null }));
  replaceChildren($("#looks"), state.setup.looks.map(button));
  const [question, nobody] = FOCUS[look.name] ?? [];
  $("#focus-field").hidden = !question || tracks.length < 2;
  $("#focus-field span").textContent = question;
  const options = tracks.map(({ id, title }) =>
    el("option", { value: id, selected: id === look.focus }, title),
  );
  $("#focus").replaceChildren(...(nobody ? [el("option", { value: "" }, nobody)] : []), ...options);
  $("#captions-field").hidden = !events.length || ["blur", "crop"].includes(look.name);
  $("#captions").checked = look.captions;
}

onChange($("#focus"), (field) => restyle({ focus: Number(field.value) || null }));
onChange($("#captions"), (field) => restyle({ captions: field.checked }));

$("#track-now").onclick = attempt(() => run({ ...trackRequest("track"), look: state.summary.look }));

watchClip(["made"], ({ made }) => {
  $("#made-earlier").hidden = !made?.made_earlier;
  $("#made-earlier span").textContent =
    `This server made this result earlier, on ${dateAndTime(made?.made_earlier)}.`;
});

// Also after a job that failed, when the controls must go back to what the video shows.
watchClip(["summary", "awaited"], ({ summary }) => summary && showLook(summary));

watchClip(["summary"], ({ summary, clip }) => {
  if (!summary) return;
  const warnings = summary.warnings.map((text) => el("p", { className: "warning" }, sentence(text)));
  $("#warnings").replaceChildren(...warnings, ...gapsInBlur(summary));
  const line = ({ frame, caption }) =>
    el("li", {}, timeLink(frame, clock(clip.times[frame])), el("span", { dir: "auto" }, caption));
  $("#events").replaceChildren(...summary.events.map(line));
  $("#events-title").hidden = !summary.events.length;
});
