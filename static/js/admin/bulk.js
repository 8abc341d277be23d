/** Changing the ticked videos. Each action starts from what the server says of them at that moment. */

import { perform } from "./actions.js";
import { request } from "./api.js";
import { ask, confirmed, counted, figure } from "./feedback.js";
import { batches } from "./lookup.js";
import { isOnPage, lookUp, select } from "./selection.js";

const BATCH_SIZE = 200; // The most that POST /api/bulk takes.

const bar = document.getElementById("selection");
const panel = document.getElementById("bulk-progress");
const shortfall = document.getElementById("bulk-shortfall");
const titles = (videos) => videos.map(({ title }) => title.trim() || "Untitled");
const count = (videos) => counted(videos.length, "video");
const hasEnded = ({ status }) => ["completed", "failed"].includes(status);

let isRunning = false;

async function remove(videos) {
  const consequence = "Originals, renditions and captions are removed for good, and links stop working.";
  if (!(await confirmed(`Delete ${count(videos)}?`, consequence, "Delete", titles(videos)))) return;
  return apply(videos, { action: "delete" }, "deleted");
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
  const reasons = [
    opened && `This opens ${counted(opened, "private video")} to anyone with the link.`,
    !videos.every(({ id }) => isOnPage(id)) && "The selection reaches beyond this page.",
  ];
  return reasons.filter(Boolean).join(" ");
}

/** Each batch is unticked when it is done, so that after a stop the same action takes up the rest. */
async function apply(videos, change, outcome) {
  let done = 0;
  const soFar = () => `${figure(done)} of ${count(videos)} ${outcome}`;
  isRunning = true;
  try {
    for (const ids of batches(videos.map(({ id }) => id), BATCH_SIZE)) {
      if (!isRunning) throw new Error("You stopped it.");
      panel.querySelector("span").textContent = soFar();
      panel.querySelector("progress").value = done / videos.length;
      panel.hidden = videos.length <= BATCH_SIZE;
      done += (await request("POST", "/api/bulk", { ...change, ids })).done.length;
      select(ids, false);
    }
    return `${counted(done, "video")} ${outcome}.`;
  } catch (error) {
    // Not a toast: whoever started a long action may not be watching when it stops.
    const rest = bar.hidden ? "" : " The rest are still selected.";
    shortfall.lastChild.textContent = `Stopped with ${soFar()}. ${error.message}${rest}`;
    shortfall.hidden = false;
  } finally {
    isRunning = false;
    panel.hidden = true;
  }
}

function act(action) {
  perform(bar, async () => {
    shortfall.hidden = true;
    const videos = await lookUp();
    if (!videos.length) throw new Error("The selected videos are already deleted.");
    return action(videos);
  });
}

for (const [name, action] of Object.entries({ retry, cancel, delete: remove })) {
  bar.querySelector(`[name=${name}]`).addEventListener("click", () => act(action));
}
// Not on `change`, which the keys that look through the options also bring about.
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  const visibility = bar.querySelector("select").value;
  act((videos) => setVisibility(videos, visibility));
});
panel.querySelector("button").addEventListener("click", () => (isRunning = false));
addEventListener("beforeunload", (event) => isRunning && event.preventDefault());
