/** Loading a preview, whose segments the server makes as they are asked for. */

import Hls from "../../vendor/hls.js/hls.min.mjs";
import { retryAfter } from "../headers.js";

const PATIENCE_MS = 15_000; // The server answers within 9 s.
const USUAL_WAIT_MS = 2000;
const NEXT_SHARE = 0.65; // of the wait for one segment that the next takes, as FFmpeg is running by then
const SPARE_BANDWIDTH = 2; // times a rung's own

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Until the server has the segment. Any other answer is left for hls.js to meet. A player that `isIdle` only asks
 * whether it is there, which leaves the encoder where it is.
 */
async function whenStored(url, isIdle, signal) {
  while (!signal.aborted) {
    const wasIdle = isIdle();
    const request = {
      method: "HEAD",
      headers: wasIdle ? { Prefer: "wait=0" } : {},
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    };
    const response = await fetch(url, request).catch(() => null);
    const seconds = response?.status === 503 && retryAfter(response.headers.get("Retry-After"));
    if (!seconds) return;
    const until = performance.now() + seconds * 1000;
    while (performance.now() < until && isIdle() === wasIdle) await sleep(100);
  }
}

/** Waits for each segment first. hls.js would take that time for a slow line, and drop to the smallest rung. */
export function previewLoader(video, isIdle) {
  return class extends Hls.DefaultConfig.loader {
    #waiting = new AbortController();

    async load(context, config, callbacks) {
      const { frag, url } = context;
      const { signal } = this.#waiting;
      Object.assign(this, { context, callbacks }); // An abort tells them.
      this.stats.loading.start = Infinity;
      if (frag.sn !== "initSegment") {
        const askedAt = performance.now();
        await whenStored(url, isIdle, signal);
        // With nothing else buffered, it must last until the next one is made.
        const isOnlyOne = video.readyState < video.HAVE_FUTURE_DATA;
        const lasts = 1000 * Math.min(frag.duration, frag.end - video.currentTime);
        const lacking = NEXT_SHARE * Math.max(performance.now() - askedAt, USUAL_WAIT_MS) - lasts;
        if (isOnlyOne && lacking > 0 && !frag.endList) {
          await Promise.race([whenStored(new URL(`${frag.sn + 1}.m4s`, url), isIdle, signal), sleep(lacking)]);
        }
      }
      if (signal.aborted) return;
      this.stats.loading.start = 0;
      super.load(context, config, callbacks);
    }

    abort() {
      this.#waiting.abort();
      if (this.stats.loading.start === Infinity) this.stats.aborted = true; // Or hls.js takes it to be still loading.
      super.abort();
    }

    destroy() {
      this.#waiting.abort();
      super.destroy();
    }
  };
}

/**
 * Until its first segment, a <video> is at 0 and tells nobody of a seek, so hls.js would wait on at the old position.
 * Its own way of keeping an early time will not do: Chromium then counts all before that as played.
 */
export function followEarlySeeks(hls, video, position, onSeek) {
  const announce = () => video.dispatchEvent(new Event("timeupdate"));
  const handOver = () => {
    delete video.currentTime;
    if (position) video.currentTime = position;
  };
  Object.defineProperty(video, "currentTime", {
    configurable: true,
    get: () => position,
    set(seconds) {
      onSeek((position = Math.max(0, seconds)));
      announce();
      if (video.readyState) return; // It is about to be handed over.
      hls.stopLoad();
      hls.startLoad(position);
    },
  });
  video.addEventListener("loadedmetadata", handOver, { once: true });
  hls.on(Hls.Events.DESTROYING, () => {
    delete video.currentTime;
    video.removeEventListener("loadedmetadata", handOver);
  });
  announce();
}

/** A preview states each rung's ceiling as its peak, so hls.js would open far lower than the line allows. */
export function openingLevel(hls) {
  const fits = (level, index) => level.averageBitrate <= hls.bandwidthEstimate && index <= hls.maxAutoLevel;
  return Math.max(0, hls.levels.findLastIndex(fits));
}

/** With little buffered, hls.js takes a smaller rung to have it sooner. In a preview that one is yet to be made. */
export function keepRung(hls) {
  hls.on(Hls.Events.FRAG_BUFFERED, (_, { frag }) => {
    if (frag.type !== "main" || frag.level > hls.maxAutoLevel) return;
    const isCarried = SPARE_BANDWIDTH * hls.levels[frag.level].averageBitrate <= hls.bandwidthEstimate;
    if (isCarried && hls.nextAutoLevel < frag.level) hls.nextAutoLevel = frag.level;
  });
}
