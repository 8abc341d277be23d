/** What the server holds of some videos right now. A page may be behind, and an action must not be. */

import { request } from "./api.js";

const AT_ONCE = 5000; // MAX_IDS in web/pages/admin/selection.py.
export const BULK_SIZE = 200; // The most that POST /api/bulk takes.

export function* batches(items, size) {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** The `id`, `title`, `status` and `visibility` of those that are not deleted. `query` may sort them, or ask for the trash. */
export async function findVideos(ids, query = "") {
  const videos = [];
  for (const batch of batches(ids, AT_ONCE)) videos.push(...(await request("POST", `/admin/selection${query}`, batch)));
  return videos;
}
