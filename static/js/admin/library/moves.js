/** Adding the ticked videos to a collection, and moving or removing them from the one that is shown. */

import { pickCollection } from "../collection-picker.js";
import { confirmed, figure } from "../feedback.js";
import { onRender } from "../live.js";
import { apply, count, offer, titles } from "./batches.js";
import { mayJoin } from "./joining.js";
import { bar, results } from "./selection.js";

/** Resolves to where they go, unless the admin thinks again. */
async function destination(videos, verb) {
  const { collection: shown, mostInCollection } = results.dataset;
  const most = Number(mostInCollection);
  if (videos.length > most) throw new Error(`A collection holds at most ${figure(most)} videos. Select fewer.`);
  const chosen = await pickCollection({ heading: `${verb} ${count(videos)} to a collection`, taken: [shown] });
  return chosen && (await mayJoin(videos, chosen)) && chosen;
}

async function add(videos) {
  const to = await destination(videos, "Add");
  if (to) return apply(videos, { action: "add_to_collection", collection: to.id }, `added to “${to.title}”`);
}

async function move(videos) {
  const from = results.dataset.collection;
  const to = await destination(videos, "Move");
  if (to) return apply(videos, { action: "move_to_collection", collection: to.id, from_collection: from }, `moved to “${to.title}”`);
}

async function remove(videos) {
  const { collection: from, collectionTitle: title } = results.dataset;
  const consequence = "The videos stay in the library, and lose their places in this collection.";
  if (!(await confirmed(`Remove ${count(videos)} from “${title}”?`, consequence, "Remove", titles(videos)))) return;
  return apply(videos, { action: "remove_from_collection", from_collection: from }, `removed from “${title}”`);
}

offer({ add, move, remove });
onRender(() => {
  for (const button of bar.querySelectorAll("[name=move], [name=remove]")) button.hidden = !results.dataset.collection;
});
