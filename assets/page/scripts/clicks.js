// One gesture does one thing. A click often puts another button under the pointer: Stop where Track was, or
// the next link's bin. The second half of a double click must not press that.

import { closest } from "./dom.js";

const DOUBLE_CLICK_MILLISECONDS = 500;
let last = { control: null, at: -Infinity };

addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // by the keyboard, or by a script
    const control = closest(event, "button, a");
    if (event.detail > 1 && control && control !== last.control) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { control, at: performance.now() };
  },
  true,
);

// Nor may an Enter that is held down press whatever gets the focus next.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);

/** Not every touch screen counts taps, so buttons that have just changed are also deaf for a moment. */
export function settle(element) {
  const left = last.at + DOUBLE_CLICK_MILLISECONDS - performance.now();
  if (left <= 0) return;
  element.classList.add("settling");
  setTimeout(() => element.classList.remove("settling"), left);
}
