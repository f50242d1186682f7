// Which screen and panel show, and the browser's Back and Forward between the screens.

import { settle } from "./clicks.js";
import { $, $$, byId } from "./dom.js";
import { state, update, watch } from "./store.js";

const TABS = /** @type {const} */ (["edit", "result", "measure"]);

export function closeDialogs() {
  for (const dialog of $$("dialog[open]")) dialog.close();
}

$("#new-clip").onclick = () => update({ screen: "start", playing: false });
$("#back-to-clip").onclick = () => update({ screen: "editor" });
for (const view of TABS) byId(`tab-${view}`).onclick = () => update({ view, playing: false });

addEventListener("popstate", () => {
  const screen = (state.clip && history.state) || "start";
  history.replaceState(screen, "");
  closeDialogs();
  update({ screen, playing: false });
});

watch(["screen"], ({ screen }) => {
  if (!history.state) history.replaceState("start", "");
  if (history.state !== screen) history.pushState(screen, "");
});

watch(["screen", "clip", "locked"], ({ clip, locked }) => {
  const screen = locked ? "lock" : state.screen;
  for (const name of ["lock", "start", "editor"]) byId(name).hidden = name !== screen;
  $("#clip-actions").hidden = screen !== "editor";
  $("#back-to-clip").hidden = $("#replaces").hidden = screen !== "start" || !clip;
  $("#clip-name").textContent = screen === "editor" ? clip?.name : "";
  scrollTo(0, 0);
});

watch(["screen", "view", "job", "summary"], ({ view, job, summary }) => {
  const panel = job ? "job" : view;
  if (byId(`${panel}-panel`).hidden) settle($("footer", byId(`${panel}-panel`)));
  for (const name of [...TABS, "fix", "review", "job"]) byId(`${name}-panel`).hidden = name !== panel;
  for (const name of TABS) byId(`tab-${name}`).ariaPressed = `${name === view}`;
  $("#editor").dataset.view = view;
  $("#tabs").hidden = !summary || !TABS.some((tab) => tab === panel);
});
