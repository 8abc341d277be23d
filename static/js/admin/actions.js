/**
 * Buttons and forms that call the API, declared in the templates. A form sends its fields as JSON.
 *
 *   data-request="POST /api/…"             what to ask
 *   data-confirm, -consequence, -verb      a question to put first
 *   data-done                              what to say afterwards
 *   data-then                              a page to go to afterwards
 */

import "../copy.js";
import "../upload/dialog.js";
import { request } from "./api.js";
import { confirmed, toast } from "./feedback.js";
import { refresh } from "./live.js";

const underWay = new WeakSet();

/** Run what a control asks for, once at a time, then say how it went. `work` gives the words for success. */
export async function perform(control, work) {
  if (underWay.has(control)) return;
  underWay.add(control);
  try {
    const news = await work();
    await refresh();
    control.reset?.(); // A form goes back to what the server has, and follows it again.
    if (news) toast(news);
  } catch (error) {
    toast(error.message, true);
  } finally {
    underWay.delete(control);
  }
}

async function send(control, body) {
  // Read first: the page may be refreshed while the question is open.
  const { request: line, confirm, consequence, verb = "Delete", done, then } = control.dataset;
  if (confirm && !(await confirmed(confirm, consequence, verb))) return;
  perform(control, async () => {
    const answer = await request(...line.split(" "), body);
    if (then) {
      location.assign(then);
      await new Promise(() => {}); // This page is gone, or no longer open to us.
    }
    control.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
    return done;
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
