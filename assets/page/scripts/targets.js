// The panel of targets to track, with the Track button.

import { focusSelected } from "./boxes.js";
import { $, el, iconButton, keepChildren, onChange, setField, setStyle } from "./dom.js";
import {
  addTarget,
  changeTarget,
  detections,
  findObjects,
  goesOn,
  idAt,
  removeTarget,
  setBox,
  takeDetection,
  trackRequest,
} from "./drafting.js";
import { run } from "./job.js";
import { attempt, tell } from "./notices.js";
import { emptyThumbnail, fillThumbnail } from "./pictures.js";
import { seek } from "./stage.js";
import { colourOf, state, update, watchClip } from "./store.js";
import { clock, counted, sentence, spoken } from "./words.js";
import { inView } from "./zoom.js";

const NUMBERS = { x: "Left", y: "Top", w: "Width", h: "Height" };

const keyShown = ({ keyframes }) => keyframes.find((key) => key.frame === state.frame) ?? keyframes[0];

function emptyCard(place) {
  const target = () => state.targets[place];
  const numbers = Object.entries(NUMBERS).map(([letter, label], at) => {
    const onchange = ({ target: input }) => {
      const { frame, box } = keyShown(target());
      if (Number.isFinite(input.valueAsNumber)) setBox(place, frame, box.with(at, input.valueAsNumber));
      input.value = keyShown(target()).box[at];
    };
    return el(
      "label",
      {},
      letter,
      el("input", { type: "number", step: "any", "aria-label": label, onchange }),
    );
  });
  const select = () => {
    update({ selected: place });
    seek(keyShown(target()).frame);
  };
  const name = el("input", {
    className: "name",
    dir: "auto",
    maxLength: 80,
    "aria-label": "Name",
    oninput: () => changeTarget(place, { name: name.value }),
  });
  const remove = iconButton("close", "Remove this target", (event) => {
    event.stopPropagation();
    removeTarget(place);
  });
  const words = el("div", {}, name, el("span", { className: "note" }));
  const card = el(
    "li",
    { className: "card", onclick: select },
    el("div", { className: "head" }, emptyThumbnail(), words, remove),
    el("div", { className: "more numbers" }, ...numbers),
  );
  name.onfocus = select;
  return card;
}

function fillCard(card, target, place) {
  const key = keyShown(target);
  setStyle(card, { "--colour": colourOf(idAt(place)) });
  $(".name", card).setAttribute("placeholder", `Target ${idAt(place)}`);
  card.classList.toggle("open", place === state.selected);
  fillThumbnail($(".thumbnail", card), key);
  setField($(".name", card), target.name);
  const times = target.keyframes.map(({ frame }) => clock(state.clip.times[frame]));
  $(".note", card).textContent = `${key.clicks?.length ? "Clicked" : "Drawn"} at ${times.join(", ")}`;
  for (const [at, input] of card.querySelectorAll(".numbers input").entries()) setField(input, key.box[at]);
}

$("#add-box").onclick = attempt(() => {
  const [left, top, width, height] = inView();
  update({ playing: false });
  addTarget([left + 0.4 * width, top + 0.35 * height, 0.2 * width, 0.3 * height], state.frame);
  focusSelected();
});
$("#find").onclick = attempt(async () => {
  update({ playing: false });
  await findObjects();
  if (detections()?.length === 0)
    tell("found nothing of the chosen classes on this frame; drag a box instead");
});
$("#take-all").onclick = attempt(() => detections().forEach(takeDetection));
$("#track").onclick = attempt(() => run(trackRequest("track")));

onChange($("#afresh"), (field) => update({ afresh: field.checked }));

watchClip(["targets", "selected", "auto", "summary", "afresh"], ({ targets, auto, summary, afresh }) => {
  keepChildren($("#targets"), targets, emptyCard, fillCard);
  $("#no-targets").hidden = targets.length > 0;
  const alone = auto === "motion" ? "Track whatever moves" : "Track whatever it finds";
  const [some, none] = goesOn() ? ["Add to the result", "Track again"] : ["Track", alone];
  $("#track").textContent = targets.length ? some : none;
  $("#draw-title").textContent = goesOn() ? "Click on what it missed" : "Click on anything";
  $("#afresh-field").hidden = !summary;
  $("#afresh").checked = afresh;
  $("#again-note").hidden = !goesOn();
  $("#again-note").textContent =
    `The result keeps its ${counted(summary?.tracks.length, "target")} and all your edits, whatever options you change.`;
});

watchClip(["found", "looking", "shown", "view", "targets"], ({ looking, view, targets }) => {
  const count = (view === "edit" && detections()?.length) || 0;
  $("#find").disabled = $("#track").disabled = looking;
  $("#take-all").hidden = count < 2;
  $("#take-all").textContent = `Follow all ${counted(count, "object")}`;
  const drawing = view === "edit" && !targets.length ? "Click an object, or drag a box" : "";
  $("#hint").textContent = looking ? "Looking…" : count ? "Click what you want to follow" : drawing;
});

watchClip([], ({ clip, setup: { limits } }) => {
  const tooLong = `at most ${spoken(limits.clip_seconds)} are tracked at once; drag the timeline's ends to choose`;
  const warnings = [clip.damage, clip.times.at(-1) > limits.clip_seconds && tooLong].filter(Boolean);
  $("#edit-warning").hidden = !warnings.length;
  $("#edit-warning").textContent = warnings.map(sentence).join(" ");
});
