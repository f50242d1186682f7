// The page's state. Panels change it with `update` and redraw in `watch`; they do not call each other to draw.

/** A zoom's `left` and `top` are the shares of the picture that lie out of view on those sides. */
export const WHOLE_PICTURE = { scale: 1, left: 0, top: 0 };

export const state = {
  setup: /** @type {Server["Setup"]} */ (null), // what the server offers
  locked: false, // whether the server wants its password
  reachable: true, // whether it answered the last request
  screen: /** @type {"start" | "editor"} */ (null),
  project: /** @type {string} */ (null), // its id
  clip: /** @type {Server["ClipFacts"]} */ (null),
  view: /** @type {"edit" | "result" | "fix" | "review" | "measure"} */ ("edit"),
  frame: 0, // the one that is wanted
  shown: /** @type {number} */ (null), // the one that the picture shows, which is the one that boxes are drawn on
  playing: false,
  zoom: WHOLE_PICTURE,

  targets: /** @type {Server["Drawn"][]} */ ([]), // those that are not in the result yet
  afresh: false, // whether Track is to leave the last result out
  selected: /** @type {number} */ (null), // a target's place
  found: /** @type {{frame: number, detections: Server["Detection"][]}} */ (null),
  looking: false, // whether objects are being detected, or a click outlined
  start: 0,
  stop: 0,
  method: /** @type {string} */ (null),
  classes: /** @type {string} */ (null),
  effort: /** @type {string} */ (null),
  auto: /** @type {string} */ (null),
  ownClasses: /** @type {Record<string, number>} */ (null), // how many pictures each has

  job: /** @type {Partial<Server["JobView"]>} */ (null), // while one is under way
  awaited: false, // whether a job was started whose end the user has not seen
  made: /** @type {Server["Made"]} */ (null),
  summary: /** @type {Server["Summary"]} */ (null),
  opened: /** @type {number} */ (null), // the id of the track whose card is open
  fixes: /** @type {Server["Key"][]} */ ([]), // its boxes that have been redrawn
  doubt: /** @type {number} */ (null), // the place of the stretch that is being checked
  tool: "line", // what a drag draws in the Measure tab
  gauges: /** @type {Server["Gauges"]} */ (null), // those that are on their way into the result
  gauge: /** @type {number} */ (null), // the selected one's place
  sketch: /** @type {import("./gauges.js").Gauge[]} */ (null), // all of them, as a drag under way has them
  measured: /** @type {Server["Measured"] & {of: import("./gauges.js").Gauge[]}} */ (null),
  links: /** @type {Server["Link"][]} */ ([]),
  newLink: /** @type {string} */ (null), // the id of the one that Share gave last
  unseenJob: /** @type {Server["UnseenJob"]} */ (null), // this browser's job that is under way, or that ended with no page open
};

// These outlast a reload.
const KEPT = [
  "project",
  "view",
  "frame",
  "targets",
  "afresh",
  "start",
  "stop",
  "method",
  "classes",
  "effort",
  "auto",
  "ownClasses",
  "awaited",
];
const watchers = [];

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const [keys, redraw] of watchers) if (keys.some((key) => changed.includes(key))) redraw(state);
  if (changed.some((key) => KEPT.includes(key))) {
    remember("sessionStorage", "draft", Object.fromEntries(KEPT.map((key) => [key, state[key]])));
  }
}

/** @type {(keys: (keyof typeof state)[], redraw: (now: typeof state) => void) => void} */
export function watch(keys, redraw) {
  watchers.push([keys, redraw]);
}

/** Like `watch`, for what can be drawn only while a clip is open. @type {typeof watch} */
export const watchClip = (keys, redraw) => watch(["clip", ...keys], () => state.clip && redraw(state));

// A browser may deny storage to a page in a frame. The page then works, but forgets.
/** @param {"localStorage" | "sessionStorage"} storage */
export function remember(storage, key, value) {
  try {
    window[storage].setItem(`followspot-${key}`, JSON.stringify(value));
  } catch {}
  return value;
}

/** @param {"localStorage" | "sessionStorage"} storage */
export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`followspot-${key}`));
  } catch {
    return null;
  }
}

export function canRemember() {
  remember("localStorage", "probe", true);
  return recall("localStorage", "probe");
}

export const colourOf = (id) => state.setup.colours[(id - 1) % state.setup.colours.length];

/** Whether the result has its video. After an edit it has none, and the page draws the boxes. */
export const isRendered = () => Boolean(state.made?.formats.includes(state.summary?.video));

/** While the blur is checked, its last video stays, and the page draws the new covers on that. */
export const checksBlur = () => state.view === "review" && state.summary.look.name === "blur";

export const showsVideo = () => checksBlur() || (["result", "review"].includes(state.view) && isRendered());

export const trackOf = (id) => state.summary?.tracks.find((track) => track.id === id);

/** The target whose motion the Measure tab shows. */
export const plotted = () => trackOf(state.opened) ?? state.summary.tracks[0];

export const frameCount = () => state.clip.times.length - 1;

/** The frame that shows at a time. */
export function frameAt(seconds) {
  const after = state.clip.times.findIndex((time) => time > seconds + 1e-4);
  return after < 0 ? frameCount() - 1 : Math.max(0, after - 1);
}

/** The frames that the timeline covers, as [start, stop]. */
export const extent = () =>
  state.view === "edit" || !state.summary ? [0, frameCount()] : [state.summary.start, state.summary.stop];
