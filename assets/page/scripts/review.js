// Going through the doubtful stretches, one after another. Under the blur, covers are added on the way.

import { $, choice, clamp, el, iconButton, replaceChildren } from "./dom.js";
import { edit, render } from "./edits.js";
import { attempt } from "./notices.js";
import { seek } from "./stage.js";
import { checksBlur, state, update, WHOLE_PICTURE, watchClip } from "./store.js";
import { counted } from "./words.js";

let checked = null; // the doubts about the blur that the user has been shown, and has gone on from
let waiting = null; // the download or the link that the check came before

const blurs = () => state.summary.look.name === "blur";
const current = () => state.summary.doubts[state.doubt];
const doubtsNow = () => JSON.stringify([state.project, state.summary.doubts]);
const frames = ({ start, stop }) => (stop - start > 1 ? `frames ${start}–${stop - 1}` : `frame ${start}`);
const stretches = (count) => counted(count, "doubtful stretch", "doubtful stretches");

function goTo(place) {
  const { doubts, start, stop } = state.summary;
  const doubt = clamp(place, 0, doubts.length - 1);
  const stretch = doubts[doubt] ?? { id: null, start, stop };
  update({ view: "review", doubt, opened: stretch.id, zoom: WHOLE_PICTURE });
  if (doubts.length) seek(Math.floor((stretch.start + stretch.stop - 1) / 2));
  $("#cover-from").valueAsNumber = stretch.start;
  $("#cover-to").valueAsNumber = stretch.stop - 1;
}

const close = () => update({ view: "result", doubt: null, opened: null });

/** Do something that passes pictures on, once the video is drawn and any doubts about its blur were shown. */
export async function whenChecked(words, action) {
  if (!(await render())) return;
  if (!blurs() || !state.summary.doubts.length || checked === doubtsNow()) return action();
  waiting = { words, action };
  goTo(0);
}

/** It always takes in the frame that it was drawn on. */
export function addCover(box) {
  const ends = [$("#cover-from").valueAsNumber, $("#cover-to").valueAsNumber, state.frame].filter(
    Number.isInteger,
  );
  return edit(() => ({ kind: "cover", box, start: Math.min(...ends), stop: Math.max(...ends) + 1 }));
}

$("#check").onclick = attempt(async () => {
  waiting = null;
  if (!blurs() || (await render())) goTo(0);
});
$("#doubt-back").onclick = () => goTo(state.doubt - 1);
$("#doubt-on").onclick = () => goTo(state.doubt + 1);
$("#doubt-redraw").onclick = () => update({ view: "fix", fixes: [] });
$("#doubt-edit").onclick = () => update({ view: "result", doubt: null });
$("#doubt-play").onclick = () => {
  seek(current().start);
  update({ playing: true });
};
$("#review-close").onclick = close;
$("#review-on").onclick = attempt(async () => {
  checked = doubtsNow();
  close();
  if (waiting) await whenChecked(waiting.words, waiting.action);
});

watchClip(["frame"], ({ view, playing, frame }) => {
  if (view === "review" && playing && frame >= current()?.stop - 1) update({ playing: false });
});

// A stretch that was put right has left the list, so its place is now the next one's.
watchClip(["view"], ({ view, doubt }) => view === "review" && queueMicrotask(() => goTo(doubt)));

watchClip(["summary"], ({ summary }) => {
  if (!summary) return;
  const count = summary.doubts.length;
  $("#check").hidden = !count && !blurs();
  $("#check span").textContent = count ? `Check ${stretches(count)}` : "Check the blur, or add a cover";
});

watchClip(["summary", "view", "doubt"], ({ summary, view, doubt }) => {
  if (view !== "review") return;
  const { doubts, covers } = summary;
  const now = current();
  $("#review-title").textContent = now ? `Stretch ${doubt + 1} of ${doubts.length}` : "No doubtful stretch";
  $("#doubt-words").textContent = now
    ? `${now.words}, on ${frames(now)}`
    : "It can still be wrong, so watch it through.";
  $("#doubt-back").disabled = doubt <= 0;
  $("#doubt-on").disabled = doubt >= doubts.length - 1;
  $("#doubt-actions").hidden = !now;
  $("#doubt-redraw").hidden = checksBlur();
  $("#doubt-edit").hidden = !now?.id;
  $("#covering").hidden = $("#covers").hidden = !checksBlur();
  $("#review-close").hidden = !waiting;
  $("#review-on").textContent = waiting ? `${waiting.words} now` : "Done";
  const line = (one, place) => {
    const button = choice(el("bdi", {}, one.words), place === doubt, () => goTo(place));
    button.append(el("span", { className: "note" }, frames(one)));
    return el("li", {}, button);
  };
  replaceChildren($("#doubts"), doubts.map(line));
  const coverLine = (cover) =>
    el(
      "li",
      {},
      el(
        "button",
        { className: "quiet", onclick: () => seek(cover.start) },
        `Your cover on ${frames(cover)}`,
      ),
      iconButton(
        "bin",
        "Remove this cover",
        attempt(() => edit(() => ({ kind: "uncover", ...cover }))),
      ),
    );
  $("#covers").replaceChildren(...covers.map(coverLine));
});
