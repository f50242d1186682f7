// The result in each format. The slow ones are made when they are asked for.

import { $, closest, el } from "./dom.js";
import { run } from "./job.js";
import { attempt, report } from "./notices.js";
import { downloadName } from "./project.js";
import { ask, inProject, madeUrl } from "./server.js";
import { state, watchClip } from "./store.js";

const USES = {
  gif: "A small looping picture, without sound",
  csv: "A row for each target on each frame",
  json: "Everything, with every name; it can be opened here again",
  mot: "MOTChallenge text",
  cvat: "CVAT for video, XML",
  coco: "A zip of the frames with COCO annotations",
  yolo: "A zip of the frames with YOLO labels",
};

function target(format) {
  const file = state.setup.files[format];
  return { href: madeUrl(state.made.result, file), download: downloadName(file.replace("video", "tracked")) };
}

function download(format) {
  const words = format.toUpperCase();
  const look = { className: "button quiet", title: USES[format] ?? "" };
  if (state.made.formats.includes(format)) return el("a", { ...look, ...target(format) }, words);
  const onclick = attempt(async () => {
    if (await run({ kind: "export", format })) el("a", target(format)).click();
  });
  return el("button", { ...look, onclick }, words);
}

// A download that the server refuses fails outside the page, so ask whether it will.
addEventListener("click", (event) => {
  if (closest(event, "a[download]")) ask("GET", inProject("/made")).catch(report);
});

watchClip(["made"], ({ made, setup }) => {
  if (!made?.result) return;
  Object.assign($("#download"), target("mp4"));
  $("#formats").replaceChildren(
    ...Object.keys(setup.files)
      .filter((format) => format !== "mp4")
      .map(download),
  );
});
