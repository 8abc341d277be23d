/** Acting on the ticked videos. Each action starts from what the server says of them at that moment. */

import { perform } from "../actions.js";
import { request } from "../api.js";
import { counted, figure } from "../feedback.js";
import { batches, BULK_SIZE } from "../lookup.js";
import { bar, lookUp, select } from "./selection.js";

const panel = document.getElementById("bulk-progress");
const shortfall = document.getElementById("bulk-shortfall");

let isRunning = false;

export const titles = (videos) => videos.map(({ title }) => title.trim() || "Untitled");
export const count = (videos) => counted(videos.length, "video");

/** `action` takes the videos, in the order of the list, and gives what `report` takes. */
export function act(action) {
  perform(bar, async () => {
    shortfall.hidden = true;
    const videos = await lookUp();
    if (!videos.length) throw new Error("The selected videos are no longer in this list.");
    return action(videos);
  });
}

/** Give the bar's buttons their actions, by name. */
export function offer(actions) {
  for (const [name, action] of Object.entries(actions)) {
    bar.querySelector(`[name=${name}]`).addEventListener("click", () => act(action));
  }
}

/**
 * Each batch is unticked when it is done, so that after a stop the same action takes up the rest. `undo` takes the
 * videos that were changed.
 */
export async function apply(videos, change, outcome, undo) {
  if (isRunning) throw new Error("The last action is still under way. Try again when it is done.");
  const done = [];
  const soFar = () => `${figure(done.length)} of ${count(videos)} ${outcome}`;
  isRunning = true;
  try {
    for (const ids of batches(videos.map(({ id }) => id), BULK_SIZE)) {
      if (!isRunning) throw new Error("You stopped it.");
      panel.querySelector("span").textContent = soFar();
      panel.querySelector("progress").value = done.length / videos.length;
      panel.hidden = videos.length <= BULK_SIZE;
      done.push(...(await request("POST", "/api/bulk", { ...change, ids })).done.map((id) => ({ id })));
      select(ids, false);
    }
    return { message: `${count(done)} ${outcome}.`, undo: undo && (() => undo(done)) };
  } catch (error) {
    // Not a toast: whoever started a long action may not be watching when it stops.
    const rest = bar.hidden ? "" : " The rest are still selected.";
    shortfall.lastChild.textContent = `Stopped with ${soFar()}. ${error.message}${rest}`;
    shortfall.hidden = false;
  } finally {
    isRunning = false;
    panel.hidden = true;
  }
}

panel.querySelector("button").addEventListener("click", () => (isRunning = false));
addEventListener("beforeunload", (event) => isRunning && event.preventDefault());
