// Where the page starts. Each panel's module sets itself up as it loads.

import "./focus.js";
import "./start.js";
import "./targets.js";
import "./options.js";
import "./result.js";
import "./looks.js";
import "./tracks.js";
import "./tracked.js";
import "./measure.js";
import "./downloads.js";
import "./sharing.js";
import "./compare.js";
import "./workings.js";
import "./unseen-job.js";
import { $ } from "./dom.js";
import { fetchUnseenJob, resume } from "./job.js";
import { attempt } from "./notices.js";
import { isFramed, offerOwnTab } from "./own-tab.js";
import { fetchLinks, restore } from "./project.js";
import { closeDialogs } from "./screens.js";
import { ask, ignoring, Refusal } from "./server.js";
import { state, update, watch } from "./store.js";

async function begin(setup) {
  update({ setup, locked: false });
  try {
    await Promise.all([state.clip || restore(), fetchLinks(), fetchUnseenJob()]);
  } finally {
    if (!state.clip) update({ screen: "start" });
  }
  if (state.clip) await resume();
}

$("#lock").onsubmit = attempt(async (event) => {
  event.preventDefault();
  await ask("POST", "login", new FormData(event.target));
  const setup = await ask("GET", "api/setup").catch(ignoring(401));
  if (setup) {
    event.target.reset();
    return begin(setup);
  }
  offerOwnTab();
  const remedy = isFramed ? "open the page in its own tab" : "allow cookies for this site";
  throw new Refusal(`the password is right, but this browser refuses the page's cookie; ${remedy}`);
});

// The server also asks for its password in the middle of a visit, after a restart.
watch(["locked"], ({ locked }) => {
  if (!locked) return;
  closeDialogs();
  update({ playing: false });
  $("#lock input").focus();
});

attempt(async () => begin(await ask("GET", "api/setup")))();
