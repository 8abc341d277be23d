/** What follows the end of a collection's video: an offer of the next, which autoplay takes up in a moment. */

import { focusPlayer } from "../player/keys.js";
import { local } from "../storage.js";

const COUNTDOWN_SECONDS = 5;

export function offerNext({ video, controller }, playlist) {
  const offer = document.querySelector(".up-next");
  const autoplay = autoplaySwitch(playlist);
  if (!offer) return;
  const [status, stay, go] = ["p", "button", "a"].map((selector) => offer.querySelector(selector));
  let timer;

  function count(seconds) {
    clearTimeout(timer);
    status.textContent = autoplay.checked ? `Up next in ${seconds}` : "Up next";
    if (autoplay.checked) timer = setTimeout(() => (seconds > 1 ? count(seconds - 1) : go.click()), 1000);
  }

  function withdraw() {
    clearTimeout(timer);
    if (offer.contains(document.activeElement)) focusPlayer(controller);
    offer.hidden = true;
  }

  video.addEventListener("ended", () => {
    if (document.fullscreenElement) document.exitFullscreen(); // The offer lies outside the controls.
    offer.hidden = false;
    if (controller.contains(document.activeElement)) go.focus({ preventScroll: true });
    count(COUNTDOWN_SECONDS);
  });
  for (const type of ["play", "seeking"]) video.addEventListener(type, withdraw);
  window.addEventListener("pagehide", withdraw); // Or Back would lead straight on again.
  stay.addEventListener("click", withdraw);
  autoplay.addEventListener("change", () => offer.hidden || count(COUNTDOWN_SECONDS));
}

/** The viewer's own choice for this collection goes before the operator's. */
function autoplaySwitch(playlist) {
  const box = playlist.querySelector(".autoplay input");
  if (!box) return null;
  const key = `onereel-autoplay-${playlist.dataset.collection}`;
  box.checked = local.read(key) ?? box.checked;
  box.addEventListener("change", () => local.write(key, box.checked));
  return box;
}
