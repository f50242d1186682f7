// What the screen shows: an exact frame from the server, or the result's video. And the transport below it.

import { $, clamp, closest, icon, isShortcut, onChange, setField, setStyle } from "./dom.js";
import { report, retract } from "./notices.js";
import { ask, frameUrl, loadPicture, madeUrl } from "./server.js";
import {
  checksBlur,
  extent,
  frameAt,
  isRendered,
  showsVideo,
  state,
  update,
  watch,
  watchClip,
} from "./store.js";
import { clock } from "./words.js";

const picture = $("#picture");
const player = $("#player");
let loading = false;
let failure = null; // why the last frame did not arrive

export function seek(wanted) {
  const [start, stop] = extent();
  update({ frame: clamp(Math.round(wanted), start, stop - 1), playing: false });
  if (showsVideo()) cuePlayer();
}

function cuePlayer() {
  const { times } = state.clip;
  player.currentTime = (times[state.frame] + times[state.frame + 1]) / 2 - times[state.summary.start];
}

/** One request at a time, always for the frame that is wanted now, so a fast drag never queues. */
async function showFrame() {
  if (loading) return;
  loading = true;
  while (state.clip && !showsVideo() && state.shown !== state.frame) {
    const { project, frame } = state;
    const next = new Image();
    const arrived = await loadPicture(next, frameUrl(frame));
    if (project !== state.project) continue;
    if (!arrived) {
      update({ playing: false });
      if (arrived === false) explain(frameUrl(frame));
      break;
    }
    if (failure) retract(failure.message);
    failure = null;
    picture.src = next.src;
    update({ shown: frame });
  }
  loading = false;
}

/** A picture or a video cannot say why it failed. */
const explain = (url) => ask("GET", url).catch((error) => report((failure = error)));

function playFrames() {
  const { times } = state.clip;
  const [start, stop] = state.view === "edit" ? [state.start, state.stop] : extent();
  const from = times[state.frame >= start && state.frame < stop - 1 ? state.frame : start];
  const began = performance.now();
  requestAnimationFrame(function tick() {
    if (!state.playing || showsVideo()) return;
    const frame = Math.min(stop - 1, frameAt(from + (performance.now() - began) / 1000));
    update({ frame, playing: frame < stop - 1 });
    requestAnimationFrame(tick);
  });
}

function followPlayer() {
  if (!showsVideo() || !player.readyState) return;
  const { start, stop } = state.summary;
  update({ frame: Math.min(stop - 1, frameAt(state.clip.times[start] + player.currentTime)) });
}

async function playVideo() {
  try {
    await player.play();
  } catch (error) {
    if (error.name !== "NotAllowedError" || player.muted) return;
    player.muted = true; // a browser lets a video start by itself only in silence
    await playVideo();
  }
}

player.onloadedmetadata = () => showsVideo() && cuePlayer();
player.onerror = () => state.made && explain(madeUrl(state.made.result, "summary.json"));
player.onseeked = followPlayer;
player.onpause = () => {
  followPlayer();
  if (showsVideo()) update({ playing: !player.paused });
};
player.onplay = () => {
  update({ playing: !player.paused });
  requestAnimationFrame(function tick() {
    if (player.paused) return;
    followPlayer();
    requestAnimationFrame(tick);
  });
};

player.onvolumechange = () => {
  $("#mute").replaceChildren(icon(player.muted ? "silence" : "sound"));
  $("#mute").ariaPressed = `${player.muted}`;
};
player.onfullscreenchange = () => (player.controls = document.fullscreenElement === player);

$("#mute").onclick = () => (player.muted = !player.muted);
$("#enlarge").onclick = () => (player.requestFullscreen ?? player.webkitEnterFullscreen).call(player);
$("#play").onclick = () => update({ playing: !state.playing });
$("#step-back").onclick = () => seek(state.frame - 1);
$("#step-on").onclick = () => seek(state.frame + 1);
onChange($("#frame"), (field) => {
  seek(field.valueAsNumber || 0);
  field.valueAsNumber = state.frame;
});

addEventListener("keydown", (event) => {
  if (!isShortcut(event) || state.screen !== "editor" || state.job) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) seek(state.frame + step * (event.shiftKey ? 10 : 1));
  else if (event.key === " " && !closest(event, "button, a, summary")) $("#play").click();
  else return;
  event.preventDefault();
});

watch(["clip"], () => picture.removeAttribute("src"));
watchClip([], ({ clip }) => setStyle($("#screen"), { "--aspect": clip.width / clip.height }));
watchClip(["frame", "view", "made"], showFrame);
watchClip(["locked"], ({ locked }) => {
  if (locked) return;
  if (player.error) player.load();
  showFrame();
});

watch(["made"], ({ made, summary, setup }) => {
  if (!made?.result) player.removeAttribute("src");
  if (!isRendered()) return;
  const source = madeUrl(made.result, setup.files[summary.video]);
  if (player.getAttribute("src") !== source) player.src = source;
  player.classList.toggle("chequered", summary.video === "webm");
});

watchClip(["view", "made"], ({ view }) => {
  player.hidden = $("#mute").hidden = $("#enlarge").hidden = !showsVideo();
  picture.hidden = showsVideo();
  $("#overlay").hidden = !(["edit", "fix"].includes(view) || checksBlur());
  seek(state.frame);
});

watch(["playing"], ({ playing }) => {
  $("#play").replaceChildren(icon(playing ? "pause" : "play"));
  $("#play").ariaLabel = playing ? "Pause" : "Play";
  if (!playing) player.pause();
  else if (showsVideo()) playVideo();
  else playFrames();
});

watchClip(["frame"], ({ clip, frame }) => {
  $("#clock").textContent = `${clock(clip.times[frame])} / ${clock(clip.times.at(-1))}`;
  setField($("#frame"), frame);
});
