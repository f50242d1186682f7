// Where the page starts. Each panel's module sets itself up as it loads.

import "./start.js";
import "./targets.js";
import "./options.js";
import "./result.js";
import "./tracks.js";
import "./downloads.js";
import "./sharing.js";
import "./compare.js";
import { $ } from "./dom.js";
import { resume } from "./job.js";
import { attempt } from "./notices.js";
import { fetchLinks, restore } from "./project.js";
import { Refusal, ask } from "./server.js";
import { state, update, watch } from "./store.js";

async function begin() {
  const setup = await ask("GET", "api/setup").catch((error) => {
    if (error.status !== 401) throw error;
  });
  $("#lock").hidden = Boolean(setup);
  if (!setup) return $("#lock input").focus();
  update({ setup });
  try {
    await Promise.all([restore(), fetchLinks()]);
  } finally {
    if (!state.clip) update({ screen: "start" });
  }
  await resume();
}

$("#lock").onsubmit = attempt(async (event) => {
  event.preventDefault();
  await ask("POST", "login", new FormData(event.target)).catch((error) => {
    throw error.status ? new Refusal("that is not the password") : error;
  });
  await begin();
});

for (const view of ["edit", "result"]) $(`#tab-${view}`).onclick = () => update({ view });

watch(["screen", "view", "job", "summary"], ({ view, job, summary }) => {
  const panel = job ? "job" : view;
  for (const name of ["edit", "result", "fix", "job"]) $(`#${name}-panel`).hidden = name !== panel;
  for (const name of ["edit", "result"]) $(`#tab-${name}`).ariaPressed = name === view;
  $("#tabs").hidden = !summary || !["edit", "result"].includes(panel);
});

attempt(begin)();
