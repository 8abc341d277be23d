import { request } from "../api.js";
import { batches } from "../lookup.js";

const BATCH_SIZE = 200; // The most that POST /api/bulk takes.

/** One change to any number of videos. Gives the IDs of those that still exist. */
export async function inBulk(ids, change) {
  const done = [];
  for (const some of batches(ids, BATCH_SIZE)) done.push(...(await request("POST", "/api/bulk", { ...change, ids: some })).done);
  return done;
}
