/** A collection's page: its videos, their order, and its cover. */

import "../library/address.js";
import "./adding.js";
import "./dragging.js";
import "./hidden.js";
import "./moving.js";
import { perform } from "../actions.js";
import { request } from "../api.js";
import { api, currentIds, place, results, titleOf } from "./members.js";

const cover = document.getElementById("cover");

cover.addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) perform(cover, () => request("PUT", `${api}/cover`, file).then(() => "The cover is changed."));
});

results.addEventListener("click", ({ target }) => {
  const button = target.closest("[name=remove]");
  if (!button) return;
  const row = button.closest("li");
  const [{ id }, title] = [row.dataset, titleOf(row)];
  perform(button, async () => {
    const position = (await currentIds()).indexOf(id) + 1;
    await request("DELETE", `${api}/videos/${id}`);
    const undo = () => place(id, { position }, { mayJoin: true }).then(() => `“${title}” is back.`);
    return { message: `“${title}” is removed, and stays in the library.`, undo: position ? undo : undefined };
  });
});

/** What has been added since goes last. A later change of the order is not undone with it. */
async function unsort(earlier, sorted) {
  const current = await currentIds();
  const [isThere, wasSorted] = [new Set(current), new Set(sorted)];
  if (`${current.filter((id) => wasSorted.has(id))}` !== `${sorted.filter((id) => isThere.has(id))}`) {
    return "The order has been changed since, so it stays as it is.";
  }
  await request("PUT", `${api}/videos`, { ids: [...new Set([...earlier.filter((id) => isThere.has(id)), ...current])] });
  return "The earlier order is back.";
}

document.getElementById("sortings").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  perform(document.getElementById("sort"), async () => {
    const earlier = await currentIds();
    const { video_ids: sorted } = await request("POST", `${api}/sort`, { by: button.name, order: button.value });
    return { message: `Sorted: ${button.textContent.replace(/^./, (letter) => letter.toLowerCase())}.`, undo: () => unsort(earlier, sorted) };
  });
});
