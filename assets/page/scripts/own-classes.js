// The dialog in which a user gives pictures of their own classes, or opens a saved set.

import { $, el, icon, iconButton, onFiles } from "./dom.js";
import { attempt } from "./notices.js";
import { ask, attach, inProject, Refusal } from "./server.js";
import { state, update, watchClip } from "./store.js";

const dialog = $("#classes-dialog");
const emptyRow = (label = "") => ({ label, files: [] });
// These stay when the clip changes, so that the same pictures serve for the next one.
let rows = [emptyRow(), emptyRow()];
let rowsAreOf = null; // the classes in use that the rows began as

export const editOwnClasses = attempt(async () => {
  setRows(rows);
  setBusy(false);
  dialog.showModal();
  await showClassesInUse();
});

/** Using the rows replaces the whole set, so they must first hold all of it, wherever it came from. */
async function showClassesInUse() {
  const { ownClasses } = state;
  if (!ownClasses || ownClasses === rowsAreOf) return;
  setBusy(true); // and so it stays, should a picture not arrive
  const fetched = [];
  for (const [label, count] of Object.entries(ownClasses)) {
    const files = await Promise.all(Array.from({ length: count }, (_, place) => fetchPicture(label, place)));
    fetched.push({ label, files });
  }
  setRows(fetched);
  rowsAreOf = ownClasses;
  setBusy(false);
}

function setBusy(isBusy) {
  $("#class-rows").inert = $("#add-class").disabled = $("#use-classes").disabled = isBusy;
}

async function fetchPicture(label, place) {
  const query = new URLSearchParams({ label, place });
  const answer = await fetch(`${inProject("/classes/picture")}?${query}`).catch(() => null);
  if (!answer?.ok)
    throw new Refusal("the pictures of these classes did not arrive; close this and try again");
  return new File([await answer.blob()], `${label} ${place + 1}.png`);
}

function setRows(changed) {
  rows = changed;
  $("#class-rows").replaceChildren(...rows.map(rowOf));
}

function rowOf(row) {
  const accept = ["image/*", ...state.setup.picture_suffixes].join();
  const chooser = el("input", { type: "file", accept, multiple: true, hidden: true });
  const setFiles = (files) => setRows(rows.map((one) => (one === row ? { ...row, files } : one)));
  onFiles(chooser, (files) => setFiles([...row.files, ...files]));
  const name = el("input", {
    value: row.label,
    placeholder: "Name, such as “my cat”",
    maxLength: 80,
    dir: "auto",
    "aria-label": "Class name",
    oninput: () => (row.label = name.value),
  });
  const picture = (file) => {
    const image = el("img", { src: URL.createObjectURL(file), alt: file.name });
    image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
    const onclick = () => setFiles(row.files.filter((one) => one !== file));
    return el("button", { title: `Remove ${file.name}`, onclick }, image);
  };
  const add = el("button", { "aria-label": "Add pictures", onclick: () => chooser.click() }, icon("add"));
  const remove = iconButton("close", "Remove this class", () => setRows(rows.filter((one) => one !== row)));
  return el(
    "li",
    {},
    name,
    remove,
    el("div", { className: "pictures" }, ...row.files.map(picture), add),
    chooser,
  );
}

async function keep(gather) {
  setBusy(true);
  try {
    update({
      ownClasses: await ask("PUT", inProject("/classes"), await gather()),
      classes: "own",
      found: null,
    });
  } finally {
    setBusy(false);
  }
}

async function uploadRows() {
  const classes = [];
  for (const { label, files } of rows.filter((row) => row.label || row.files.length)) {
    const pictures = [];
    for (const file of files) pictures.push(await attach(file));
    classes.push({ label, pictures });
  }
  if (!classes.length) throw new Refusal("name a class, and add some pictures of it");
  return { classes };
}

const isPicture = ({ name }) =>
  !name.startsWith(".") && state.setup.picture_suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));

/** A class for each folder that holds pictures. */
function readFolder(files) {
  const byLabel = new Map();
  for (const file of files.filter(isPicture)) {
    const label = file.webkitRelativePath.split("/").at(-2);
    byLabel
      .set(label, byLabel.get(label) ?? emptyRow(label))
      .get(label)
      .files.push(file);
  }
  if (!byLabel.size) throw new Refusal("that folder holds no pictures; give it a subfolder for each class");
  setRows([...byLabel.values()]);
}

$("#add-class").onclick = () => setRows([...rows, emptyRow()]);
$("#open-folder").onclick = () => $("#folder-files").click();
$("#open-classes").onclick = () => $("#classes-file").click();
$("#use-classes").onclick = attempt(async () => {
  await keep(uploadRows);
  rowsAreOf = state.ownClasses;
});
$("#adopt-classes").onclick = attempt(() => keep(() => ({ of_result: true })));
onFiles($("#folder-files"), attempt(readFolder));
onFiles(
  $("#classes-file"),
  attempt(async ([file]) => {
    await keep(async () => ({ saved: await attach(file) }));
    await showClassesInUse();
  }),
);

watchClip(["ownClasses"], ({ ownClasses }) => {
  const counts = Object.entries(ownClasses ?? {}).map(([label, count]) => `${label} (${count})`);
  $("#classes-kept").hidden = !ownClasses;
  $("#classes-kept span").textContent = `In use: ${counts.join(", ")}.`;
  $("#save-classes").href = $("#save-mine").href = inProject("/classes");
});
