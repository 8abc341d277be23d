/** The collection's videos: as the page lists them, and as the server has them. */

import { request } from "../api.js";

export const api = location.pathname.replace("/admin/", "/api/");
export const results = document.getElementById("results");
export const rows = () => [...results.querySelectorAll(".members > li")];
export const titleOf = (row) => row.querySelector("a").textContent;
export const currentIds = async () => (await request("GET", api)).video_ids;

/**
 * Put one video `before` or `after` another, or at a `position` from 1. No other is named to the server, so what another
 * tab did to them stays. Gives its position, from and to.
 */
export async function place(id, { before, after, position }, { mayJoin = false } = {}) {
  const ids = await currentIds();
  const others = ids.filter((each) => each !== id);
  const neighbour = others.indexOf(before ?? after);
  if (!(mayJoin || ids.includes(id)) || (!position && neighbour < 0)) {
    throw new Error("The collection has changed elsewhere, so nothing was moved.");
  }
  const index = position ? position - 1 : neighbour + (after ? 1 : 0);
  const { video_ids: placed } = await request("POST", `${api}/videos`, { ids: [id], before: others[index] ?? null });
  return { from: ids.indexOf(id) + 1, to: placed.indexOf(id) + 1, total: placed.length };
}
