/** Moving a video without dragging it: by keys on its handle, or to a position that is typed. */

import { report } from "../actions.js";
import { figure } from "../feedback.js";
import { place, results, rows, titleOf } from "./members.js";
import { headingFor, moveRow, save } from "./moves.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

const dialog = document.getElementById("move");
const field = document.getElementById("position");
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
let moved; // The row that the dialog is about.

results.addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!step || !event.target.matches(".handle") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [row, listed] = [event.target.closest("li"), rows()];
  const [{ id }, index] = [row.dataset, listed.indexOf(row)];
  const first = Math.min(...listed.map((each) => each.dataset.position));
  const position = clamp((headingFor(id) ?? first + index) + step, 1, results.dataset.total);
  // Among the results of a search, steps go from one to the next.
  const isFiltered = "filtered" in results.dataset;
  const wanted = isFiltered ? clamp(index + step, 0, listed.length - 1) : position - first;
  if (headingFor(id) || !listed[wanted] || (isFiltered && !Number.isFinite(step))) return save(id, { position });
  moveRow(row, wanted);
  row.scrollIntoView({ block: "nearest" });
});

results.addEventListener("click", ({ target }) => {
  if (!target.closest(".handle")) return;
  moved = target.closest("li");
  dialog.querySelector("h2").textContent = `Move “${titleOf(moved)}”`;
  dialog.querySelector("label span").textContent = `(1 to ${figure(Number(results.dataset.total))})`;
  Object.assign(field, { value: moved.dataset.position, max: results.dataset.total });
  dialog.showModal();
  field.select();
});

function moveTo(position) {
  const [{ id }, title] = [moved.dataset, titleOf(moved)];
  dialog.close();
  report(async () => {
    const { from, to } = await place(id, { position });
    const undo = () => place(id, { position: from }).then(() => `“${title}” is back.`);
    return { message: `“${title}” is now number ${figure(to)}.`, undo };
  });
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  moveTo(field.valueAsNumber);
});
dialog.querySelector("[name=first]").addEventListener("click", () => moveTo(1));
dialog.querySelector("[name=last]").addEventListener("click", () => moveTo(Infinity));
dialog.querySelector("[name=cancel]").addEventListener("click", () => dialog.close());
