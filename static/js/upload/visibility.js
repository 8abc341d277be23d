/** The dialog's one choice of visibility, which holds for every file that it lists. */

import { ask, counted } from "../admin/feedback.js";
import { findVideos } from "../admin/lookup.js";
import { session } from "../storage.js";
import { drop, rows } from "./list.js";
import { say } from "./notes.js";

const KEY = "onereel.upload.private";

const select = document.querySelector("#upload select");
const listeners = [];
let wasChosen = false;
let hasFailed = false;
let latest; // The choice that is being settled, which a later one aborts.

// Private outlasts a reload, since files that had not begun have no other record of it.
export let visibility = (select.value = session.read(KEY) ? "private" : "unlisted");

export const onVisibility = (listener) => listeners.push(listener);

/** An upload that began as private stays so, unless the admin has since chosen on this page. True if that changed the choice. */
export function keepPrivate() {
  if (wasChosen || visibility === "private") return false;
  apply("private");
  return true;
}

function apply(choice) {
  visibility = select.value = choice;
  session.write(KEY, choice === "private");
  for (const { transfer } of [...rows]) transfer.setVisibility(choice);
  for (const listener of listeners) listener();
}

/** The titles, by row, of the listed videos that are private. */
async function privateVideos(signal) {
  const unsent = new Set(rows.filter(({ transfer }) => transfer.state !== "sent"));
  const videos = await findVideos(rows.flatMap(({ transfer }) => transfer.id ?? []));
  const found = new Map(videos.filter((video) => video.visibility === "private").map(({ id, title }) => [id, title]));
  signal.throwIfAborted();
  const titles = new Map();
  for (const row of rows) {
    const { id, title, state } = row.transfer;
    if (found.has(id)) titles.set(row, found.get(id));
    // It arrived while the server was asked, perhaps too late for the answer.
    else if (visibility === "private" && state === "sent" && unsent.has(row)) titles.set(row, title);
  }
  return titles;
}

/** The choice may be meant for the next file. False if it is taken back; otherwise what stays private leaves the list. */
async function mayOpen(choice, signal) {
  const named = await privateVideos(signal);
  if (!named.size) return true;
  const answer = await ask({
    question: `Make ${counted(named.size, "private video")} ${choice} too?`,
    names: [...named.values()],
    consequence: `With “Only the rest”, what has arrived stays private and leaves the list, and the other files become ${choice}.`,
    verb: `Make ${choice}`,
    alternative: "Only the rest",
  });
  if (!answer) return false;
  // More may have arrived while the question was open.
  for (const row of (await privateVideos(signal)).keys()) if (answer !== "yes" || !named.has(row)) drop(row);
  return true;
}

select.addEventListener("change", async () => {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  const choice = select.value;
  if (hasFailed) say([]);
  hasFailed = false;
  try {
    if (choice === "private" || (await mayOpen(choice, signal))) {
      wasChosen = true;
      apply(choice);
    }
  } catch (failure) {
    if (signal.aborted) return;
    hasFailed = true;
    say([`The visibility could not be changed to ${choice}. ${failure.message}`]);
  }
  select.value = visibility;
});
