// The result's panel: what follows a job, the warnings and the events.

import { $, el } from "./dom.js";
import { trackRequest } from "./drafting.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { ask, inProject } from "./server.js";
import { seek } from "./stage.js";
import { state, update, WHOLE_PICTURE, watchClip } from "./store.js";
import { clock, dateAndTime, sentence } from "./words.js";

function play(frame = state.frame) {
  update({ view: "result", selected: null, doubt: null });
  seek(frame);
  update({ playing: true });
}

function playAnew() {
  update({ opened: null, zoom: WHOLE_PICTURE, afresh: false });
  play(0);
}

afterwards.track = () => {
  update({ targets: [] });
  playAnew();
};
afterwards.load = async () => {
  playAnew();
  if (state.ownClasses && state.summary.classes === "own") $("#adopt-dialog").showModal();
  else update({ ownClasses: (await ask("GET", inProject(""))).own_classes });
};
afterwards.restyle = afterwards.render = () => play();

const timeLink = (frame, text) => el("button", { className: "time", onclick: () => seek(frame) }, text);

$("#track-now").onclick = attempt(() => run({ ...trackRequest("track"), again: true }));

watchClip(["made"], ({ made }) => {
  $("#made-earlier").hidden = !made?.made_earlier;
  $("#made-earlier span").textContent =
    `This server made this result earlier, on ${dateAndTime(made?.made_earlier)}.`;
});

watchClip(["summary"], ({ summary, clip }) => {
  if (!summary) return;
  const warnings = summary.warnings.map((text) => el("p", { className: "warning" }, sentence(text)));
  $("#warnings").replaceChildren(...warnings);
  const line = ({ frame, caption }) =>
    el("li", {}, timeLink(frame, clock(clip.times[frame])), el("span", { dir: "auto" }, caption));
  $("#events").replaceChildren(...summary.events.map(line));
  $("#events-title").hidden = !summary.events.length;
});
