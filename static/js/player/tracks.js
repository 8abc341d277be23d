/** A video's text tracks: captions, and the storyboard and chapters that the seek bar reads. */

import { element } from "../dom.js";

export function onTrackError(video, callback) {
  video.addEventListener("error", ({ target }) => target.matches("track") && callback(), { capture: true });
}

/** A browser never asks again for a track that did not arrive, so `setTracks` has to make it anew. */
export function dropUnloadedTracks(video) {
  for (const each of video.querySelectorAll("track")) {
    if (each.readyState === each.LOADING || each.readyState === each.ERROR) each.remove();
  }
}

/** Keeps the tracks that are still wanted, so that their cues stay. Captions that have changed have another address. */
export function setTracks(video, captions, storyboardUrl) {
  const wanted = captions.map(({ url, language, label }) => ({ kind: "subtitles", src: url, srclang: language, label }));
  if (storyboardUrl) wanted.push({ kind: "metadata", label: "thumbnails", src: storyboardUrl });
  const stale = new Map([...video.querySelectorAll("track")].map((track) => [track.getAttribute("src"), track]));
  for (const properties of wanted) {
    if (stale.delete(properties.src)) continue;
    const { track } = video.appendChild(element("track", properties));
    if (track.kind === "metadata") track.mode = "hidden"; // Which loads its cues.
  }
  for (const track of stale.values()) track.remove();
}

export function setChapters(video, chapters) {
  const track = [...video.textTracks].find(({ kind }) => kind === "chapters") ?? video.addTextTrack("chapters");
  track.mode = "hidden";
  for (const cue of [...track.cues]) track.removeCue(cue);
  // The seek bar reads a cue as markup.
  for (const { start, end, title } of chapters) track.addCue(new VTTCue(start, end, element("p", {}, title).innerHTML));
  video.textTracks.dispatchEvent(new Event("change"));
}
