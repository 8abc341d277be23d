/** The dialog's own work. Each piece waits for the one before, so that the list is in the order of the drops. */

import { say } from "./notes.js";

let last = Promise.resolve();
export let turnsWaiting = 0;

export function inTurn(work) {
  turnsWaiting++;
  last = last
    .then(work)
    .catch((error) => say([error.message]))
    .finally(() => turnsWaiting--);
}

export async function patiently(attempt) {
  for (let failures = 0; ; failures++) {
    try {
      const result = await attempt();
      if (failures) say([]);
      return result;
    } catch (failure) {
      if (failure.isRefusal ?? true) throw failure;
      say([`Your files are waiting. ${failure.message}`]);
      await failure.backOff(failures);
    }
  }
}
