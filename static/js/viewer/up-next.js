/** What follows the end of a collection's video: an offer of the next, which autoplay takes up in a moment. */

import { focusPlayer } from "../player/keys.js";
import { AWAY } from "../player/server.js";
import { local } from "../storage.js";
import { isReachable, keepInAddress, moveTo } from "./moving.js";

const COUNTDOWN_SECONDS = 5;
const RETRY_MS = 5000;

export function offerNext(player, playlist) {
  const { video, controller } = player;
  const offer = document.querySelector(".up-next");
  const autoplay = autoplaySwitch(playlist);
  if (!offer) return;
  const [status, stay, next] = ["p", "button", "a"].map((selector) => offer.querySelector(selector));
  let timer;

  function stop() {
    clearTimeout(timer);
    timer = null;
    status.textContent = "Up next";
  }

  function count(seconds) {
    stop();
    if (!autoplay.checked) return;
    status.textContent = `Up next in ${seconds}`;
    timer = setTimeout(() => (seconds > 1 ? count(seconds - 1) : advance()), 1000);
  }

  async function advance() {
    const own = timer;
    const isThere = await isReachable(player);
    if (own !== timer) return; // The viewer has stepped in meanwhile.
    if (isThere) return moveTo(next.href);
    status.textContent = AWAY;
    timer = setTimeout(advance, RETRY_MS);
  }

  function withdraw() {
    stop();
    controller.classList.remove("covered");
    if (offer.contains(document.activeElement)) focusPlayer(controller);
    offer.hidden = true;
  }

  video.addEventListener("ended", () => {
    offer.hidden = false;
    if (controller.contains(document.activeElement)) next.focus({ preventScroll: true });
    controller.classList.add("covered");
    count(COUNTDOWN_SECONDS);
  });
  for (const type of ["play", "seeking", "emptied"]) video.addEventListener(type, withdraw);
  window.addEventListener("pagehide", withdraw); // Or Back would lead straight on again.
  stay.addEventListener("click", withdraw);
  offer.addEventListener("keydown", ({ key }) => key === "Escape" && withdraw());
  // A countdown that ran out now would overtake the viewer's own choice.
  document.addEventListener("click", ({ target }) => target.closest("a[data-move]") && stop());
  // The switch is such an input, and so is each letter typed: the page does not go while somebody writes.
  document.addEventListener("input", () => offer.hidden || count(COUNTDOWN_SECONDS));
}

/** The viewer's own choice for this collection goes before the operator's. */
function autoplaySwitch(playlist) {
  const box = playlist.querySelector(".autoplay input");
  if (!box) return null;
  const key = `onereel-autoplay-${playlist.dataset.collection}`;
  const carried = { on: true, off: false }[new URLSearchParams(location.search).get("advance")];
  const restore = () => (box.checked = local.read(key) ?? carried ?? box.checked);
  box.addEventListener("change", () => {
    local.write(key, box.checked);
    if (local.read(key) === null) keepInAddress({ advance: box.checked ? "on" : "off" });
  });
  window.addEventListener("storage", restore);
  restore();
  return box;
}
