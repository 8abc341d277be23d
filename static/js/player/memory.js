/** What a browser keeps for its viewer: speed, caption language, and positions. The controls keep the volume. */

import { local } from "../storage.js";

const MAX_POSITIONS = 100;
const SAVE_EVERY_SECONDS = 2;
const EDGE_SECONDS = 10; // Nobody wants to go on from this close to either end.

const read = (name) => local.read(`onereel-${name}`);
const write = (name, value) => local.write(`onereel-${name}`, value);

/** By video ID, the most recent last. */
const positions = () => new Map(Object.entries(read("positions") ?? {}));

export function rememberedPosition(videoId) {
  return Number(positions().get(videoId)) || 0;
}

function savePosition(videoId, seconds, duration) {
  const all = positions();
  const edge = Math.min(EDGE_SECONDS, duration / 10);
  all.delete(videoId);
  if (edge < seconds && seconds < duration - edge) all.set(videoId, seconds);
  write("positions", Object.fromEntries([...all].slice(-MAX_POSITIONS)));
}

/** Applies the viewer's earlier choices to a player, and keeps those to come. */
export function remember(player, videoId) {
  const { video, captions } = player;
  const speed = read("speed");
  if (speed >= 0.25 && speed <= 2) video.playbackRate = video.defaultPlaybackRate = speed;
  video.addEventListener("ratechange", () => write("speed", video.playbackRate));

  captions.language = read("captions")?.toString();
  video.textTracks.addEventListener("change", () => captions.shown && write("captions", captions.language));

  let saved = 0;
  const save = () => {
    // A video that was only opened has no position of its own.
    if (video.played.length) savePosition(videoId, (saved = video.currentTime), player.playback.duration);
  };
  video.addEventListener("timeupdate", () => Math.abs(video.currentTime - saved) >= SAVE_EVERY_SECONDS && save());
  video.addEventListener("pause", save);
  // A tab that has long stood paused must not undo what was watched in another.
  window.addEventListener("pagehide", () => video.paused || save());
}
