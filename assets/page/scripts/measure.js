// The Measure panel: a card for each gauge, a target's motion, and the files.

import { $, choice, el, icon, iconButton, keepChildren, onChange, replaceChildren, setField } from "./dom.js";
import { edit, editsDone } from "./edits.js";
import { addInMiddle, changeGauge, gaugesNow, listed, readingAt, removeGauge, saveGauges } from "./gauges.js";
import { attempt, report } from "./notices.js";
import { plot } from "./plots.js";
import { downloadName } from "./project.js";
import { ask, inProject } from "./server.js";
import { plotted, state, update, watch, watchClip } from "./store.js";
import { capitalised, lookName, sentence } from "./words.js";

const TOOLS = {
  line: "Drag a line across the picture, to count what crosses it.",
  zone: "Drag out a zone, to count what is in it. Then move its corners.",
  ruler: "Drag along something whose length you know, to get metres.",
};
const WITHOUT_GAUGES = ["cutout", "crop"]; // looks

const shown = new WeakMap();

/** Redraw only for other numbers, or a plot would be replaced under the finger that drags on it. */
function show(element, numbers, draw) {
  const text = JSON.stringify(numbers);
  if (shown.get(element) !== text) element.replaceChildren(...(numbers ? draw(numbers) : []));
  shown.set(element, text);
}

let isMeasuring = false;
let isStale = false;

/** One request at a time, always for the gauges as they are now. */
async function measure() {
  isStale = true;
  if (isMeasuring) return;
  isMeasuring = true;
  while (isStale && state.view === "measure") {
    isStale = false;
    const gauges = gaugesNow();
    const answer = await ask("POST", inProject("/measures"), { gauges, id: plotted()?.id }).catch(report);
    if (answer && state.summary) update({ measured: { ...answer, of: listed(gauges) } });
  }
  isMeasuring = false;
}

function emptyCard(place) {
  const gauge = () => listed()[place];
  const name = el("input", {
    className: "name",
    dir: "auto",
    maxLength: 80,
    "aria-label": "Name",
    onchange: () => changeGauge(place, { name: name.value }),
  });
  const metres = el("input", {
    type: "number",
    min: 0,
    step: "any",
    onchange: () => metres.valueAsNumber > 0 && changeGauge(place, { metres: metres.valueAsNumber }),
    onblur: () => (metres.valueAsNumber = gauge()?.metres),
  });
  const swap = iconButton("swap", "Swap in and out", () =>
    changeGauge(place, { points: gauge().points.toReversed() }),
  );
  const remove = iconButton("close", "Remove it", () => removeGauge(place));
  const select = () => update({ gauge: place });
  return el(
    "li",
    { className: "card gauge", onpointerdown: select },
    el("div", { className: "head" }, el("span"), Object.assign(name, { onfocus: select }), swap, remove),
    el("label", { className: "field inline" }, "Its length in metres", metres),
    el("div", { className: "reading" }),
  );
}

function fillCard(card, { kind, name, metres }, place) {
  card.dataset.kind = kind;
  card.classList.toggle("open", place === state.gauge);
  $(".head span", card).replaceChildren(icon(kind));
  $(".head input", card).readOnly = kind === "ruler";
  setField($(".head input", card), name);
  setField($("label input", card), metres ?? "");
  const reading = readingAt(place);
  show($(".reading", card), reading, readingOf);
}

/** @param {Server["Reading"]} reading */
function readingOf({ ins, outs, counts, mean_stay: stay, plot: data }) {
  const figure = (number, words) => el("span", {}, el("strong", {}, `${number}`), ` ${words}`);
  const stays = stay === null ? [] : [figure(stay.toFixed(1), "s a stay")];
  const rows = counts.map(([label, wentIn, wentOut]) =>
    el("p", { className: "note" }, el("bdi", {}, label), `: ${wentIn} in, ${wentOut} out`),
  );
  return [
    el("p", { className: "totals" }, figure(ins, "in"), " ", figure(outs, "out"), " ", ...stays),
    ...(rows.length > 1 ? rows : []),
    plot(data, true),
  ];
}

const download = attempt(async (name) => {
  await editsDone();
  const href = URL.createObjectURL(new Blob([await ask("GET", inProject("/measures/files/{name}", name))]));
  el("a", { href, download: downloadName(name) }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
});

$("#measure-report").onclick = () => download("report.html");
onChange($("#plotted"), ({ value }) => update({ opened: Number(value) }));
onChange($("#true-fps"), (field) => saveGauges({ ...gaugesNow(), fps: field.valueAsNumber || null }));
onChange($("#anchor"), ({ value }) => saveGauges({ ...gaugesNow(), anchor: value }));

let switching = 0; // how many turns of the switch are on their way into the result

function showSwitch() {
  const { name, gauges } = state.summary.look;
  const isDrawn = !WITHOUT_GAUGES.includes(name);
  $("#draw-gauges").disabled = !isDrawn;
  if (!switching) $("#draw-gauges").checked = gauges && isDrawn;
  $("#draw-gauges-field span").textContent = isDrawn
    ? "Draw them into the video, with their counts"
    : `The look ${lookName(name)} does not draw them`;
}

const setSwitch = attempt(async ({ checked: gauges }) => {
  switching++;
  try {
    await edit(() => ({ kind: "restyle", look: { ...state.summary.look, gauges } }));
  } finally {
    switching--;
    if (state.summary) showSwitch();
  }
});
onChange($("#draw-gauges"), setSwitch);

watch(["setup"], ({ setup }) => {
  const button = (name) =>
    el(
      "button",
      { className: "button quiet", title: name, onclick: () => download(name) },
      capitalised(name.split(".")[0]),
    );
  $("#measure-tables").replaceChildren(
    ...setup.measure_files.filter((name) => name.endsWith(".csv")).map(button),
  );
});

watchClip(["tool"], ({ tool }) => {
  const button = (kind) => {
    const one = choice(capitalised(kind), kind === tool, ({ detail }) => {
      update({ tool: kind, gauge: null });
      if (!detail) addInMiddle();
    });
    one.prepend(icon(kind));
    return one;
  };
  replaceChildren($("#tools"), Object.keys(TOOLS).map(button));
  $("#tool-note").textContent = TOOLS[tool];
});

watchClip(["view", "summary", "gauges", "opened"], measure);

watchClip(["view", "summary", "gauges", "gauge", "measured"], ({ view }) => {
  if (view === "measure") keepChildren($("#gauge-cards"), listed(), emptyCard, fillCard);
});

// A gauge that was just drawn or moved shows its count, unless the user is busy further down the panel.
watchClip(["measured"], () => {
  const body = $("#measure-panel .body"); // on a phone it is the page that would scroll
  if (body.scrollHeight > body.clientHeight && !$("input:focus, select:focus", body))
    $("#gauge-cards .open")?.scrollIntoView({ block: "nearest" });
});

watchClip(["view", "summary", "gauges", "measured"], ({ view, summary, measured, clip }) => {
  if (view !== "measure") return;
  const { fps, anchor, lines, zones } = gaugesNow();
  const options = summary.tracks.map(({ id, title }) =>
    el("option", { value: id, selected: id === plotted().id }, title),
  );
  $("#plotted").replaceChildren(...options);
  show($("#motion"), measured?.motion, (plots) => plots.map((data) => plot(data)));
  setField($("#true-fps"), fps ?? "");
  $("#true-fps").placeholder = `${Number(((clip.times.length - 1) / clip.times.at(-1)).toFixed(2))}`;
  $("#anchor").value = anchor;
  $("#draw-gauges-field").hidden = !lines.length && !zones.length;
  showSwitch();
});

let checked = null; // the frames on which the camera was checked

watchClip(["view", "summary"], async ({ view, project, summary }) => {
  const frames = `${project} ${summary?.start} ${summary?.stop}`;
  if (view !== "measure" || frames === checked) return;
  checked = frames;
  $("#measure-warnings").replaceChildren();
  const warnings = await ask("GET", inProject("/measures/warnings")).catch(report);
  if (frames !== checked) return;
  if (!warnings) checked = null;
  else
    $("#measure-warnings").append(
      ...warnings.map((text) => el("p", { className: "warning" }, sentence(text))),
    );
});
