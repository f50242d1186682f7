// Choosing some of the everyday classes: a dialog with a search, and the chosen ones as chips in Options.

import { $, $$, choice, el, icon, replaceChildren } from "./dom.js";
import { state, update, watch } from "./store.js";
import { counted } from "./words.js";

const dialog = $("#picker-dialog");
const search = $("#picker-search");
let ticked = new Set();

export function pickClasses() {
  ticked = new Set(chosenClasses());
  search.value = "";
  refresh();
  dialog.showModal();
}

/** The classes that are chosen one by one; none, when a whole set is. */
export const chosenClasses = () =>
  state.classes in state.setup.class_sets || state.classes === "own" ? [] : state.classes.split(",");

const choose = (names) => update({ classes: names.join(","), found: null });

/** Tick them all, unless they all are. */
function toggle(names) {
  const areTicked = names.every((name) => ticked.has(name));
  for (const name of names) areTicked ? ticked.delete(name) : ticked.add(name);
  refresh();
}

const chipsIn = (within) => [...within.querySelectorAll(".chips button:not([hidden])")];
const namesIn = (within) => chipsIn(within).map((chip) => chip.textContent);

function group([title, names]) {
  const all = el("button", { className: "quiet all", onclick: () => toggle(namesIn(section)) });
  const chips = names.toSorted().map((name) => choice(name, false, () => toggle([name])));
  const section = el(
    "section",
    { role: "group", "aria-label": title },
    el("h3", {}, title, all),
    el("div", { className: "chips" }, ...chips),
  );
  return section;
}

function refresh() {
  const wanted = search.value.trim().toLowerCase();
  for (const section of $$("#picker-groups section")) {
    for (const chip of $(".chips", section).querySelectorAll("button")) {
      const name = chip.textContent;
      const words = [name, state.setup.class_synonyms[name], section.ariaLabel].join(" ").toLowerCase();
      chip.hidden = !` ${words}`.includes(` ${wanted}`) && !name.includes(wanted);
      chip.ariaPressed = `${ticked.has(name)}`;
    }
    const names = namesIn(section);
    section.hidden = !names.length;
    $(".all", section).textContent = names.every((name) => ticked.has(name)) ? "None" : "All";
  }
  $("#picker-nothing").hidden = chipsIn(dialog).length > 0;
  $("#picker-clear").disabled = $("#picker-use").disabled = !ticked.size;
  $("#picker-use").textContent = ticked.size ? `Use ${counted(ticked.size, "class", "classes")}` : "Use";
}

/** The chosen classes, each of which a click removes, while there is another. */
export function showChosen() {
  const names = chosenClasses();
  const chip = (name) => {
    const onclick = () => (names.length > 1 ? choose(names.filter((one) => one !== name)) : pickClasses());
    return el(
      "button",
      { className: "chosen", "aria-label": `Remove ${name}`, onclick },
      name,
      icon("close"),
    );
  };
  $("#subset").hidden = !names.length;
  replaceChildren($("#subset"), [...names.map(chip), el("button", { onclick: pickClasses }, "Change…")]);
}

search.oninput = refresh;
search.onkeydown = ({ key }) => {
  const names = namesIn(dialog);
  const name = names.length === 1 ? names[0] : names.find((one) => one === search.value.trim().toLowerCase());
  if (key !== "Enter" || !name) return;
  search.value = "";
  toggle([name]);
};
$("#picker-clear").onclick = () => toggle([...ticked]);
$("#picker-use").onclick = () => choose([...ticked]);

watch(["setup"], ({ setup }) =>
  $("#picker-groups").replaceChildren(...Object.entries(setup.class_groups).map(group)),
);
