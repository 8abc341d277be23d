import { request } from "../api.js";
import { batches, BULK_SIZE } from "../lookup.js";

/** One change to any number of videos. Gives the IDs of those that still exist. */
export async function inBulk(ids, change) {
  const done = [];
  for (const some of batches(ids, BULK_SIZE)) done.push(...(await request("POST", "/api/bulk", { ...change, ids: some })).done);
  return done;
}
