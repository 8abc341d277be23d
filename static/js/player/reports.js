/** Measuring what is watched: only while the video moves, by the clock, and whatever its speed. */

import { referringHost } from "./referrer.js";
import { Viewing } from "./viewing.js";

const SLACK_SECONDS = 0.5; // A step that is this much longer than the time that it took is a jump.
const EDGE_SECONDS = 0.25; // A stream's first frame may lie a little after 0.

export function reportViewing(player, videoId) {
  const { video } = player;
  const address = { videoId, query: () => new URL(player.playback.poll_url, location.href).search };
  const referrer = referringHost();
  let viewing;
  let last; // Where the video was, and when.

  /** A replacement has a curve of its own, but is no new play. */
  function current() {
    const contentId = player.playback.content_id;
    if (viewing?.contentId !== contentId) {
      viewing?.report();
      viewing = new Viewing(address, contentId, { referrer, continues: viewing?.isPlay ?? false });
    }
    return viewing;
  }

  function mark() {
    const isMoving = !video.paused && !video.seeking && video.readyState > 0;
    last = isMoving ? { position: video.currentTime, time: performance.now() } : null;
  }

  function measure() {
    const before = last;
    mark();
    const { duration, content_id: contentId } = player.playback;
    if (!before || video.seeking || !contentId || !duration) return;
    const passed = (performance.now() - before.time) / 1000;
    const played = (video.currentTime - before.position) / video.playbackRate;
    if (!(played > 0 && played <= passed + SLACK_SECONDS)) return;
    const from = before.position < EDGE_SECONDS ? 0 : before.position / duration;
    current().add(Math.min(played, passed), from, video.ended ? 1 : video.currentTime / duration);
  }

  // The server counts time from when it gave the ticket, so that is asked for before the video moves.
  video.addEventListener("play", () => player.playback.content_id && current().open());
  video.addEventListener("timeupdate", measure);
  for (const name of ["playing", "seeking", "seeked", "emptied"]) video.addEventListener(name, mark);
  video.addEventListener("pause", () => viewing?.report());

  // A phone may end a hidden page without another word.
  const leave = () => {
    measure();
    viewing?.report({ isLeaving: true });
  };
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  window.addEventListener("pagehide", leave);
}
