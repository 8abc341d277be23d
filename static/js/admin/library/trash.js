/** The trash: restoring the ticked videos, or deleting them for good. */

import "./address.js";
import { confirmed } from "../feedback.js";
import { apply, count, offer, titles } from "./batches.js";
import { lookUp } from "./selection.js";

async function deleteForGood(videos) {
  const consequence = "Originals, renditions, captions and statistics are removed. This cannot be undone.";
  if (!(await confirmed(`Delete ${count(videos)} for good?`, consequence, "Delete for good", titles(videos)))) return;
  // Another tab may have restored some while the question was open.
  return apply(await lookUp(videos.map(({ id }) => id)), { action: "delete" }, "deleted for good");
}

offer({ restore: (videos) => apply(videos, { action: "restore" }, "restored"), delete: deleteForGood });
