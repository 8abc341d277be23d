/** On a video's page: the collections that it is in. */

import { perform } from "../actions.js";
import { request } from "../api.js";
import { pickCollection } from "../collection-picker.js";
import { mayJoin } from "./joining.js";

const card = document.getElementById("memberships");
const videoId = card.dataset.video;

async function join() {
  const taken = [...card.querySelectorAll("li")].map(({ dataset }) => dataset.collection);
  const collection = await pickCollection({ heading: "Add to a collection", taken });
  if (!collection || !(await mayJoin([{ visibility: card.dataset.visibility }], collection))) return;
  const { done } = await request("POST", "/api/bulk", { action: "add_to_collection", collection: collection.id, ids: [videoId] });
  if (!done.length) throw new Error("This video has been deleted.");
  return `Added to “${collection.title}”.`;
}

async function leave(collectionId) {
  const api = `/api/collections/${collectionId}`;
  const { title, video_ids: ids } = await request("GET", api);
  const later = ids.includes(videoId) ? ids.slice(ids.indexOf(videoId) + 1) : [];
  await request("DELETE", `${api}/videos/${videoId}`);

  async function undo() {
    const present = new Set((await request("GET", api)).video_ids);
    await request("POST", `${api}/videos`, { ids: [videoId], before: later.find((id) => present.has(id)) });
    return `It is back in “${title}”.`;
  }
  return { message: `Removed from “${title}”.`, undo };
}

card.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) perform(button, button.id === "join" ? join : () => leave(button.closest("li").dataset.collection));
});
