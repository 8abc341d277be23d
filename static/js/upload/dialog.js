/** The upload dialog: takes files, sends a few at a time, and follows their processing. */

import { request } from "../admin/api.js";
import { toast } from "../admin/feedback.js";
import { refresh } from "../admin/live.js";
import { Row } from "./row.js";
import { Transfer } from "./transfer.js";

const AT_ONCE = 3; // A browser opens six connections to a host, and the page needs some.
const POLL_MS = 700;
const IDS_PER_POLL = 150;
const DELETED = { status: "failed", message: "This video has been deleted." };

const dialog = document.getElementById("upload");
const picker = dialog.querySelector("[type=file]");
const rows = [];
const inState = (...states) => rows.filter(({ transfer }) => states.includes(transfer.state));
const underWay = () => inState("waiting", "sending", "stalled");
const identity = ({ name, size, lastModified }) => `${size} ${lastModified} ${name}`;

async function add(files) {
  if (!dialog.open) dialog.showModal();
  const visibility = dialog.querySelector("select").value;
  for (const file of files) {
    // Two transfers of one file would fight over one upload.
    const twin = inState("waiting", "sending", "stalled", "paused", "refused").find(
      ({ transfer }) => identity(transfer.file) === identity(file),
    );
    if (twin) {
      if (!underWay().includes(twin)) twin.transfer.resume();
      continue;
    }
    const row = new Row(new Transfer(file, visibility, () => changed(row)));
    // A resumed upload takes the present choice, but one that began as private stays so: a reload resets the choice.
    const earlier = await row.transfer.adoptEarlier();
    if (earlier && ![visibility, "private"].includes(earlier.visibility)) row.newVisibility = visibility;
    rows.push(row);
    dialog.querySelector(".transfers").append(row.element);
    changed(row);
  }
}

function changed(row) {
  row.draw();
  if (row.transfer.state === "sent") arrived(row);
  if (row.transfer.state === "refused") announce(row, row.transfer.reason);
  if (inState("sending", "stalled").length < AT_ONCE) inState("waiting")[0]?.transfer.start();
  const count = underWay().length;
  document.querySelector("#upload-button span").textContent = count ? `Uploading ${count}` : "Upload";
}

async function arrived({ transfer, newVisibility: visibility }) {
  if (visibility) {
    await request("PATCH", `/api/videos/${transfer.videoId}`, { visibility }).catch((error) =>
      toast(`${transfer.file.name} could not be made ${visibility}. ${error.message}`, true),
    );
  }
  refresh();
}

function announce({ transfer }, news) {
  const sentence = `${transfer.file.name}: ${news}`;
  if (dialog.open) document.getElementById("upload-news").textContent = sentence;
  else toast(sentence, transfer.state === "refused");
}

/** One request for all. The queue takes the oldest first, so those past the limit have nothing new to tell. */
async function poll() {
  const followed = dialog.open ? rows.filter(({ isFollowed }) => isFollowed).slice(0, IDS_PER_POLL) : [];
  const ids = followed.map(({ transfer }) => transfer.videoId);
  const answer = ids.length && (await request("GET", `/api/status?ids=${ids}`).catch(() => null));
  for (const row of answer ? followed : []) {
    row.status = answer.videos.find(({ video_id: id }) => id === row.transfer.videoId) ?? DELETED;
    row.draw();
    if (!row.isFollowed) announce(row, row.status.message);
  }
  setTimeout(poll, POLL_MS);
}
poll();

picker.addEventListener("change", () => {
  add([...picker.files]);
  picker.value = "";
});

// Files may be dropped anywhere on the page, except on a field that takes files of its own.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.target.matches?.("[type=file]")) return;
    event.preventDefault();
    dialog.classList.toggle("dragging", type === "dragover");
    if (type === "drop") add([...event.dataTransfer.files]);
  });
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-upload]")) dialog.showModal();
  // Uploads live in this page, so while there are any, other pages open beside it.
  const link = target.closest("a[href^='/']:not([data-in-place], [download])");
  if (link && underWay().length) link.target = "_blank";
});
addEventListener("beforeunload", (event) => underWay().length && event.preventDefault());
