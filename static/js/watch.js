/** The watch page and the embed. */

import "./copy.js";
import { stamp } from "./dom.js";
import { clock } from "./format.js";
import { Player } from "./player/player.js";

const root = document.querySelector(".player");
const notice = document.getElementById("processing");
const chapterList = document.querySelector(".chapters");

root.addEventListener("withdrawn", () => notice?.remove());
root.addEventListener("playback", ({ detail: { is_finished: isFinished, chapters } }) => {
  if (isFinished) dismissNotice();
  if (chapterList?.children.length === 0) chapterList.append(...chapters.map(chapterButton));
});

const player = new Player(root, { start: Number(root.dataset.start), autoplay: root.dataset.autoplay });
if (chapterList) player.controller.focus({ preventScroll: true, focusVisible: false }); // So that the keys work.

/** On the watch page the notice keeps its place, so that the picture under it does not jump. */
function dismissNotice() {
  if (!notice?.classList.contains("busy")) return;
  if (chapterList) {
    notice.classList.replace("busy", "good");
    notice.replaceChildren(...stamp("finished").children);
  } else {
    notice.hidden = true;
  }
}

function chapterButton({ title, start }) {
  const item = stamp("chapter");
  item.querySelector("time").textContent = clock(start);
  item.querySelector("span").textContent = title;
  item.addEventListener("click", () => (player.video.currentTime = start));
  return item;
}
