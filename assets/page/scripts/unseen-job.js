// A job whose tab was closed: the way back to its clip, and Stop.

import { $ } from "./dom.js";
import { BUSY, fetchUnseenJob, resume } from "./job.js";
import { attempt, report, retract } from "./notices.js";
import { addressOf, takeOver } from "./project.js";
import { address, ask, ignoring } from "./server.js";
import { state, watch } from "./store.js";

const CHECK_MILLISECONDS = 2000;
const banner = $("#unseen-job");
const check = () => state.setup && !state.locked && fetchUnseenJob().catch(ignoring(0)).catch(report);

$("button", banner).onclick = attempt(async () => {
  await ask("DELETE", address("api/projects/{project_id}/job", state.unseenJob.project)).catch(ignoring(404));
  await fetchUnseenJob();
});

// A tab that has a clip of its own keeps it, and the link opens another tab.
$("a", banner).onclick = attempt(async (event) => {
  if (state.clip) return;
  event.preventDefault();
  await takeOver(state.unseenJob.project);
  await resume();
});

addEventListener("focus", check);
setInterval(() => !banner.hidden && state.unseenJob.active && check(), CHECK_MILLISECONDS);

watch(["unseenJob", "project", "locked"], ({ unseenJob: job, project, locked }) => {
  banner.hidden = !job || job.project === project || locked;
  if (!job?.active) retract(BUSY);
  if (!job) return;
  $("span", banner).textContent =
    `Your job on ${job.clip_name} ${job.active ? "is under way" : "has ended"}.`;
  $("a", banner).href = addressOf(job.project);
  $("button", banner).hidden = !job.active;
});
