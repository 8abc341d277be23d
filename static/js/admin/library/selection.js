/** The ticked videos, as IDs. They stay through paging, sorting, Back and a reload, and end with their search. */

import { session } from "../../storage.js";
import { perform } from "../actions.js";
import { request } from "../api.js";
import { figure } from "../feedback.js";
import { onRender } from "../live.js";
import { findVideos } from "../lookup.js";

const MAX_WATCHED = 200;
const KEY = `selection ${location.pathname}`;

export const results = document.getElementById("results");
export const bar = document.getElementById("selection");
const allMatching = bar.querySelector("[name=all]");
const boxes = () => [...results.querySelectorAll("[name=video]")];

let ids = new Set();
let search; // The address of all that match the search in which they were ticked.
let anchor; // Where a range starts.

export function select(some, isSelected = true) {
  for (const id of some) ids[isSelected ? "add" : "delete"](id);
  draw();
}

export function isOnPage(id) {
  return Boolean(document.getElementById(`video-${id}`));
}

/** As the server has them now, in the list's order. Those that it has lost are unticked. */
export async function lookUp(some = [...ids]) {
  const videos = await findVideos(some, results.dataset.listing);
  const found = new Set(videos.map(({ id }) => id));
  select(some.filter((id) => !found.has(id)), false);
  return videos.filter(({ id }) => ids.has(id)); // One may have been unticked meanwhile.
}

function draw() {
  const shown = boxes();
  for (const box of shown) box.checked = ids.has(box.value);
  const ticked = shown.filter(({ checked }) => checked).length;
  const header = document.getElementById("select-all");
  const isWhole = ticked === shown.length;
  if (header) Object.assign(header, { checked: isWhole, indeterminate: ticked > 0 && !isWhole });

  const [count, total] = [ids.size, Number(results.dataset.total)];
  const summary = `${figure(count)} selected${ticked < count ? `, ${ticked || "none"} on this page` : ""}`;
  const output = bar.querySelector("output");
  if (output.value !== summary) output.value = summary; // A screen reader reads each change.
  allMatching.textContent = total < Infinity ? `Select all ${figure(total)}` : "Select all that were found";
  allMatching.hidden = total <= Math.max(count, shown.length);
  if (!count && !bar.hidden) putAway(shown.find(({ value }) => value === anchor) ?? header);
  bar.hidden = !count;
}

/** What was chosen or said for a selection ends with it, and the focus goes back to the table. */
function putAway(tick) {
  document.getElementById("bulk-shortfall").hidden = true;
  if (bar.contains(document.activeElement)) tick?.focus({ preventScroll: true });
  bar.querySelector("form")?.reset();
}

function render() {
  if (search !== results.dataset.matching) ids.clear();
  search = results.dataset.matching;
  draw();
  // Those that are out of sight may have been deleted. A larger number is checked only when it is acted on.
  const unseen = ids.size > MAX_WATCHED ? [] : [...ids].filter((id) => !isOnPage(id));
  if (unseen.length) lookUp(unseen).catch(() => {}); // The page itself tells of an outage.
}

results.addEventListener("click", ({ target, shiftKey }) => {
  const shown = boxes().map(({ value }) => value);
  if (target.id === "select-all") select(shown, target.checked);
  if (target.name !== "video") return;
  if (!(shiftKey && shown.includes(anchor))) anchor = target.value;
  const ends = [shown.indexOf(anchor), shown.indexOf(target.value)];
  select(shown.slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
  anchor = target.value;
});

bar.querySelector("[name=clear]").addEventListener("click", () => select([...ids], false));
allMatching.addEventListener("click", () =>
  perform(bar, async () => {
    const asked = search;
    const matching = await request("GET", asked);
    if (asked === search) select(matching);
  }),
);

function restore() {
  const kept = session.read(KEY);
  session.write(KEY, null);
  if (kept) [search, ids] = [kept.search, new Set(kept.ids)];
}

addEventListener("pagehide", () => session.write(KEY, { search, ids: [...ids] }));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  restore();
  render();
});
restore();
onRender(render);
