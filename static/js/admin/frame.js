/** The frame that a player shows, as an image at the top quality. */

import { element } from "../dom.js";
import { Stream } from "../player/stream.js";

const PATIENCE_MS = 30_000;
const VARIANT = /^#EXT-X-STREAM-INF:.*RESOLUTION=\d+x(?<height>\d+).*\n(?<uri>.+)/gm;
const FAILURE = "That frame could not be loaded.";

/** If the player is on a lower rung, or does not show the frame, that is decoded again. */
export async function captureFrame({ video, playback, stream }) {
  // At the very end there is no frame left to show, and after a seek there Chromium keeps the picture from before.
  const time = Math.max(0, Math.min(video.currentTime, playback.duration - 0.005));
  const shown = time === video.currentTime ? pictureOf(video) : null;
  const top = await topRung(stream.url);
  const canvas = shown?.height === top.height ? shown : await decode(top.playlist, time, !playback.is_finished);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
}

function pictureOf(video) {
  if (video.readyState < video.HAVE_CURRENT_DATA || video.seeking) return null;
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas;
}

/** A rung's own playlist has no sound to wait for, and no other rung to switch to. */
async function topRung(masterUrl) {
  const response = await fetch(masterUrl, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const variants = response?.ok ? [...(await response.text()).matchAll(VARIANT)].map(({ groups }) => groups) : [];
  const [top] = variants.sort((one, other) => other.height - one.height);
  if (!top) throw new Error(FAILURE);
  return { height: Number(top.height), playlist: new URL(top.uri, response.url).href };
}

async function decode(playlist, time, isPreview) {
  const video = element("video", { muted: true, playsInline: true });
  const { promise, resolve, reject } = Promise.withResolvers();
  const fail = () => reject(new Error(FAILURE));
  const stream = new Stream(video, fail, { isNeeded: true });
  // Until a frame is presented, which may be before or after `seeked`, the picture is black or an earlier one.
  let presentedAt;
  const take = () => {
    // The first picture may come before the seek.
    const picture = presentedAt === video.currentTime && (presentedAt > 0 || time === 0) && pictureOf(video);
    if (picture) resolve(picture);
  };
  video.requestVideoFrameCallback(function onFrame() {
    presentedAt = video.currentTime;
    video.requestVideoFrameCallback(onFrame);
    take();
  });
  video.onloadeddata = video.onseeked = take;
  const timer = setTimeout(fail, PATIENCE_MS);
  try {
    stream.open(playlist, time, { isPreview });
    return await promise;
  } finally {
    clearTimeout(timer);
    stream.close();
  }
}
