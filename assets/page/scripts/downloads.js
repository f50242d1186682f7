// The result in each format. The slow ones are made when they are asked for.

import { $, el } from "./dom.js";
import { editsDone, render } from "./edits.js";
import { run } from "./job.js";
import { attempt } from "./notices.js";
import { downloadName, fetchMade } from "./project.js";
import { whenChecked } from "./review.js";
import { madeUrl } from "./server.js";
import { state, watch } from "./store.js";

const USES = {
  gif: "A small looping picture, without sound",
  csv: "A row for each target on each frame",
  json: "Everything, with every name; it can be opened here again",
  mot: "MOTChallenge text",
  cvat: "CVAT for video, XML",
  coco: "A zip of the frames with COCO annotations",
  yolo: "A zip of the frames with YOLO labels",
  masks: "A zip with a picture of the masks for each frame",
};

function target(format) {
  const file = state.setup.files[format];
  return { href: madeUrl(state.made.result, file), download: downloadName(file.replace("video", "tracked")) };
}

async function save(format) {
  const isReady = () => state.made.formats.includes(format);
  await editsDone();
  await fetchMade(); // a download that the server refuses would fail outside the page
  if (!isReady() && !(await render())) return;
  if (isReady() || (await run({ kind: "export", format }))) el("a", target(format)).click();
}

/** What holds pictures waits until the blur has been checked. */
const download = attempt((format) =>
  state.setup.tables.includes(format) ? save(format) : whenChecked("Download", () => save(format)),
);

const button = (format) =>
  el(
    "button",
    { className: "button quiet", title: USES[format] ?? "", onclick: () => download(format) },
    format.toUpperCase(),
  );

$("#download").onclick = () => download(state.summary.video);

watch(["setup"], ({ setup: { files, tables, exports } }) => {
  const others = Object.keys(files).filter((format) => [...tables, ...exports].includes(format));
  $("#formats").replaceChildren(...others.map(button));
});
