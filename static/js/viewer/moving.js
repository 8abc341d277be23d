/** Going from one of a collection's videos to another. Each is a page of its own, so Back and reload just work. */

import { fetchPlayback } from "../player/server.js";

const isFramed = window.parent !== window;

/** For what the viewer has chosen: the list's search, and autoplay where nothing can be stored. */
export function keepInAddress(choices) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(choices)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

/** Without a search, the list opens at the page of the playing video. */
function withChoices(address) {
  const [url, own] = [new URL(address), new URLSearchParams(location.search)];
  for (const name of ["advance", "q", "page"]) url.searchParams.delete(name);
  for (const name of own.has("q") ? ["advance", "q", "page"] : ["advance"]) {
    if (own.has(name)) url.searchParams.set(name, own.get(name));
  }
  return url;
}

/** Asks first, since the browser's own error page tries nothing again, and in a frame has no way back. */
export async function isReachable(player) {
  const { playback, refusal } = await fetchPlayback(player.playback.poll_url);
  return Boolean(playback || refusal);
}

/** A frame adds nothing to the history, where Back is for the page around it. */
export function moveTo(address) {
  location[isFramed ? "replace" : "assign"](withChoices(address));
}

export function followVideoLinks(player) {
  const away = document.getElementById("away"); // Only an embed has it.
  let turn = 0;
  if (away) document.querySelector(".player").addEventListener("playback", () => (away.hidden = true));
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-move]");
    if (!link) return;
    link.href = withChoices(link.href);
    if (!away || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const own = ++turn;
    const isThere = await isReachable(player);
    if (own !== turn) return;
    away.hidden = isThere;
    if (isThere) moveTo(link.href);
  });
}
