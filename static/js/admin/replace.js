/** Giving a video a new file. The page's own row shows it on its way; from its last byte on, the server's markup does. */

import { addVideos } from "../upload/dialog.js";
import { chosenFiles, droppedFiles, identity } from "../upload/files.js";
import { keepPageWhile } from "../upload/leaving.js";
import { Row } from "../upload/row.js";
import { Transfer } from "../upload/transfer.js";
import { ask, toast } from "./feedback.js";
import { onRender, refresh } from "./live.js";

const byId = (id) => document.getElementById(id);

export function attachReplacing(dialog) {
  const [picker, refusal] = ["[type=file]", "[role=alert]"].map((selector) => dialog.querySelector(selector));
  const transfers = new Set(); // The last is wanted. Any before it are being cancelled, and it waits for that.

  function replaceWith(chosen) {
    refusal.hidden = isOneFile(chosen);
    if (!refusal.hidden) return;
    dialog.close();
    const last = [...transfers].at(-1);
    if (last && last.state !== "cancelling" && identity(last.file) === identity(chosen[0].file)) {
      if (last.state !== "sending") last.resume();
      return;
    }
    last?.cancel();
    follow(new Transfer({ ...chosen[0], replaces: dialog.dataset.video }));
  }

  function follow(transfer) {
    const row = new Row(transfer);
    let wasCancelled = false;
    transfer.onChange = () => {
      wasCancelled ||= transfer.state === "cancelling";
      if (!["sent", "cancelled"].includes(transfer.state)) row.draw();
      else if (transfers.delete(transfer)) end(row, wasCancelled);
      hideOwnUploads();
      const [first] = transfers;
      if (first?.state === "waiting") first.start();
    };
    transfers.add(transfer);
    byId("new-file").querySelector("ul").append(row.element);
    transfer.onChange();
    row.element.scrollIntoView({ block: "nearest" });
  }

  function end({ element, transfer: { state, path } }, wasCancelled) {
    if (element.contains(document.activeElement)) byId("replace-button").focus({ preventScroll: true });
    element.remove();
    refresh();
    if (state === "cancelled") toast(`The upload of “${path}” is cancelled.`);
    else if (wasCancelled) toast(`It was too late to cancel: “${path}” has replaced the earlier file.`, true);
    else toast(`“${path}” is uploaded.`);
  }

  /** The server lists them too, as it does those of other tabs and of before a reload. */
  function hideOwnUploads() {
    for (const { id } of transfers) byId(`upload-${id}`)?.toggleAttribute("hidden", true);
  }

  /** Where no dialog says what a drop is for, it could be meant either way. */
  async function askAbout(chosen) {
    const question = isOneFile(chosen)
      ? {
          question: "Replace this video’s file, or add a new video?",
          consequence: dialog.querySelector("#replace-terms").innerText,
          verb: "Replace file",
          alternative: "Add new video",
        }
      : {
          question: "Add these as new videos?",
          consequence: "This video stays as it is. To replace its file, drop one file by itself.",
          alternative: "Add new videos",
        };
    const answer = await ask({ ...question, names: chosen.map(({ path }) => path), refusal: "Cancel" });
    if (answer === "yes") replaceWith(chosen);
    if (answer === "other") addVideos(chosen);
  }

  // Not on the document, so that it comes after the captions' form and before the upload dialog.
  document.documentElement.addEventListener("drop", (event) => {
    const isTaken = event.defaultPrevented || event.target.matches?.("[type=file]") || byId("upload").open;
    if (isTaken || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(dialog.open ? replaceWith : askAbout);
  });
  picker.addEventListener("change", () => {
    replaceWith(chosenFiles(picker));
    picker.value = "";
  });
  document.addEventListener("click", ({ target }) => target.closest("[data-replace]") && dialog.showModal());
  dialog.addEventListener("close", () => (refusal.hidden = true));
  // Once the video is deleted, there is nothing to stay for.
  document.addEventListener("answered", ({ target }) => target.dataset.then && transfers.clear());
  keepPageWhile(() => [...transfers].some(({ isBusy }) => isBusy));
  onRender(hideOwnUploads);
}

/** And not a folder that holds one. */
function isOneFile([first, ...rest]) {
  return Boolean(first?.file) && !first.path.includes("/") && !rest.length;
}
