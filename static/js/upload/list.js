/** The dialog's rows. Their files go one at a time, so that they become videos in the order of the list. */

import { request } from "../admin/api.js";
import { toast } from "../admin/feedback.js";
import { refresh } from "../admin/live.js";
import { Row } from "./row.js";

const POLL_MS = 700;
const IDS_PER_POLL = 150;
const DELETED = { status: "failed", message: "This video has been deleted." };

const dialog = document.getElementById("upload");
const listeners = [];
const hasArrived = ({ transfer }) => transfer.state === "sent" && !transfer.isBusy;

export const rows = [];
export const transfers = new Set(); // Also those whose rows are gone, until they have done their last steps.
export const onSettled = (listener) => listeners.push(listener); // Whenever one has done all, or rows have left.
export const underWay = () => [...transfers].filter(({ isBusy }) => isBusy).length;

export function list(transfer, visibility) {
  const row = new Row(transfer);
  let before = {};
  transfer.onChange = () => {
    const { state, isBusy } = transfer;
    const [isNewState, hasSettled] = [state !== before.state, before.isBusy && !isBusy];
    before = { state, isBusy };
    if (state === "cancelled" || (!dialog.open && hasArrived(row) && !row.hasWarning)) drop(row);
    else row.draw();
    if (isNewState && state === "refused") announce(row, transfer.refusal);
    if ((isNewState && state === "sent") || (hasSettled && !underWay())) refresh();
    if (isNewState || hasSettled) goOn();
    if (hasSettled) for (const listener of listeners) listener();
  };
  rows.push(row);
  transfers.add(transfer);
  dialog.querySelector(".transfers").append(row.element);
  transfer.setVisibility(visibility);
}

export function drop(row) {
  if (rows.includes(row)) rows.splice(rows.indexOf(row), 1);
  row.element.remove();
}

// What has arrived leaves with the dialog, so that a choice made for the next files cannot reach it.
dialog.addEventListener("close", () => {
  rows.filter((row) => hasArrived(row) || row.transfer.state === "duplicate").forEach(drop);
  for (const listener of listeners) listener();
});

function goOn() {
  const inState = (wanted) => rows.find(({ transfer }) => transfer.state === wanted)?.transfer;
  if (!inState("sending")) inState("waiting")?.start();
  const count = underWay();
  document.querySelector("#upload-button span").textContent = count ? `Uploading ${count}` : "Upload";
}

function announce({ transfer }, news) {
  const sentence = `${transfer.file.name}: ${news}`;
  if (dialog.open) document.getElementById("upload-news").textContent = sentence;
  else toast(sentence, transfer.state === "refused");
}

/** One request for all. The queue takes the oldest first, so those past the limit have nothing new to tell. */
async function poll() {
  const followed = dialog.open ? rows.filter(({ isFollowed }) => isFollowed).slice(0, IDS_PER_POLL) : [];
  const ids = followed.map(({ transfer }) => transfer.id);
  const answer = ids.length && (await request("GET", `/api/status?ids=${ids}`).catch(() => null));
  for (const row of answer ? followed.filter(({ isFollowed }) => isFollowed) : []) {
    const status = answer.videos.find(({ video_id: id }) => id === row.transfer.id);
    if (row.transfer.state === "sent") {
      row.status = status ?? DELETED;
      row.draw();
      if (!row.isFollowed) announce(row, row.status.message);
    } else if (status) {
      row.transfer.start(); // Its last byte came before the pause, so it finds nothing left to send.
    }
  }
  setTimeout(poll, POLL_MS);
}
poll();
