/** Every public page that has a player. */

import { stamp } from "./dom.js";
import { clock } from "./format.js";
import { focusPlayer, focusPlayerAfterClicks, forwardKeys } from "./player/keys.js";
import { remember, rememberedPosition } from "./player/memory.js";
import { Player } from "./player/player.js";
import { reportViewing } from "./player/reports.js";
import { offerTimedLinks } from "./share.js";
import "./viewer/menu.js";
import { followSeenMarks, noteWhenSeen } from "./viewer/seen.js";

const root = document.querySelector(".player");
const notice = document.getElementById("processing");
const chapterList = document.querySelector(".chapters");
let listed; // The chapters, as JSON.

root.addEventListener("withdrawn", () => notice?.remove());
root.addEventListener("playback", ({ detail: { is_finished: isFinished, chapters } }) => {
  if (isFinished) dismissNotice();
  if (chapterList) listChapters(chapters);
});

const { video: videoId, start, autoplay } = root.dataset;
export const player = new Player(root, { start: Number(start ?? rememberedPosition(videoId)), autoplay });
remember(player, videoId);
reportViewing(player, videoId);
noteWhenSeen(player, videoId);
followSeenMarks();
forwardKeys(player.controller);
if (chapterList) {
  const share = document.querySelector(".share");
  offerTimedLinks(share, player.video, Number(start ?? 0));
  for (const area of [chapterList, share]) focusPlayerAfterClicks(area, player.controller);
  document.querySelector(".description")?.addEventListener("click", seekToTime);
  focusPlayer(player.controller);
}

/** Each time in a description is also a link, for a new tab. */
function seekToTime(event) {
  const time = event.target.closest("[data-time]")?.dataset.time;
  if (!time || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  player.video.currentTime = time;
  player.video.play().catch(() => {}); // The play button is still there.
  root.scrollIntoView({ block: "nearest" });
  focusPlayer(player.controller);
}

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

/** Only when they have changed, since a button may have the focus. */
function listChapters(chapters) {
  if (listed === JSON.stringify(chapters)) return;
  listed = JSON.stringify(chapters);
  chapterList.replaceChildren(...chapters.map(chapterButton));
}

function chapterButton({ title, start }) {
  const item = stamp("chapter");
  item.querySelector("time").textContent = clock(start);
  item.querySelector("span").textContent = title;
  item.addEventListener("click", () => (player.video.currentTime = start));
  return item;
}
