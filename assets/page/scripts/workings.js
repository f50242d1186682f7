// A video of what a paper's method saw on each frame, with its legend.

import { $, el, setStyle } from "./dom.js";
import { trackRequest } from "./drafting.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { downloadName } from "./project.js";
import { fetchSummary, madeUrl } from "./server.js";
import { colourOf, state, watchClip } from "./store.js";
import { capitalised } from "./words.js";

$("#workings").onclick = attempt(() => run(trackRequest("workings")));
$("#workings-dialog").onclose = () => $("#workings-video").pause();

watchClip(["method"], ({ setup, method }) => ($("#workings").hidden = !(method in setup.legends)));

function entry({ shape, colour, name, meaning }) {
  const swatch = el("span", { className: `swatch ${shape}` });
  setStyle(swatch, { "--colour": colour });
  return el("li", {}, swatch, el("strong", {}, name), el("span", { className: "note" }, meaning));
}

async function show() {
  const { workings } = state.made;
  const { method } = /** @type {Server["Workings"]} */ (await fetchSummary(workings));
  const href = madeUrl(workings, state.setup.files.mp4);
  const answer = {
    shape: "answer",
    colour: colourOf(1),
    name: "Target",
    meaning: "The box that was chosen.",
  };
  $("#workings-title").textContent = `${capitalised(method)}, at work`;
  $("#legend").replaceChildren(...[answer, ...state.setup.legends[method]].map(entry));
  $("#workings-video").src = href;
  Object.assign($("#workings-download"), { href, download: downloadName("workings.mp4") });
  $("#workings-dialog").showModal();
}

afterwards.workings = show;
$("#last-workings").onclick = attempt(show);
watchClip(["made"], ({ made }) => ($("#last-workings").hidden = !made?.workings));
