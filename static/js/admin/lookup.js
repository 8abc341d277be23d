/** What the server holds of some videos right now. A page may be behind, and an action must not be. */

import { request } from "./api.js";

const AT_ONCE = 2000; // MAX_IDS in web/pages/selection.py.

export function* batches(items, size) {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** The `id`, `title`, `status` and `visibility` of those that still exist. */
export async function findVideos(ids) {
  const videos = [];
  for (const batch of batches(ids, AT_ONCE)) videos.push(...(await request("POST", "/admin/selection", batch)));
  return videos;
}
