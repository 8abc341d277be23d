/** Deleting, retrying, cancelling and setting the visibility of the ticked videos. */

import { request } from "../api.js";
import { ask, confirmed, counted } from "../feedback.js";
import { act, apply, count, offer, titles } from "./batches.js";
import { bar, isOnPage } from "./selection.js";

const hasEnded = ({ status }) => ["completed", "failed"].includes(status);
const beyondPage = (videos) => !videos.every(({ id }) => isOnPage(id)) && "The selection reaches beyond this page.";
const sentences = (...some) => some.filter(Boolean).join(" ");

/** It can be undone, so it asks only about what the admin cannot see, or cannot get back. */
async function trash(videos) {
  const { uploads } = await request("GET", "/api/uploads?per_page=200");
  const uploading = videos.filter(({ id }) => uploads.some(({ replaces }) => replaces === id));
  const loss = uploading.length && `This cancels the upload of a new file for ${count(uploading)}.`;
  const reasons = sentences(beyondPage(videos), loss);
  const question = `Move ${count(videos)} to the trash?`;
  if (reasons && !(await confirmed(question, `${reasons} Links stop working at once.`, "Delete", titles(videos)))) return;
  return apply(videos, { action: "trash" }, "moved to the trash", (done) => apply(done, { action: "restore" }, "restored"));
}

/** Those that wait or run are left alone, since a retry would make a running one start again. */
async function retry(videos) {
  // A replacement that was stopped leaves its video completed, and is what a retry takes up.
  const outcome = ({ status, is_replacing: isReplacing }) => (isReplacing ? "failed" : status);
  const { failed = [], completed = [] } = Object.groupBy(videos.filter(hasEnded), outcome);
  if (!failed.length && !completed.length) throw new Error("The selected videos are already waiting or running.");
  const queue = (chosen) => apply(chosen, { action: "retry" }, "queued");
  if (!completed.length) return queue(failed);
  const others = failed.length ? ` ${counted(failed.length, "failed video")} would be retried too.` : "";
  const answer = await ask({
    question: `Encode ${counted(completed.length, "completed video")} again?`,
    consequence: `Viewers get the present encode meanwhile.${others}`,
    verb: "Encode again",
    alternative: failed.length ? "Retry only the failed" : "",
    names: titles(completed),
  });
  if (answer) return queue(answer === "yes" ? [...failed, ...completed] : failed);
}

async function cancel(videos) {
  const unfinished = videos.filter((video) => !hasEnded(video));
  if (!unfinished.length) throw new Error("None of the selected videos is waiting or running.");
  const question = `Stop processing ${count(unfinished)}?`;
  const replacements = unfinished.filter((video) => video.is_replacing).length;
  const loss = replacements ? `This drops ${counted(replacements, "replacement")}: any new file that was uploaded is deleted. ` : "";
  const consequence = `${loss}Videos that completed before stay as they were. The others end as failed, and can be retried.`;
  if (!(await confirmed(question, consequence, "Stop processing", titles(unfinished)))) return;
  return apply(unfinished, { action: "cancel" }, "cancelled");
}

async function setVisibility(videos, visibility) {
  const consequence = reasonToAsk(videos, visibility);
  const question = `Make ${count(videos)} ${visibility}?`;
  if (consequence && !(await confirmed(question, consequence, `Make ${visibility}`, titles(videos)))) return;
  return apply(videos, { action: "set_visibility", visibility }, `made ${visibility}`);
}

function reasonToAsk(videos, visibility) {
  const opened = visibility === "private" ? 0 : videos.filter((video) => video.visibility === "private").length;
  return sentences(opened && `This opens ${counted(opened, "private video")} to anyone with the link.`, beyondPage(videos));
}

offer({ retry, cancel, delete: trash });
// Not on `change`, which the keys that look through the options also bring about.
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  const visibility = bar.querySelector("select").value;
  act((videos) => setVisibility(videos, visibility));
});
