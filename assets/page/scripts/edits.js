// Edits of the result, with Undo and Redo. They do not wait for a new video.

import { $, $$, closest } from "./dom.js";
import { run } from "./job.js";
import { attempt } from "./notices.js";
import { fetchMade } from "./project.js";
import { ask, inProject } from "./server.js";
import { isRendered, state, watchClip } from "./store.js";

let pending = Promise.resolve();

/**
 * Edits go one at a time. Each request is put together in its turn, from the result as it is then.
 * @param {() => EditRequest | false} request
 */
export function edit(request) {
  const done = pending.then(async () => {
    const body = request();
    if (!body) return;
    await ask("POST", inProject("/edits"), body);
    await fetchMade();
  });
  pending = done.catch(() => {});
  return done;
}

export const editsDone = () => pending;

/** Whether the result has its video, once this has drawn any that is missing. */
export async function render() {
  await editsDone();
  return isRendered() || run({ kind: "render" });
}

const undo = attempt(() => edit(() => state.made.can_undo && { kind: "undo" }));
const redo = attempt(() => edit(() => state.made.can_redo && { kind: "redo" }));

$("#undo").onclick = undo;
$("#redo").onclick = redo;
$("#render").onclick = attempt(render);

addEventListener("keydown", (event) => {
  const buttons = { z: event.shiftKey ? "#redo" : "#undo, #undo-click", y: "#redo" }[
    event.key?.toLowerCase()
  ];
  if (!buttons || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const button = $$(buttons).find((one) => one.offsetParent);
  if (!button || closest(event, "input") || $("dialog[open]")) return;
  event.preventDefault();
  button.onclick(null); // also one that a step on its way is about to enable
});

watchClip(["made", "view", "job"], ({ made, view, job }) => {
  const hasSteps = made?.can_undo || made?.can_redo;
  $("#steps").hidden = !["result", "measure"].includes(view) || Boolean(job) || (!hasSteps && isRendered());
  $("#undo").disabled = !made?.can_undo;
  $("#redo").disabled = !made?.can_redo;
  $("#render").hidden = isRendered();
});
