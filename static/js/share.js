/** Beside "Copy link": links that start where the page's own link did, and where the viewer has paused. */

import "./copy.js";
import { stamp } from "./dom.js";
import { clock } from "./format.js";

export function offerTimedLinks(group, video, linkStart) {
  const [linked, paused] = [stamp("timed-link"), stamp("timed-link")];
  group.append(linked, paused);

  function offer(button, seconds) {
    const url = new URL(group.dataset.url);
    url.searchParams.set("t", seconds);
    button.hidden = !seconds;
    button.dataset.copy = url;
    button.title = button.ariaLabel = `Copy a link that starts from ${clock(seconds)}`;
    button.querySelector("span").textContent = `From ${clock(seconds)}`;
  }

  function offerPosition() {
    const second = Math.floor(video.currentTime);
    offer(paused, video.paused && !video.ended && second !== Math.floor(linkStart) ? second : 0);
  }

  offer(linked, linkStart);
  offerPosition();
  for (const type of ["play", "pause", "seeking", "emptied"]) video.addEventListener(type, offerPosition);
}
