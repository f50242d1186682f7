// Telling the user what went wrong, or what happened.

import { $, closest } from "./dom.js";
import { Refusal, UNREACHABLE } from "./server.js";
import { watch } from "./store.js";
import { sentence } from "./words.js";

const NEWS_MILLISECONDS = 4000;
// When one of these changes, the user has moved on from whatever was refused.
/** @type {Parameters<typeof watch>[0]} */
const STEPS = [
  "locked",
  "screen",
  "project",
  "view",
  "awaited",
  "targets",
  "start",
  "stop",
  "effort",
  "fixes",
];
const notice = $("#notice");
let fading;

/** An error stays until it is over, it is dismissed or the user moves on. */
export function tell(message, kind = "news") {
  clearTimeout(fading);
  // Everything outside an open dialog is dimmed and deaf.
  ($("dialog[open]") ?? document.body).append(notice);
  $("span", notice).textContent = sentence(message);
  notice.dataset.kind = kind;
  notice.hidden = false;
  if (kind === "news") fading = setTimeout(dismiss, NEWS_MILLISECONDS);
}

function dismiss() {
  notice.hidden = true;
}

/** Take back a message, if it is still the one that shows. */
export function retract(message) {
  if ($("span", notice).textContent === sentence(message)) dismiss();
}

function dismissError() {
  if (notice.dataset.kind === "error") dismiss();
}

/** Show a refusal. One that asks for the password shows as the field for it. */
export function report(error) {
  if (error instanceof Refusal) error.status === 401 || tell(error.message, "error");
  else if (error.name !== "AbortError") throw error;
}

/** An action whose refusal is shown to the user. */
export const attempt =
  (action) =>
  async (...args) => {
    dismiss();
    try {
      await action(...args);
    } catch (error) {
      report(error);
    }
  };

$("button", notice).onclick = dismiss;
addEventListener("input", dismissError);
addEventListener("close", (event) => closest(event, "dialog")?.contains(notice) && dismiss(), true);
addEventListener("online", () => retract(UNREACHABLE));
watch(STEPS, dismissError);
watch(["reachable"], ({ reachable }) => reachable && retract(UNREACHABLE));
