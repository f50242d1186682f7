// The first screen: choosing, dropping or recording a clip, and the examples.

import { record } from "./camera.js";
import { $, el, icon, onFiles } from "./dom.js";
import { afterwards, run } from "./job.js";
import { attempt } from "./notices.js";
import { fetchMade, mayReplace, openProject } from "./project.js";
import { address, ask, Refusal } from "./server.js";
import { state, update, watch } from "./store.js";

let opening = null; // an AbortController, while a clip is on its way

/** @param {(signal: AbortSignal) => Promise<Server["Opened"]>} send */
async function whileOpening(words, send) {
  if (opening) throw new Refusal("a clip is already on its way; wait for it or cancel it");
  opening = new AbortController();
  showOpening(words);
  try {
    return await send(opening.signal);
  } finally {
    opening = null;
    showOpening(null);
  }
}

function showOpening(words, share = null) {
  $("#choosing").hidden = Boolean(words);
  $("#uploading").hidden = !words;
  $("#upload-words").textContent = words;
  if (share === null) $("#upload-bar").removeAttribute("value");
  else $("#upload-bar").value = share;
}

const upload = attempt(async ([file]) => {
  const most = state.setup.limits.clip_mb;
  if (file.size > most * 1e6) throw new Refusal(`${file.name} is over ${most} MB; trim or shrink it first`);
  if (!(await mayReplace())) return;
  const onProgress = (share) =>
    share < 1 ? showOpening("Uploading", share) : showOpening("Reading the clip");
  const send = (signal) =>
    ask("POST", "api/projects", file, { query: { name: file.name }, onProgress, signal });
  await openProject(await whileOpening("Uploading", send));
});

const tryExample = attempt(async (name, { request }) => {
  if (!(await mayReplace())) return;
  const send = (signal) => ask("POST", address("api/examples/{name}", name), undefined, { signal });
  await openProject(await whileOpening("Opening the example", send), request);
  await fetchMade();
  if (state.summary) afterwards.track();
  else await run(request);
});

function exampleCard([name, example]) {
  const poster = el("img", { src: `api/examples/${name}/poster`, alt: "" });
  return el(
    "button",
    { className: "example", "data-example": name, onclick: () => tryExample(name, example) },
    el("span", { className: "poster" }, poster, icon("play")),
    el("strong", {}, example.title),
    el("span", { className: "note" }, example.note),
  );
}

onFiles($("#clip-file"), upload);
$("#choose-clip").onclick = () => $("#clip-file").click();
$("#record").onclick = attempt(() => record((file) => upload([file])));
$("#cancel-upload").onclick = () => opening?.abort();

// A file that is dropped beside its mark would otherwise replace the page.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (!state.setup || $("dialog[open]")) return;
    update({ screen: "start", playing: false });
    $("#drop").classList.toggle("over", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) upload(event.dataTransfer.files);
  });
}

watch(["setup"], ({ setup: { examples, limits } }) => {
  $("#examples").replaceChildren(...Object.entries(examples).map(exampleCard));
  $("#upload-limits").textContent =
    `MP4, MOV, WebM, GIF and more, up to ${limits.clip_mb} MB. It is private until you share it, and is deleted after ` +
    `${limits.keep_hours} hours.`;
});
