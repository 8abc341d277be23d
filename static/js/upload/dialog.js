/** The upload dialog: takes files and folders, lists the videos among them, and says what it left out. */

import { element } from "../dom.js";
import { direct, draw } from "./destination.js";
import { chosenFiles, droppedFiles, identity } from "./files.js";
import { keepPageWhile } from "./leaving.js";
import { list, rows, underWay } from "./list.js";
import { say } from "./notes.js";
import { describeLeftOut, findEarlierUploads, sortFiles } from "./sorting.js";
import { Transfer } from "./transfer.js";
import { inTurn, patiently, turnsWaiting } from "./turns.js";
import { keepPrivate, visibility } from "./visibility.js";

const dialog = document.getElementById("upload");
const folderPicker = element("input", { type: "file", webkitdirectory: true });
const isWanted = ({ state }) => state !== "cancelling" && state !== "cancelled";
const transfers = () => rows.map(({ transfer }) => transfer).filter(isWanted);

let unmatched = []; // Caption files whose video may yet come.

export function addVideos(files) {
  if (!dialog.open) dialog.showModal();
  inTurn(async () => say(await take(await files)));
}

/** Gives what there is to say about it. */
async function take(chosen) {
  // Noted before asking: one that arrives meanwhile is missing from the server's list of duplicates.
  const unsent = transfers().filter(({ state }) => state !== "sent");
  const sorted = await patiently(() => sortFiles(chosen.filter(({ file }) => file)));
  // Two transfers of one file would fight over one upload.
  const twins = new Map(unsent.filter(isWanted).map((each) => [identity(each.file), each]));
  const fresh = sorted.videos.filter(({ file }) => !twins.has(identity(file)));
  await patiently(() => findEarlierUploads(fresh));
  const isNowPrivate = fresh.some(({ unfinished }) => unfinished?.visibility === "private") && keepPrivate();

  const made = new Map(fresh.map((video) => [video, new Transfer(video)]));
  await direct([...made.values()], sorted.folders);

  for (const video of sorted.videos) {
    const twin = twins.get(identity(video.file));
    const transfer = twin ?? made.get(video);
    if (!twin) list(transfer, visibility);
    else if (["paused", "refused"].includes(twin.state)) twin.resume();
    for (const captions of video.captions) transfer.addCaptions(...captions);
  }
  draw();
  await matchAcrossDrops(sorted.unmatched);
  const notes = describeLeftOut({ unmatched, skipped: sorted.skipped, unreadable: chosen.filter(({ file }) => !file) });
  if (isNowPrivate) notes.unshift("The visibility is now Private, because an upload that resumes began as private.");
  return notes.length || sorted.videos.length || sorted.unmatched.length ? notes : ["There are no videos in that folder."];
}

/** Captions may be dropped before their video, or after it. */
async function matchAcrossDrops(more) {
  unmatched = [...new Map([...unmatched, ...more].map((each) => [each.path, each])).values()];
  const listed = transfers();
  if (!unmatched.length || !listed.length) return;
  const sorted = await patiently(() => sortFiles([...listed.map(({ file, path }) => ({ file, path })), ...unmatched]));
  const byFile = new Map(listed.map((transfer) => [transfer.file, transfer]));
  for (const { file, captions } of sorted.videos) for (const each of captions) byFile.get(file).addCaptions(...each);
  unmatched = sorted.unmatched;
}

for (const picker of [dialog.querySelector("[type=file]"), folderPicker]) {
  picker.addEventListener("change", () => {
    addVideos(chosenFiles(picker));
    picker.value = "";
  });
}
document.getElementById("choose-folder").addEventListener("click", () => folderPicker.click());

// Files may be dropped anywhere on the page, except on a field that takes files of its own. A form may take them first.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.target.matches?.("[type=file]")) return;
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && !event.defaultPrevented) addVideos(droppedFiles(event.dataTransfer));
    event.preventDefault();
  });
}

dialog.addEventListener("close", () => {
  if (turnsWaiting) return;
  unmatched = [];
  say([]);
});

document.addEventListener("click", ({ target }) => target.closest("[data-upload]") && dialog.showModal());
keepPageWhile(() => turnsWaiting || underWay());
