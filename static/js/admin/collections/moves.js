/** Moves show at once, and go to the server in turn. Until it has them all, its older list must not be shown. */

import { figure, toast } from "../feedback.js";
import { rememberFocus } from "../focus.js";
import { refresh } from "../live.js";
import { place, results, rows } from "./members.js";

const waiting = [];
const holders = new Set();

export function hold(reason, isHeld) {
  holders[isHeld ? "add" : "delete"](reason);
  results.toggleAttribute("data-holds", holders.size > 0);
}

/** To an index among the rows of this page. It is saved as going next to the row that it passed last. */
export function moveRow(row, index) {
  const listed = rows();
  const [from, passed] = [listed.indexOf(row), listed[index]];
  if (index === from) return;
  // The others move, so that this one keeps the focus.
  if (index < from) row.after(...listed.slice(index, from));
  else row.before(...listed.slice(from + 1, index + 1));
  save(row.dataset.id, { [index < from ? "before" : "after"]: passed.dataset.id });
}

/** The position that a video is on its way to, if it has left this page for one. */
export const headingFor = (id) => waiting.findLast((move) => move.id === id)?.target.position;

export function save(id, target) {
  // A key that is held down costs one request at a time.
  if (waiting.length > 1 && waiting.at(-1).id === id) waiting.pop();
  if (waiting.push({ id, target }) === 1) work();
}

async function work() {
  hold(waiting, true);
  try {
    while (waiting.length) {
      const { id, target } = waiting[0];
      const { to, total } = await place(id, target);
      document.getElementById("moved").textContent = `Moved to ${figure(to)} of ${figure(total)}.`;
      if (waiting.length === 1 && target.position) await follow(id, to);
      waiting.shift();
    }
  } catch (failure) {
    waiting.length = 0;
    toast(`The new order is not saved. ${failure.message}`, true);
    putBack();
  }
  hold(waiting, false);
  refresh();
}

/** The server may be away, and then no refresh would do it. */
function putBack() {
  const restoreFocus = rememberFocus();
  results.querySelector(".members")?.append(...rows().sort((one, other) => one.dataset.position - other.dataset.position));
  restoreFocus();
}

/** Turn to the page that it is now on, with the focus still on it. */
async function follow(id, position) {
  if (!("filtered" in results.dataset)) {
    const page = Math.ceil(position / results.dataset.perPage);
    history.replaceState(null, "", page > 1 ? `?page=${page}` : location.pathname);
  }
  hold(waiting, false);
  await refresh();
  hold(waiting, true);
  const handle = document.querySelector(`#member-${id} .handle`);
  if (results.contains(document.activeElement)) handle?.focus();
  handle?.scrollIntoView({ block: "nearest" });
}

addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
