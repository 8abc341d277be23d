/** A button with data-copy puts that text on the clipboard, or else the text of the field beside it. */

import { element, setIcon } from "./dom.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await copy(button.dataset.copy || button.parentElement.querySelector("input").value, button);
  const status = button.querySelector("[role=status]");
  setIcon(button, "check");
  status.textContent = "Copied";
  setTimeout(() => {
    setIcon(button, "copy");
    status.textContent = "";
  }, 1500);
});

async function copy(text, button) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain HTTP, as on a home network, has no clipboard API.
  const field = element("textarea", { value: text, className: "spoken" });
  button.after(field);
  field.select();
  document.execCommand("copy");
  field.remove();
  button.focus();
}
