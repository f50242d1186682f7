// Making a link, and the list of the links that this browser has made.

import { $, el, iconButton } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { fetchLinks } from "./project.js";
import { ask, inProject } from "./server.js";
import { watch } from "./store.js";
import { capitalised } from "./words.js";

const WHEN = { dateStyle: "medium", timeStyle: "short" };

function row({ id, expires, look, labels }) {
  const href = new URL(`shared/${id}`, location.href).href;
  const link = el("a", { href, target: "_blank" }, href);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(href);
      tell("the link is copied");
    } catch {
      getSelection().selectAllChildren(link); // there is no clipboard on plain http, so the user copies it
    }
  };
  const remove = attempt(() => ask("DELETE", `api/links/${id}`).finally(fetchLinks));
  const until = new Date(1000 * expires).toLocaleString(undefined, WHEN);
  const words = `Until ${until} · ${capitalised(look)} · ${labels.map((label) => label.text).join(", ")}`;
  const about = el("div", {}, link, el("span", { className: "note" }, words));
  return el(
    "li",
    {},
    about,
    iconButton("copy", "Copy the link", copy),
    iconButton("bin", "Delete the link", remove),
  );
}

$("#share").onclick = attempt(async () => {
  await ask("POST", inProject("/links"));
  await fetchLinks();
  $("#share-dialog").showModal();
});

watch(["links"], ({ links }) => {
  for (const list of document.querySelectorAll(".links")) list.replaceChildren(...links.map(row));
  $("#my-links").hidden = !links.length;
  if (!links.length) $("#share-dialog").close();
});
