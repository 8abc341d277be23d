/** Where hls.js's way of loading does not suit a single server. */

import Hls from "../../vendor/hls.js/hls.min.mjs";
import { retryAfter } from "../headers.js";

const SILENCE_MS = 8000;

/**
 * What `Stream` tells of an error of hls.js, unless hls.js is to deal with it. One file that fails means that all
 * would, yet hls.js would go through every rung, heed no `Retry-After`, and in the end give up.
 */
export function failureOf({ fatal, details, response, networkDetails: request }) {
  if (!/Load(Error|TimeOut)$/.test(details)) return fatal ? {} : null;
  const status = response?.code ?? 0;
  // Asking for one header by name logs an error where CORS hides it.
  const header = request?.getAllResponseHeaders().match(/^retry-after: (.*)/m)?.[1];
  return { isAway: status === 0 || status >= 500, retryAfter: retryAfter(header) };
}

/** hls.js waits two minutes for a segment whose bytes have stopped, and cannot tell that from a slow line. */
export function onSilence(request, callback) {
  let timer;
  for (const type of ["loadstart", "progress", "loadend"]) {
    request.addEventListener(type, () => {
      clearTimeout(timer);
      if (type !== "loadend") timer = setTimeout(callback, SILENCE_MS);
    });
  }
}

/**
 * Chromium finishes a seek into the last few frames only once the stream is ended. hls.js ends it only once the chosen
 * audio track has begun to play, so each would wait for the other.
 */
export function endOnceBuffered(hls, video) {
  hls.on(Hls.Events.FRAG_BUFFERED, () => {
    const { buffered, currentTime } = video; // Its ranges are those that have both picture and sound.
    const details = hls.latestLevelDetails;
    if (!details || !buffered.length) return;
    const [range, { start, duration }] = [buffered.length - 1, details.fragments.at(-1)];
    const hasAllTheRest = buffered.start(range) <= currentTime && buffered.end(range) > start + duration / 2;
    if (hasAllTheRest) hls.trigger(Hls.Events.BUFFER_EOS, {});
  });
}
