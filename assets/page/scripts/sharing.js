// Making a link, and the list of the links that this browser has made.

import { settle } from "./clicks.js";
import { $, el, iconButton } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { fetchLinks } from "./project.js";
import { whenChecked } from "./review.js";
import { address, ask, ignoring, inProject } from "./server.js";
import { update, watch } from "./store.js";
import { dateAndTime, lookName } from "./words.js";

const dialog = $("#share-dialog");

const addressOf = (id) => new URL(`shared/${id}`, location.href).href;

async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.textContent);
    tell("the address is copied");
  } catch {
    getSelection().selectAllChildren(field); // there is no clipboard on plain http, so the user copies it
  }
}

/** @param {Server["Link"]} link */
function row({ id, expires, clip_name, look, labels, delete_key }) {
  const href = addressOf(id);
  const link = el("a", { href, target: "_blank" }, href);
  const remove = attempt(async () => {
    await ask("DELETE", address("api/links/{link_id}", id)).catch(ignoring(404));
    await fetchLinks();
  });
  const until = dateAndTime(expires);
  const words = `Until ${until} · ${lookName(look)} · ${labels.map((label) => label.text).join(", ")}`;
  const about = el(
    "div",
    {},
    el("strong", { dir: "auto" }, clip_name),
    link,
    el("span", { className: "note" }, words),
  );
  const deleting = el("code", {}, `${href}?delete=${delete_key}`);
  return el(
    "li",
    {},
    about,
    iconButton("copy", "Copy the link", () => copy(link)),
    iconButton("bin", "Delete the link", remove),
    el(
      "details",
      { className: "note" },
      el("summary", {}, "Delete it later, from any browser"),
      el("p", {}, "Keep this address to yourself. Open it to delete the link."),
      el(
        "p",
        {},
        deleting,
        iconButton("copy", "Copy the address that deletes it", () => copy(deleting)),
      ),
    ),
  );
}

function fill(section, links) {
  $("ul", section).replaceChildren(...links.map(row));
  section.hidden = !links.length;
  settle(section);
}

async function share() {
  const { id } = await ask("POST", inProject("/links"));
  await fetchLinks();
  update({ newLink: id });
  dialog.showModal();
}

$("#share").onclick = attempt(() => whenChecked("Share", share));

watch(["links", "newLink"], ({ links, newLink }) => {
  const made = links.filter(({ id }) => id === newLink);
  const others = links.filter(({ id }) => id !== newLink);
  fill($("#my-links"), links);
  fill($("#new-link"), made);
  fill($("#other-links"), others);
  if (!made.length) dialog.close();
});
