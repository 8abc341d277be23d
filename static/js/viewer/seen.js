/** Which videos this browser has watched. The server is never told. */

import { local } from "../storage.js";

const KEY = "onereel-seen";
const MAX_SEEN = 10_000;
const ENOUGH = 0.9; // Few stay for the credits.

const seen = () => new Set(local.read(KEY) ?? []);

export function showSeenMarks() {
  const ids = seen();
  for (const item of document.querySelectorAll("[data-seen-mark]")) item.querySelector(".seen").hidden = !ids.has(item.dataset.seenMark);
}

/** Also after Back, and as another tab watches. */
export function followSeenMarks() {
  for (const type of ["pageshow", "storage"]) window.addEventListener(type, showSeenMarks);
  showSeenMarks();
}

export function noteWhenSeen(player, videoId) {
  const { video } = player;
  video.addEventListener("timeupdate", function note() {
    if (!(video.played.length && video.currentTime >= ENOUGH * player.playback.duration)) return;
    video.removeEventListener("timeupdate", note);
    local.write(KEY, [...seen().add(videoId)].slice(-MAX_SEEN));
    showSeenMarks();
  });
}
