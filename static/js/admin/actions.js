/**
 * Buttons and forms that call the API, declared in the templates. A form sends its fields as JSON.
 *
 *   data-request="POST /api/…"             what to ask
 *   data-confirm, -consequence, -verb      a question to put first
 *   data-recheck                           first catch up, since another tab may have changed what it would do
 *   data-done                              what to say afterwards
 *   data-undo="POST /api/…", -undone       what Undo beside those words asks, and then says
 *   data-then                              a page to go to afterwards
 */

import "../copy.js";
import "../upload/dialog.js";
import "./repeats.js";
import { session } from "../storage.js";
import { request } from "./api.js";
import { confirmed, toast } from "./feedback.js";
import { onRender, refresh } from "./live.js";

const underWay = new Set();
const markBusy = () => underWay.forEach((control) => (control.ariaBusy = "true"));
onRender(markBusy);

/**
 * Do some work, bring the page up to date, and say how it went. `work` gives the words for success, or else
 * `{ message, undo }`, where `undo` is more such work. `again` is offered as Undo if it fails.
 */
export async function report(work, again) {
  try {
    const news = await work();
    await refresh();
    if (news) tell(news);
  } catch (error) {
    toast(error.message, true, again);
    refresh(); // A refusal often means that the page was behind.
  }
}

function tell(news) {
  const { message = news, undo } = news;
  const takeBack = () => report(undo, takeBack);
  toast(message, false, undo && takeBack);
}

function declaredNews({ done, undo, undone }) {
  return undo ? { message: done, undo: () => request(...undo.split(" ")).then(() => undone) } : done;
}

/**
 * The same, but once at a time for each control. A button can only repeat itself, so it rests until the page shows the
 * outcome. A form or a group of buttons may be asked for something else, and is free as soon as its work is done.
 */
export async function perform(control, work) {
  const isButton = control.matches("button");
  if (underWay.has(control)) {
    if (!isButton) toast("The last action is still under way. Try again when it is done.", true);
    return;
  }
  underWay.add(control);
  markBusy();
  const working = work();
  const reporting = report(() => working);
  await Promise.allSettled([isButton ? reporting : working]);
  underWay.delete(control);
  control.ariaBusy = null;
}

/** Gives a function that empties a form's fields, except those that have been changed since this call. */
export function clearingLater(form) {
  const sent = new Map([...form.querySelectorAll("input[name]")].map((field) => [field, field.value]));
  return () => sent.forEach((value, field) => field.value === value && (field.value = ""));
}

/** Brings the page up to date, and says so if the control is gone or no longer asks what was `agreed`. */
async function isStillOffered(control, agreed) {
  if (underWay.has(control)) return false;
  await perform(control, async () => {}); // With no work, it only brings the page up to date.
  if (control.isConnected && (!agreed || agreed === control.dataset.confirm)) return true;
  toast("This page was out of date, so nothing was done.", true);
  return false;
}

async function send(control, body) {
  if (control.dataset.recheck && !(await isStillOffered(control))) return;
  // Read first: the page may be refreshed while the question is open.
  const { request: line, recheck, confirm, consequence, verb = "Delete", done, undo, undone, then } = control.dataset;
  const clear = clearingLater(control);
  if (confirm && !(await confirmed(confirm, consequence, verb))) return;
  if (confirm && recheck && !(await isStillOffered(control, confirm))) return;
  perform(control, async () => {
    const answer = await request(...line.split(" "), body);
    control.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
    if (then) {
      session.write("news", { then, done, undo, undone });
      location.replace(then);
      await new Promise(() => {}); // This page is gone, or no longer open to us.
    }
    clear();
    return declaredNews({ done, undo, undone });
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-request]");
  if (button) send(button);
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.request) return;
  event.preventDefault();
  send(event.target, Object.fromEntries(new FormData(event.target)));
});

// What the page before had to say, as it sent us here.
const carried = session.read("news");
if (carried) session.write("news", null);
if (carried?.done && carried.then === location.pathname) tell(declaredNews(carried));
