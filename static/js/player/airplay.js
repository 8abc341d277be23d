/**
 * A receiver cannot play what a script feeds to a <video>, so Safari hands it a second <source> instead.
 * See https://webkit.org/blog/15036/how-to-use-media-source-extensions-with-airplay/.
 */

import { element } from "../dom.js";

export const HAS_AIRPLAY = "WebKitPlaybackTargetAvailabilityEvent" in window;

const HLS = "application/x-mpegURL";
const SETTLE_MS = 1000;

/** Call it once hls.js has attached, for that removes other sources and disables remote playback. */
export function offerToAirPlay(video, url) {
  if (video.srcObject) return; // Then no <source> counts.
  video.querySelector(`source[type="${HLS}"]`)?.remove();
  video.append(element("source", { type: HLS, src: url }));
  video.disableRemotePlayback = false;
}

/** hls.js lets go by itself when the second source is taken, but does not come back. */
export function onAirPlayEnd(video, callback) {
  let timer, wasWireless;
  video.addEventListener("webkitcurrentplaybacktargetiswirelesschanged", () => {
    clearTimeout(timer);
    const isWireless = video.webkitCurrentPlaybackTargetIsWireless;
    // A change of source may look like an end for a moment.
    if (wasWireless && !isWireless) timer = setTimeout(callback, SETTLE_MS);
    wasWireless = isWireless;
  });
}
