/** Reading a chart point by point. Its slider holds the place, and its table the words. */

import { element } from "../dom.js";
import "./actions.js";
import { onRender } from "./live.js";

const GAP = 12; // Pixels between the marker and the readout, and between that and the window's edge.

const readout = document.getElementById("readout");
const marker = document.getElementById("marker");
let active; // The slider whose point is shown.

const sliderOf = ({ target }) => target.closest?.(".chart [type=range]");

function pointOf(slider) {
  const table = slider.closest(".chart").querySelector("table");
  const row = table.tBodies[0].rows[slider.valueAsNumber];
  const [name, ...values] = [...row.cells].map((cell) => cell.textContent);
  const facts = values.map((value, index) => [table.rows[0].cells[index + 1].textContent, value]);
  return { name, facts, y: row.dataset.y / 100 };
}

function describe(slider) {
  const { name, facts } = pointOf(slider);
  slider.setAttribute("aria-valuetext", [name, ...facts.map((fact) => fact.join(" "))].join(", "));
}

function show(slider) {
  active = slider?.isConnected ? slider : null;
  readout.hidden = marker.hidden = !active;
  if (!active) return;
  describe(slider);
  const { name, facts, y } = pointOf(slider);
  const cells = facts.flatMap(([label, value]) => [element("span", { textContent: label }), element("b", { textContent: value })]);
  readout.replaceChildren(element("strong", { textContent: name }), ...cells);

  const box = slider.getBoundingClientRect();
  const x = box.left + (box.width * (slider.valueAsNumber + 0.5)) / (Number(slider.max) + 1);
  const fitsRight = x + readout.offsetWidth + 2 * GAP < document.documentElement.clientWidth;
  const left = fitsRight ? x + GAP : Math.max(GAP, x - GAP - readout.offsetWidth);
  const top = box.top + scrollY;
  Object.assign(marker.style, { left: `${x + scrollX}px`, top: `${top}px`, height: `${box.height}px` });
  marker.style.setProperty("--y", `${y * box.height}px`);
  Object.assign(readout.style, { left: `${left + scrollX}px`, top: `${top}px` });
}

function follow(event) {
  const slider = sliderOf(event);
  if (!slider) return show(sliderOf({ target: document.querySelector(":focus-visible") ?? document }));
  const box = slider.getBoundingClientRect();
  slider.value = Math.floor(((event.clientX - box.left) / box.width) * (Number(slider.max) + 1));
  show(slider);
}

for (const name of ["pointermove", "pointerdown", "pointerup"]) document.addEventListener(name, follow);
for (const name of ["input", "focusin"]) document.addEventListener(name, (event) => show(sliderOf(event)));
document.addEventListener("focusout", () => show(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && show(null));
addEventListener("resize", () => show(active));
onRender(() => {
  document.querySelectorAll(".chart [type=range]").forEach(describe);
  show(active);
});
