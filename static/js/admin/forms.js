/**
 * Live forms that change one thing in the API, declared in the templates.
 *
 *   <form data-patch="/api/…">       its changed fields go there, and data-done is said afterwards
 *   <input data-as="list">           its words are sent as a list; with "nullable", empty is sent as null
 *   <button data-set='{"…": null}'>  sends that at once, and takes data-confirm, -consequence, -verb and -done
 */

import { perform } from "./actions.js";
import { request } from "./api.js";
import { Edits } from "./edits.js";
import { confirmed } from "./feedback.js";

const READERS = {
  list: (text) => text.match(/[^\s,]+/g) ?? [],
  nullable: (text) => text.trim() || null,
};

function attach(form) {
  const patch = (changes) => request("PATCH", form.dataset.patch, changes);
  const read = ([name, value]) => {
    const reader = READERS[form.elements[name].dataset?.as];
    return [name, reader ? reader(value) : value];
  };
  const edits = new Edits(form, (changes) => patch(Object.fromEntries(Object.entries(changes).map(read))));

  async function set(button) {
    // Read first: the page may be refreshed while the question is open.
    const { set: json, confirm, consequence, verb, done } = button.dataset;
    if (confirm && !(await confirmed(confirm, consequence, verb))) return;
    perform(button, async () => {
      const changes = JSON.parse(json);
      await patch(changes);
      edits.discard(Object.keys(changes));
      return done;
    });
  }

  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-set]");
    if (button) set(button);
  });
  // Once the thing is deleted, there is nothing to save them to.
  document.addEventListener("answered", ({ target }) => target.dataset.then && edits.discard());
}

document.querySelectorAll("form[data-patch]").forEach(attach);
