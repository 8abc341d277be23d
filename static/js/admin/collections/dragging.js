/** Dragging a row by its handle, with a mouse, a pen or a finger. The rows only seem to move until it is dropped. */

import { results, rows } from "./members.js";
import { hold, moveRow } from "./moves.js";

const SLACK = 5; // Pixels within which a press is still a click.
const EDGE = 70; // How near to the window's edge the page begins to scroll.
const PIXELS_PER_MS = 1.5; // At the very edge.

results.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest(".handle");
  if (handle && event.isPrimary && event.button === 0) drag(handle, event);
});

function drag(handle, press) {
  const [row, listed, ending] = [handle.closest("li"), rows(), new AbortController()];
  const on = (type, listener) => addEventListener(type, listener, { signal: ending.signal });
  const [from, boxes] = [listed.indexOf(row), listed.map((each) => ({ top: each.offsetTop, height: each.offsetHeight }))];
  const own = boxes[from];
  const [highest, lowest] = [boxes[0].top, boxes.at(-1).top + boxes.at(-1).height - own.height];
  const listTop = () => row.parentElement.getBoundingClientRect().top; // A notice may appear above it meanwhile.
  const start = press.clientY - listTop();
  let [y, to, isLifted, drawnAt] = [press.clientY, from, false, performance.now()];

  function draw() {
    const top = Math.max(highest, Math.min(lowest, own.top + y - listTop() - start));
    const isAhead = (box, index) => box.top + box.height / 2 < top + (index < from ? 0 : own.height);
    to = boxes.filter((box, index) => index !== from && isAhead(box, index)).length;
    listed.forEach((each, index) => {
      const aside = index > from && index <= to ? -own.height : index < from && index >= to ? own.height : 0;
      each.style.translate = `0 ${index === from ? top - own.top : aside}px`;
    });
  }

  function scrollNearEdges(now) {
    if (ending.signal.aborted) return;
    const depth = y < press.clientY ? Math.min(0, y - EDGE) : Math.max(0, y - (innerHeight - EDGE));
    const hasRoom = depth < 0 ? to > 0 : to < listed.length - 1;
    if (hasRoom) scrollBy(0, Math.max(-1, Math.min(1, depth / EDGE)) * PIXELS_PER_MS * Math.max(0, now - drawnAt));
    drawnAt = now;
    draw();
    requestAnimationFrame(scrollNearEdges);
  }

  function end(isDropped) {
    ending.abort();
    if (isLifted) draw();
    row.classList.remove("lifted");
    for (const each of listed) each.style.translate = "";
    if (isDropped) moveRow(row, to);
    hold(row, false);
    if (isLifted) swallowClick();
  }

  handle.focus({ preventScroll: true });
  handle.setPointerCapture(press.pointerId);
  hold(row, true);
  on("pointermove", ({ pointerId, clientY }) => {
    if (pointerId !== press.pointerId) return;
    y = clientY;
    if (isLifted || Math.abs(y - press.clientY) < SLACK) return;
    [isLifted, drawnAt] = [true, performance.now()];
    row.classList.add("lifted");
    requestAnimationFrame(scrollNearEdges);
  });
  on("pointerup", ({ pointerId }) => pointerId === press.pointerId && end(true));
  on("pointercancel", () => end(false));
  on("keydown", () => end(false)); // Escape, or any other.
}

/** Letting go of a mouse button also clicks. A finger's does not, so the next press ends the wait. */
function swallowClick() {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  addEventListener("click", (event) => event.detail && event.stopPropagation(), options);
  for (const type of ["click", "pointerdown"]) addEventListener(type, () => waiting.abort(), options);
}
