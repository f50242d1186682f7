// The open clip: opening it, finding it again after a reload, and deleting it.

import { $ } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { ask, inProject, madeUrl } from "./server.js";
import { frameAt, recall, remember, state, update, watch } from "./store.js";

const NO_CLIP = {
  project: null,
  clip: null,
  view: "edit",
  frame: 0,
  shown: null,
  playing: false,
  targets: [],
  selected: null,
  found: null,
  start: 0,
  stop: 0,
  ownClasses: null,
  job: null,
  awaited: false,
  made: null,
  summary: null,
  opened: null,
  fix: null,
};

/** Make an upload the open clip, in place of the last one, whose shared links stay. */
export async function openProject({ id, clip, own_classes }, order = state.setup.defaults) {
  if (state.project) await ask("DELETE", inProject("?keep_links=true")).catch(() => {}); // or else it expires
  const { targets, method, classes, effort, auto, start } = order;
  const frame = targets[0]?.keyframes[0].frame ?? start;
  update(NO_CLIP);
  update({ project: id, clip, frame, targets, method, classes, effort, auto, ownClasses: own_classes });
  const most = state.setup.limits.clip_seconds;
  const stop = clip.times.at(-1) > most ? Math.max(1, frameAt(most)) : clip.times.length - 1;
  update({ start, stop: order.stop ?? stop, screen: "studio" });
}

/** Go back to the clip that this tab had, if it is still there. */
export async function restore() {
  const draft = recall("sessionStorage", "draft");
  if (!draft?.project) return;
  const clip = await ask("GET", `api/projects/${draft.project}/clip`).catch((error) => {
    if (error.status === 404) remember("sessionStorage", "draft", null);
    throw error;
  });
  update({ ...draft, clip, view: "edit" });
  await fetchMade();
  update({ screen: "studio", view: state.summary && draft.view !== "edit" ? "result" : "edit" });
}

export async function fetchMade() {
  const { project } = state;
  const made = await ask("GET", inProject("/made"));
  const isNew = made.result && made.result !== state.made?.result;
  const summary = isNew ? await ask("GET", madeUrl(made.result, "summary.json")) : state.summary;
  if (project === state.project) update({ made, summary });
}

export const fetchLinks = async () => update({ links: await ask("GET", "api/links") });

/** A name for a download, after the clip's own. */
export const downloadName = (ending) => `${state.clip.name.replace(/\.[^.]*$/, "")}-${ending}`;

$("#new-clip").onclick = () => update({ screen: "start", playing: false });
$("#back-to-clip").onclick = () => update({ screen: "studio" });
$("#delete-clip").onclick = () => $("#delete-dialog").showModal();
$("#confirm-delete").onclick = attempt(async () => {
  await ask("DELETE", inProject());
  update({ ...NO_CLIP, screen: "start" });
  await fetchLinks();
  tell("the clip and all that was made from it are deleted");
});

watch(["screen", "clip"], ({ screen, clip }) => {
  $("#start").hidden = screen !== "start";
  $("#studio").hidden = $("#clip-actions").hidden = screen !== "studio";
  $("#back-to-clip").hidden = $("#replaces").hidden = screen !== "start" || !clip;
  $("#clip-name").textContent = screen === "studio" ? clip?.name : "";
  scrollTo(0, 0);
});
