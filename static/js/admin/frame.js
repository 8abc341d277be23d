/** The frame that a player shows, as an image at the top quality. */

import { element } from "../dom.js";
import { Stream } from "../player/stream.js";

/** It is decoded again in a video of its own, since the player may be on a lower rung. */
export async function captureFrame(player) {
  const video = element("video", { muted: true, playsInline: true });
  const { promise, resolve, reject } = Promise.withResolvers();
  const fail = () => reject(new Error("That frame could not be loaded."));
  const stream = new Stream(video, fail, player.playback.height);
  // At the very end there is no frame left to show.
  const time = Math.max(0, Math.min(player.video.currentTime, player.playback.duration - 0.05));
  const check = () => video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking && video.currentTime >= time - 0.01 && resolve();
  video.onloadeddata = video.onseeked = check;
  const timer = setTimeout(fail, 30_000);
  try {
    stream.open(player.stream.url, time);
    await promise;
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d").drawImage(video, 0, 0);
    return await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  } finally {
    clearTimeout(timer);
    stream.close();
  }
}
