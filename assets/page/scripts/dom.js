// Building the page. Text only ever enters as text nodes, so nothing that a user names can become markup.

/** @type {<Selector extends string>(selector: Selector, within?: ParentNode) => Found<Selector>} */
export const $ = (selector, within = document) => /** @type {any} */ (within.querySelector(selector));

/** @type {<Selector extends string>(selector: Selector) => Found<Selector>[]} */
export const $$ = (selector) => /** @type {any} */ ([...document.querySelectorAll(selector)]);

/** For an id that is put together at run time, which `tsc` cannot check. */
export const byId = (id) => document.getElementById(id);

/** The nearest match from an event's target upwards. @type {(event: Event, selector: string) => HTMLElement} */
export const closest = ({ target }, selector) => /** @type {Element} */ (target).closest(selector);

/**
 * An element. Properties with a hyphen are attributes; `style` is an object.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties]
 */
export function el(tag, { style = {}, ...properties } = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  setStyle(element, style);
  element.append(...children.filter(Boolean));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function setStyle(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
}

export const icon = (name) => svg("svg", { class: "icon" }, svg("use", { href: `page/icons.svg#${name}` }));

export const iconButton = (name, label, onclick) =>
  el("button", { className: "round quiet", "aria-label": label, title: label, onclick }, icon(name));

/** A button that is one of a set, of which the chosen ones are pressed. */
export const choice = (text, chosen, onclick) => el("button", { "aria-pressed": chosen, onclick }, text);

/** Give `parent` one child for each item, keeping the children that it has, and so their focus. */
export function keepChildren(parent, items, make, fill) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  for (const [place, item] of items.entries()) {
    fill(parent.children[place] ?? parent.appendChild(make(place)), item, place);
  }
}

/** Replace the children, and put the focus back where it was among them. */
export function replaceChildren(parent, children) {
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  children[focused]?.focus();
}

/** Set a field, unless the user is typing in it. */
export function setField(input, value) {
  if (input !== document.activeElement) input.value = value;
}

/** @type {<Field extends HTMLElement>(field: Field, use: (field: Field) => unknown) => void} */
export function onChange(field, use) {
  field.onchange = () => use(field);
}

/** Call `use` with the chosen files. The same file can be chosen twice. */
export function onFiles(input, use) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) use(files);
  };
}

/** Whether a key is for the page as a whole, and not for a field, a dialog or the browser. */
export const isShortcut = (event) =>
  !(event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey) &&
  !closest(event, "input, select, video") &&
  !$("dialog[open]");

/** Follow one pointer from its press to its release, wherever it goes. */
export function drag(element, press, onMove, onRelease = (_release) => {}, onCancel = () => {}) {
  const listening = new AbortController();
  const on = (type, listener) =>
    element.addEventListener(
      type,
      (event) => event.pointerId === press.pointerId && listener(event),
      listening,
    );
  element.setPointerCapture(press.pointerId);
  on("pointermove", onMove);
  on("pointerup", (event) => {
    listening.abort();
    onRelease(event);
  });
  on("pointercancel", () => {
    listening.abort();
    onCancel();
  });
  // Or a quick drag counts as a fling, and Chrome spends the next tap on stopping that.
  // A touch's events go to where it began, even once a redraw has taken that out of the page.
  press.target.addEventListener(
    "touchmove",
    (event) => event.cancelable && event.preventDefault(),
    listening,
  );
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const percent = (share) => `${100 * share}%`;
