// The result's boxes, drawn by the page: all of them on a plain frame, and on the video those to look at.

import { $, el, keepChildren } from "./dom.js";
import { goesOn } from "./drafting.js";
import { placeBox, pointOf, smallestAt } from "./pictures.js";
import { checksBlur, plotted, showsVideo, state, update, watchClip } from "./store.js";

const frameShown = () => (showsVideo() ? state.frame : state.shown);

/** The tracks that have a box on the picture. A crop's video shows another view than the boxes are in. */
function sightings() {
  if (showsVideo() && state.summary.look.name === "crop") return [];
  const frame = frameShown();
  return state.summary.tracks.flatMap(({ id, title, colour, boxes, start, runs, concealed }) => {
    const box = boxes[frame - start];
    const isSure = runs.find(({ stop }) => frame < stop)?.state === "tracked";
    return box ? { id, title, colour, box, kind: concealed ? "cover" : isSure ? "" : "unsure" } : [];
  });
}

function coversAndDoubt() {
  const isNow = ({ start, stop }) => start <= state.frame && state.frame < stop;
  const { covers, doubts } = state.summary;
  const doubt = doubts[state.doubt];
  return [
    ...covers.filter(isNow).map(({ box }) => ({ box, colour: "#fff", kind: "cover" })),
    ...(doubt && isNow(doubt) ? [{ box: doubt.box, colour: "var(--spot)", kind: "unsure" }] : []),
  ];
}

function marks() {
  const { view, summary, opened } = state;
  if (!summary || view === "fix" || (view === "edit" && !goesOn())) return [];
  if (checksBlur()) return coversAndDoubt();
  if (view === "edit") return sightings().map((one) => ({ ...one, title: "", kind: "" }));
  if (view === "measure")
    return sightings().map((one) => (one.id === plotted().id ? one : { ...one, title: "" }));
  const isFew = sightings().length <= 8;
  return sightings().flatMap((one) => {
    if (one.id === opened)
      return { ...one, title: showsVideo() ? "" : one.title, kind: `${one.kind} opened` };
    return showsVideo() ? [] : { ...one, title: isFew ? one.title : "" };
  });
}

// A click on a target opens its card. Anywhere else, it plays or pauses.
$("#player").onclick = $("#picture").onclick = (event) => {
  if ($("#player").controls || state.job || !state.summary) return;
  const [x, y] = pointOf(event);
  const under = state.view === "result" && smallestAt(sightings(), x, y);
  update(under ? { opened: under.id, playing: false } : { playing: !state.playing });
};

watchClip(["summary", "made", "view", "frame", "shown", "opened", "doubt", "afresh"], () => {
  const make = () => el("div", {}, el("span", { className: "tag", dir: "auto" }));
  keepChildren($("#tracked"), marks(), make, (element, { box, colour, title = "", kind }) => {
    element.className = `box ${kind}`;
    placeBox(element, box, colour);
    element.firstChild.textContent = title;
  });
});
