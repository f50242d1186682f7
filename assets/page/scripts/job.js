// Running a job: the place in the queue, the live picture, the time left and Stop.

import { $, el, keepChildren, setStyle } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { placeBox } from "./pictures.js";
import { fetchMade } from "./project.js";
import { ask, inProject, Refusal } from "./server.js";
import { colourOf, state, update, watchClip } from "./store.js";
import { counted, isNamed, spoken } from "./words.js";

export const BUSY = "you already have a job under way; wait for it or stop it"; // as the server says it
const RETRY_MILLISECONDS = 1000;
const STAGES = {
  tracking: "Tracking",
  outlining: "Finding the outlines",
  rendering: "Drawing the video",
  exporting: "Packing the frames",
};

/** What to do when a job of each kind ends well. Panels add their own. */
export const afterwards = {};

const isActive = (job) => ["waiting", "running"].includes(job?.state);

export const fetchUnseenJob = async () => update({ unseenJob: await ask("GET", "api/unseen-job") });

/**
 * Whether the job ended well.
 * @param {JobRequest} request
 */
export async function run(request) {
  if (state.job) throw new Refusal(BUSY);
  // Awaited from before it is sent, since the page may be reloaded before the answer comes.
  update({ job: { state: "running", share: 0 }, awaited: true, playing: false });
  let job;
  try {
    job = await ask("POST", inProject("/job"), request);
  } catch (error) {
    update({ job: null, awaited: false });
    if (error.status !== 429) throw error;
    await fetchUnseenJob(); // so that the job in the way shows, with its Stop
    if (state.unseenJob?.active) scrollTo(0, 0);
    if (state.unseenJob?.project !== state.project || !state.unseenJob.active) throw error;
    await resume();
    return false;
  }
  update({ unseenJob: null });
  return follow(job);
}

/** Take up the open clip's job, if it is under way or its end has not been shown. */
export async function resume() {
  if (state.job) return;
  const isOwed = state.awaited || state.unseenJob?.project === state.project;
  const job = await ask("GET", inProject("/job"));
  if (!isOwed && !isActive(job)) return;
  update({ awaited: true, unseenJob: state.unseenJob?.project === state.project ? null : state.unseenJob });
  await follow(job);
}

/** @param {Server["JobView"]} job */
async function follow(job) {
  const { project } = state;
  try {
    while (isActive(job)) {
      update({ job });
      job = await ask("GET", inProject("/job")).catch(unlessOffline(job));
      if (project !== state.project) return false;
    }
    await fetchMade();
  } catch (error) {
    if (project === state.project) throw error;
    return false;
  } finally {
    if (project === state.project) update({ job: null });
  }
  update({ awaited: false });
  if (!job) throw new Refusal("the server has forgotten this job; if there is no result, start it again");
  if (job.state === "failed") throw new Refusal(job.error);
  if (job.state === "stopped") tell(job.error);
  else await afterwards[job.kind]?.(job);
  return job.state === "done";
}

// A phone that was locked, or is between networks, carries on from where it was.
const unlessOffline = (job) => async (error) => {
  if (error.status !== 0) throw error;
  await new Promise((wake) => setTimeout(wake, RETRY_MILLISECONDS));
  return job;
};

$("#stop").onclick = attempt(() => ask("DELETE", inProject("/job")));

watchClip(["job"], ({ job }) => {
  $("#controls").inert = $("#overlay").inert = Boolean(job);
  if (!job) $("#glimpse").hidden = true;
  else showProgress(job);
});

/** @param {typeof state.job} job */
function showProgress({ state: standing, ahead, stage, share, seconds_left: left, glimpse }) {
  const waiting = standing === "waiting";
  const ring = $("#job-ring");
  ring.ariaValueNow = `${Math.round(100 * share)}`;
  setStyle(ring, { "--share": share });
  $("span", ring).textContent = waiting ? `#${ahead + 1}` : `${ring.ariaValueNow}%`;
  $("#job-stage").textContent = waiting
    ? `${counted(ahead, "job")} ahead of you`
    : (STAGES[stage] ?? "Starting");
  $("#job-left").textContent = left ? `About ${spoken(left)} left` : "";
  if (!glimpse) return;
  $("#glimpse").hidden = false;
  $("#glimpse img").src = glimpse.picture;
  const make = () => el("div", { className: "box" }, el("span", { className: "tag" }));
  keepChildren($("#glimpse div"), glimpse.sightings, make, (element, { id, box, label, state: seen }) => {
    placeBox(element, box, colourOf(id));
    element.classList.toggle("unsure", seen !== "tracked");
    element.firstChild.textContent = isNamed(label) ? label : "";
  });
}
