// Recording a clip.

import { $ } from "./dom.js";
import { Refusal } from "./server.js";
import { state } from "./store.js";
import { clock } from "./words.js";

const VIDEO = { facingMode: "environment", width: { ideal: 1280 } };
const dialog = $("#camera-dialog");
const shutter = $("#shutter");

/** Open the camera. `use` gets the file, unless the user cancels. */
export async function record(use) {
  const stream = await openCamera();
  const recorder = new MediaRecorder(stream);
  const parts = [];
  let began;

  recorder.ondataavailable = ({ data }) => {
    parts.push(data);
    if (recorder.state !== "recording") return;
    const seconds = (performance.now() - began) / 1000;
    shutter.textContent = `Stop and use it · ${clock(seconds)}`;
    if (seconds >= state.setup.limits.clip_seconds) recorder.stop();
  };
  recorder.onstop = () => {
    if (!dialog.open) return;
    dialog.close();
    use(new File(parts, `recording.${parts[0]?.type.includes("mp4") ? "mp4" : "webm"}`));
  };
  shutter.onclick = () => {
    if (recorder.state === "recording") return recorder.stop();
    began = performance.now();
    recorder.start(200);
    shutter.textContent = "Stop and use it";
  };
  shutter.textContent = "Start recording";
  dialog.onclose = () => {
    for (const track of stream.getTracks()) track.stop();
  };
  $("#viewfinder").srcObject = stream;
  dialog.showModal();
}

async function openCamera() {
  const withSound = (audio) => navigator.mediaDevices.getUserMedia({ video: VIDEO, audio });
  try {
    return await withSound(true).catch(() => withSound(false));
  } catch {
    throw new Refusal("the camera cannot be opened; allow it in the browser, on an https or local address");
  }
}
