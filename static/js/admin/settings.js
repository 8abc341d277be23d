/** The settings page: a new token or secret is shown once, and a new password is typed twice. */

import "./actions.js";
import "./site.js";

document.addEventListener("answered", ({ target, detail }) => {
  const name = target.dataset.reveal;
  if (!name) return;
  const field = document.getElementById(name);
  field.value = detail[name];
  field.closest(".notice").hidden = false;
  field.focus();
  field.select();
});

const again = document.getElementById("password-again");
again?.form.addEventListener("input", () => {
  again.setCustomValidity(again.value === again.form.elements.new_password.value ? "" : "The two passwords differ.");
});
