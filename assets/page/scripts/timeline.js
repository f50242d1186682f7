// The timeline: a filmstrip with the range to track, or a lane for each track of the result.

import { $, byId, clamp, closest, drag, el, percent, setStyle, svg } from "./dom.js";
import { idAt } from "./drafting.js";
import { frameUrl, loadPicture } from "./server.js";
import { seek } from "./stage.js";
import { colourOf, extent, frameAt, frameCount, state, update, watchClip } from "./store.js";
import { isNamed } from "./words.js";

const STILLS = 10;
const CURVE_POINTS = 300;
const timeline = $("#timeline");

function shareAt(frame) {
  const [start, stop] = extent();
  return (frame - start) / (stop - start);
}

const across = (start, stop) => ({
  left: percent(shareAt(start)),
  width: percent(shareAt(stop) - shareAt(start)),
});

function frameUnder({ clientX }) {
  const { left, width } = timeline.getBoundingClientRect();
  const [start, stop] = extent();
  return start + ((clientX - left) / width) * (stop - start);
}

/** Move one end of the range. If that makes it too long, the other end comes along. */
export function moveEnd(end, wanted) {
  const { times } = state.clip;
  const most = state.setup.limits.clip_seconds;
  if (end === "start") {
    const start = clamp(Math.round(wanted), 0, state.stop - 1);
    update({ start, stop: Math.min(state.stop, frameAt(times[start] + most) + 1) });
  } else {
    const stop = clamp(Math.round(wanted), state.start + 1, frameCount());
    const tooLong = times[stop - 1] - times[state.start] > most;
    update({ stop, start: tooLong ? frameAt(times[stop - 1] - most) + 1 : state.start });
  }
  seek(end === "start" ? state.start : state.stop - 1);
}

timeline.onpointerdown = (press) => {
  const end = { "range-start": "start", "range-stop": "stop" }[closest(press, ".grip")?.id];
  const offset = end ? state[end] - frameUnder(press) : -0.5;
  const move = (event) => (end ? moveEnd(end, frameUnder(event) + offset) : seek(frameUnder(event) + offset));
  move(press);
  drag(timeline, press, move);
};

for (const end of ["start", "stop"]) {
  byId(`range-${end}`).onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    moveEnd(end, state[end] + step * (event.shiftKey ? 10 : 1));
  };
}

function setSlider(slider, frame) {
  Object.assign(slider, { ariaValueMin: 0, ariaValueMax: frameCount() - 1, ariaValueNow: frame });
}

/** @param {Server["TrackSummary"]} track */
function lane(track) {
  const runs = track.runs.map((run) =>
    el(
      "div",
      {
        className: `run ${run.state}`,
        style: across(run.start, run.stop),
        title: `${run.label}, ${run.state}`,
      },
      el("span", {}, run.state !== "tracked" ? "" : isNamed(run.label) ? run.label : track.title),
    ),
  );
  const className = track.id === state.opened ? "lane opened" : state.opened ? "lane aside" : "lane";
  return el("div", { className, style: { "--colour": track.colour } }, confidenceCurve(track), ...runs);
}

/** Where frames are left out, the lowest stands for them: dips are what the user looks for. */
function confidenceCurve({ start, confidences }) {
  const step = Math.ceil(confidences.length / CURVE_POINTS);
  const points = [`${shareAt(start)},1`];
  for (let place = 0; place < confidences.length; place += step) {
    const lowest = Math.min(...confidences.slice(place, place + step));
    const middle = Math.min(place + step / 2, confidences.length);
    points.push(`${shareAt(start + (place ? middle : 0))},${1 - lowest}`);
  }
  const end = shareAt(start + confidences.length);
  points.push(`${end},${1 - confidences.at(-1)}`, `${end},1`);
  const area = svg("polygon", { points: points.join(" ") });
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, area);
}

// One still at a time, which leaves a reader free for scrubbing.
watchClip([], async ({ project }) => {
  const stills = Array.from({ length: STILLS }, () => el("img", { alt: "", draggable: false }));
  $("#filmstrip").replaceChildren(...stills);
  for (const [place, still] of stills.entries()) {
    if (project !== state.project) return;
    await loadPicture(still, frameUrl(Math.floor((place * frameCount()) / STILLS)));
  }
});

watchClip(["view", "summary", "opened"], ({ view, summary, opened }) => {
  $("#filmstrip").hidden = $("#range").hidden = $("#marks").hidden = view !== "edit";
  $("#lanes").hidden = view === "edit";
  if (view === "edit" || !summary) return;
  const tracks = summary.tracks.filter(
    (track) => ["result", "measure"].includes(view) || track.id === opened,
  );
  $("#lanes").replaceChildren(...tracks.map(lane));
  setStyle($("#lanes"), { "--count": tracks.length });
});

watchClip(["view", "start", "stop"], ({ start, stop }) => {
  setStyle($("#range"), across(start, stop));
  setStyle($("#filmstrip"), { "--start": percent(shareAt(start)), "--stop": percent(shareAt(stop)) });
  setSlider($("#range-start"), start);
  setSlider($("#range-stop"), stop - 1);
});

watchClip(["view", "summary", "frame"], ({ frame }) => {
  setStyle($("#playhead"), { left: percent(shareAt(frame + 0.5)) });
  setSlider($("#playhead"), frame);
});

watchClip(["view", "targets", "afresh"], ({ targets }) => {
  const mark = (place, { frame }) =>
    el("i", { style: { left: percent(shareAt(frame + 0.5)), "--colour": colourOf(idAt(place)) } });
  $("#marks").replaceChildren(
    ...targets.flatMap(({ keyframes }, place) => keyframes.map((key) => mark(place, key))),
  );
});
