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

const SANDBOXED = "This video plays only on certain sites, and a sandboxed frame cannot show that it is on one.";

const root = document.querySelector(".player");
const notice = document.getElementById("processing");
const chapterList = document.querySelector(".chapters");
let listed; // The chapters, as JSON.
let hasLoaded = false;

root.addEventListener("loadedmetadata", () => (hasLoaded = true), { capture: true });
root.addEventListener("withdrawn", ({ detail: { code, position } }) => {
  notice?.remove();
  if (code === "password_required") askForPassword(position);
});
root.addEventListener("playback", ({ detail: { is_finished: isFinished, chapters } }) => {
  if (isFinished) dismissNotice();
  if (chapterList) listChapters(chapters);
});

const { video: videoId, start, autoplay, limited } = root.dataset;
const refusal = limited && window.origin === "null" ? SANDBOXED : "";
export const player = new Player(root, { start: Number(start ?? rememberedPosition(videoId)), autoplay, refusal });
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

/** The page's own address now leads to the form, and that back to this moment. */
function askForPassword(position) {
  // The admin's cookie may open a frame's page and not its requests. That page would come back for ever.
  if (!hasLoaded && !player.playback.poll_url.includes("token=")) return;
  const url = new URL(location);
  if (position >= 1) url.searchParams.set("t", Math.floor(position));
  history.replaceState(null, "", url);
  location.reload();
}

/** Each time in a description is also a link, for a new tab. */
function seekToTime(event) {
  const time = event.target.closest("[data-time]")?.dataset.time;
  if (!time || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  seek(time);
  player.video.play().catch(() => {}); // The play button is still there.
  focusPlayer(player.controller);
}

function seek(seconds) {
  player.video.currentTime = seconds;
  root.scrollIntoView({ block: "nearest" });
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
  item.addEventListener("click", () => seek(start));
  return item;
}
