/** The dialog's one choice of visibility, which holds for every file that it lists. */

import { confirmed } from "../admin/feedback.js";
import { drop, rows } from "./list.js";

const KEY = "onereel.upload.private";

const select = document.querySelector("#upload select");
let wasChosen = false;

// Private outlasts a reload, since files that had not begun have no other record of it.
export let visibility = (select.value = withStorage((storage) => storage.getItem(KEY)) ? "private" : "unlisted");

/** An upload that began as private stays so, unless the admin has since chosen on this page. True if that changed the choice. */
export function keepPrivate() {
  if (wasChosen || visibility === "private") return false;
  apply("private");
  return true;
}

function apply(choice) {
  visibility = select.value = choice;
  withStorage((storage) => (choice === "private" ? storage.setItem(KEY, "1") : storage.removeItem(KEY)));
  for (const { transfer } of [...rows]) transfer.setVisibility(choice);
}

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // The browser forbids storage.
  }
}

select.addEventListener("change", async () => {
  wasChosen = true;
  const choice = select.value;
  // The choice may be meant for the next file, and opening a video cannot be taken back.
  const arrived = visibility === "private" ? rows.filter(({ transfer }) => transfer.state === "sent") : [];
  if (arrived.length) {
    const which = arrived.length > 1 ? `the ${arrived.length} videos already uploaded` : `“${arrived[0].transfer.title}”`;
    const consequence = "What you keep private leaves this list, and the choice applies to the rest.";
    if (!(await confirmed(`Make ${which} ${choice} too?`, consequence, `Make ${choice}`))) arrived.forEach(drop);
  }
  apply(choice);
});
