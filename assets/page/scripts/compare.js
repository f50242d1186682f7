// The same targets through every method, in one video.

import { $, el } from "./dom.js";
import { trackRequest } from "./drafting.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { downloadName } from "./project.js";
import { fetchSummary, madeUrl } from "./server.js";
import { state, watchClip } from "./store.js";
import { capitalised } from "./words.js";

$("#compare").onclick = attempt(() => run(trackRequest("compare")));
$("#compare-dialog").onclose = () => $("#compare-video").pause();

async function show() {
  const { comparison } = state.made;
  const { speeds } = /** @type {Server["Speeds"]} */ (await fetchSummary(comparison));
  const href = madeUrl(comparison, state.setup.files.mp4);
  const entry = ([method, speed]) =>
    el("div", {}, el("dt", {}, capitalised(method)), el("dd", {}, `${speed.toFixed(0)} frames a second`));
  $("#speeds").replaceChildren(...Object.entries(speeds).map(entry));
  $("#compare-video").src = href;
  Object.assign($("#compare-download"), { href, download: downloadName("methods.mp4") });
  $("#compare-dialog").showModal();
}

afterwards.compare = show;
$("#last-comparison").onclick = attempt(show);
watchClip(["made"], ({ made }) => ($("#last-comparison").hidden = !made?.comparison));
