/** Opening a private video cannot be taken back, so the server is asked which they are. A page may be behind. */

import { request } from "./api.js";

/** The titles, by ID, of those that are private now. */
export async function findPrivate(ids) {
  const [wanted, found] = [new Set(ids), new Map()];
  for (let page = 1, pages = 1; page <= pages && found.size < wanted.size; page++) {
    const answer = await request("GET", `/api/videos?visibility=private&per_page=200&page=${page}`);
    for (const { id, title } of answer.videos) if (wanted.has(id)) found.set(id, title);
    pages = answer.pages;
  }
  return found;
}
