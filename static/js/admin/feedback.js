/** Telling the admin how something went, and asking before what cannot be undone. */

import { setIcon, stamp } from "../dom.js";

export function toast(message, isFailure = false) {
  const made = stamp("toast");
  made.classList.add(isFailure ? "bad" : "good");
  setIcon(made, isFailure ? "warning" : "check");
  made.querySelector("span").textContent = message;
  document.getElementById("toasts").replaceChildren(made);
  setTimeout(() => made.remove(), isFailure ? 12_000 : 3500);
}

/** Resolves to true if the admin agrees. */
export function confirmed(question, consequence, verb) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("h2").textContent = question;
  dialog.querySelector("p").textContent = consequence;
  dialog.querySelector("[value=yes]").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
