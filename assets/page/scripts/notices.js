// Telling the user what went wrong, or what happened.

import { $ } from "./dom.js";
import { Refusal } from "./server.js";
import { sentence } from "./words.js";

const NEWS_MILLISECONDS = 4000;
const notice = $("#notice");
let fading;

/** An error stays until it is dismissed or the user tries something else. */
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

/** An action whose refusal is shown to the user. */
export const attempt =
  (action) =>
  async (...given) => {
    dismiss();
    try {
      await action(...given);
    } catch (error) {
      if (error instanceof Refusal) tell(error.message, "error");
      else if (error.name !== "AbortError") throw error;
    }
  };

$("button", notice).onclick = dismiss;
