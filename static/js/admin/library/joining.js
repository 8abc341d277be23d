/** The question before videos join a collection that would open them. */

import { confirmed, counted } from "../feedback.js";

/** A collection's password opens all that it holds, whatever each video's own visibility. */
export async function mayJoin(videos, collection) {
  const opened = collection.has_password ? videos.filter(({ visibility }) => visibility === "private").length : 0;
  if (!opened) return true;
  const consequence = `Whoever has the password of “${collection.title}” can watch all that is in it.`;
  return confirmed(`Add ${counted(opened, "private video")}?`, consequence, "Add");
}
