/** Telling the admin how something went, and asking before what cannot be undone. */

import { element, setIcon, stamp } from "../dom.js";

const NAMES_SHOWN = 50;

let lastAnswer = Promise.resolve();

/** With `undo`, it has a button for that, stays longer, and does not go from under the pointer or the focus. */
export function toast(message, isFailure = false, undo = null) {
  const made = stamp(undo ? "undo-toast" : "toast");
  made.classList.add(isFailure ? "bad" : "good");
  setIcon(made, isFailure ? "warning" : "check");
  made.querySelector("span").textContent = message;
  made.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) made.remove();
    if (button?.name === "undo") undo();
  });
  document.getElementById("toasts").replaceChildren(made);
  const expire = () => (undo && made.matches(":hover, :focus-within") ? setTimeout(expire, 1000) : made.remove());
  setTimeout(expire, isFailure || undo ? 12_000 : 3500);
}

// A toast is far away for a keyboard. A text field keeps its own undo.
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  const button = document.querySelector("#toasts [name=undo]");
  if (!isUndo || !button || event.target.closest(":read-write, dialog")) return;
  event.preventDefault();
  button.click();
});

export function figure(number) {
  return number.toLocaleString("en");
}

export function counted(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Resolves to "yes" for `verb`, "other" for a milder `alternative`, or "" for `refusal`. `names` say what is affected. */
export function ask(what) {
  // One at a time, or a click would answer both the question that is shown and one that it has covered.
  return (lastAnswer = lastAnswer.then(() => showQuestion(what)));
}

function showQuestion({ question, consequence, verb = "", alternative = "", refusal = "Keep", names = [] }) {
  const dialog = document.getElementById("confirm");
  const part = (selector) => dialog.querySelector(selector);
  const rest = names.length - NAMES_SHOWN;
  const lines = [...names.slice(0, NAMES_SHOWN), ...(rest > 0 ? [`and ${counted(rest, "other")}`] : [])];
  part("h2").textContent = question;
  part("p").textContent = consequence;
  part("ul").replaceChildren(...lines.map((line) => element("li", { className: "truncate", title: line }, line)));
  for (const [value, label] of [["", refusal], ["other", alternative], ["yes", verb]]) {
    Object.assign(part(`[value="${value}"]`), { textContent: label, hidden: !label });
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** Resolves to true if the admin agrees. */
export async function confirmed(question, consequence, verb, names) {
  return (await ask({ question, consequence, verb, names })) === "yes";
}
