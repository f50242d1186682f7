// The open clip: opening it, finding it again after a reload, and deleting it.

import { $ } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { address, ask, fetchSummary, inProject, withoutProjectRequests } from "./server.js";
import { frameAt, recall, remember, state, update, WHOLE_PICTURE } from "./store.js";

const TRACKED_WITH = ["method", "effort", "classes", "start", "stop"];

/** @type {Partial<typeof state>} */
const NO_CLIP = {
  project: null,
  clip: null,
  view: "edit",
  frame: 0,
  shown: null,
  playing: false,
  zoom: WHOLE_PICTURE,
  targets: [],
  selected: null,
  found: null,
  looking: false,
  start: 0,
  stop: 0,
  ownClasses: null,
  job: null,
  awaited: false,
  made: null,
  summary: null,
  opened: null,
  fixes: [],
  doubt: null,
  afresh: false,
  gauges: null,
  gauge: null,
  measured: null,
};

/** Whether another clip may take the open one's place. If that would lose a result, the user is asked. */
export async function mayReplace() {
  const { result, made_earlier, comparison, workings } = state.made ?? {};
  if (!((result && !made_earlier) || comparison || workings)) return true;
  const dialog = $("#replace-dialog");
  $("#replace-name").textContent = state.clip.name;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => (dialog.onclose = closed));
  if (dialog.returnValue === "keep") update({ screen: "editor" });
  return dialog.returnValue === "replace";
}

/** Make an upload the open clip, in place of the last one, whose shared links stay. */
export async function openProject(opened, request) {
  if (state.project) await deleteProject({ keep_links: "true" }).catch(() => {}); // or else it expires
  show(opened, request);
}

function deleteProject(query) {
  return withoutProjectRequests(() => ask("DELETE", inProject(""), undefined, { query }));
}

/** @param {Server["Opened"]} opened */
function show({ id, clip, own_classes }, request = state.setup.defaults) {
  const { targets, method, classes, effort, auto, start } = request;
  const frame = targets[0]?.keyframes[0].frame ?? start;
  update(NO_CLIP);
  update({ project: id, clip, frame, targets, method, classes, effort, auto, ownClasses: own_classes });
  const most = state.setup.limits.clip_seconds;
  const stop = clip.times.at(-1) > most ? Math.max(1, frameAt(most)) : clip.times.length - 1;
  update({ start, stop: request.stop ?? stop, screen: "editor" });
}

/** The address at which another tab takes a clip over. A browser never sends a fragment to a server. */
export const addressOf = (project) => `./#clip=${project}`;

/** Open a clip that another tab uploaded. */
export async function takeOver(project) {
  const opened = await ask("GET", address("api/projects/{project_id}", project));
  show(opened, opened.request ?? undefined);
  await fetchMade();
  if (state.summary) update({ view: "result" });
}

/** Go back to the clip that this tab had or was handed, if it is still there. */
export async function restore() {
  const handed = location.hash.match(/^#clip=([0-9a-f]{32})$/)?.[1];
  if (handed) {
    history.replaceState(null, "", location.pathname + location.search);
    return takeOver(handed);
  }
  const draft = recall("sessionStorage", "draft");
  if (!draft?.project) return;
  const clip = await ask("GET", address("api/projects/{project_id}/clip", draft.project)).catch((error) => {
    if (error.status === 404) remember("sessionStorage", "draft", null);
    throw error;
  });
  update({ ...draft, clip, view: "edit" });
  await fetchMade();
  const tab = ["edit", "measure"].includes(draft.view) ? draft.view : "result";
  update({ ...draft, screen: "editor", view: state.summary ? tab : "edit" });
}

export async function fetchMade() {
  const { project } = state;
  const made = await ask("GET", inProject("/made"));
  const isNew = made.result && made.result !== state.made?.result;
  const summary = isNew ? /** @type {Server["Summary"]} */ (await fetchSummary(made.result)) : state.summary;
  if (project !== state.project) return;
  // The options follow a result that was opened or brought back, so that Track goes on from it.
  const moved = TRACKED_WITH.filter((key) => summary?.[key] !== state.summary?.[key]);
  const opened = summary?.tracks.some(({ id }) => id === state.opened) ? state.opened : null;
  update({ made, summary, opened, ...Object.fromEntries(moved.map((key) => [key, summary[key]])) });
}

export const fetchLinks = async () => update({ links: await ask("GET", "api/links") });

/** A name for a download, after the clip's own. */
export const downloadName = (ending) => `${state.clip.name.replace(/\.[^.]*$/, "")}-${ending}`;

$("#delete-clip").onclick = () => $("#delete-dialog").showModal();
$("#confirm-delete").onclick = attempt(async () => {
  await deleteProject();
  update({ ...NO_CLIP, screen: "start" });
  await fetchLinks();
  tell("the clip and all that was made from it are deleted");
});
