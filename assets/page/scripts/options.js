// The choices that most people never open: method, classes, effort and range.

import { chosenClasses, pickClasses, showChosen } from "./class-picker.js";
import { $, choice, el, onChange, onFiles, replaceChildren, setField } from "./dom.js";
import { run } from "./job.js";
import { attempt } from "./notices.js";
import { editOwnClasses } from "./own-classes.js";
import { attach } from "./server.js";
import { frameAt, frameCount, state, update, watch, watchClip } from "./store.js";
import { moveEnd } from "./timeline.js";
import { capitalised } from "./words.js";

const SOME = "some";
const ROUNDING = 0.005; // of the seconds that are shown
const CLASS_SETS = {
  everyday: "Everyday things",
  voc: "The 20 of PASCAL VOC",
  basic: "Person, car, boat, plane, animal",
  hands: "Rock, paper, scissors",
  [SOME]: "Only the ones I choose…",
  own: "My own, from pictures",
  none: "None: only follow",
};

const option = (value, text) => el("option", { value }, text);
const classSet = () => (chosenClasses().length ? SOME : state.classes);

onChange($("#method"), ({ value: method }) => {
  const { efforts, defaults } = state.setup;
  update({
    method,
    effort: efforts[method].includes(state.effort) ? state.effort : defaults.effort,
    found: null,
  });
});
onChange($("#auto"), (field) => update({ auto: field.value || null }));
onChange($("#classes"), ({ value }) => {
  if (value === SOME) {
    $("#classes").value = classSet(); // until some are chosen
    return pickClasses();
  }
  update({ classes: value, found: null });
  if (value === "own" && !state.ownClasses) editOwnClasses();
});
$("#edit-classes").onclick = editOwnClasses;
onChange($("#from"), (field) => {
  const start = frameAt((field.valueAsNumber || 0) + ROUNDING);
  if (start >= state.stop) update({ stop: frameCount() });
  moveEnd("start", start);
  field.valueAsNumber = secondsAt(state.start);
});
onChange($("#to"), (field) => {
  moveEnd("stop", frameAt((field.valueAsNumber || Infinity) - ROUNDING) + 1);
  field.valueAsNumber = secondsAt(state.stop);
});
$("#load-result").onclick = () => $("#result-file").click();
onFiles(
  $("#result-file"),
  attempt(async ([file]) => run({ kind: "load", attachment: await attach(file) })),
);

const secondsAt = (frame) => Number(state.clip.times[frame].toFixed(2));

watch(["setup"], ({ setup }) => {
  $("#method").replaceChildren(...Object.keys(setup.methods).map((name) => option(name, capitalised(name))));
  const sets = {
    ...Object.fromEntries(Object.keys(setup.class_sets).map((name) => [name, name])),
    ...CLASS_SETS,
  };
  $("#classes").replaceChildren(...Object.entries(sets).map(([name, words]) => option(name, words)));
});

watchClip(
  ["method", "classes", "effort", "auto", "ownClasses"],
  ({ setup, method, effort, auto, ownClasses }) => {
    const set = classSet();
    $("#method").value = method;
    $("#method-note").textContent = setup.methods[method];
    $("#classes").value = set;
    $("#auto").value = auto ?? "";
    showChosen();
    $("#edit-classes").hidden = set !== "own";
    $("#edit-classes").textContent = ownClasses ? Object.keys(ownClasses).join(", ") : "Add pictures";
    const efforts = setup.efforts[method].map((one) =>
      choice(capitalised(one), one === effort, () => update({ effort: one })),
    );
    replaceChildren($("#effort"), efforts);
    $("#paper-note").hidden = effort !== "paper";
    $("#options-now").textContent =
      `${capitalised(method)} · ${set === SOME ? chosenClasses().join(", ") : (CLASS_SETS[set] ?? set)}`;
  },
);

watchClip(["start", "stop"], ({ start, stop }) => {
  setField($("#from"), secondsAt(start));
  setField($("#to"), secondsAt(stop));
});
