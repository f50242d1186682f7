// The keyboard's focus. A browser drops it when its element is hidden, disabled or redrawn, and the next Tab
// starts from the top. Here it waits on the panel that is showing, and goes back when its control does.

import { $$ } from "./dom.js";

let held = null; // the element that had the focus last
let wanted = () => null; // finds that control, or the one that was drawn in its place
let waitingOn = null;

const isUsable = (element) =>
  Boolean(element?.getClientRects().length) && !element.disabled && !element.closest("[inert]");

function finderOf(element) {
  if (element.id || !element.parentElement) return () => element;
  const parent = finderOf(element.parentElement);
  const place = [...element.parentElement.children].indexOf(element);
  return () => (element.isConnected ? element : parent()?.children[place]);
}

function landing() {
  const places = ["dialog[open]", "#lock input", "#start", ".panel"];
  return places.flatMap($$).find(isUsable);
}

function keepFocus() {
  if (!held || (held !== waitingOn && isUsable(held))) return;
  const control = wanted();
  if (isUsable(control) && control.tabIndex >= 0) return control.focus({ preventScroll: true });
  if (isUsable(held)) return;
  waitingOn = landing();
  waitingOn?.focus({ preventScroll: true });
}

addEventListener("focusin", ({ target }) => {
  held = target;
  if (target !== waitingOn) [wanted, waitingOn] = [finderOf(target), null];
});

new MutationObserver(keepFocus).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["hidden", "disabled", "inert", "open", "class"],
});
