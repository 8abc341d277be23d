/** The settings page: a new token or secret is shown once. */

import "./actions.js";

document.addEventListener("answered", ({ target, detail }) => {
  const name = target.dataset.reveal;
  if (!name) return;
  const field = document.getElementById(name);
  field.value = detail[name];
  field.closest(".notice").hidden = false;
  field.focus();
  field.select();
});
