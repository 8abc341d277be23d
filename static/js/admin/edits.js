/** The unsaved changes to a live form. Only they are sent, and every other field follows the server. */

import { report } from "./actions.js";
import { onRender } from "./live.js";

export class Edits {
  #form;
  // Values by field name: as the server last had them, as typed since, and as on their way to it.
  #stored = new Map();
  #changes = new Map();
  #sent = new Map();
  #saves = Promise.resolve();

  /** `send` takes an object of the changed fields. */
  constructor(form, send) {
    this.#form = form;
    form.addEventListener("input", ({ target: { name, value } }) => {
      this.#changes.set(name, value);
      this.#settle();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#saves = this.#saves.then(() => report(() => this.#save(send)));
    });
    addEventListener("beforeunload", (event) => this.#changes.size && event.preventDefault());
    onRender(() => this.#render());
  }

  discard() {
    this.#changes.clear();
  }

  async #save(send) {
    this.#sent = new Map(this.#changes);
    try {
      await send(Object.fromEntries(this.#sent));
      for (const [name, value] of this.#sent) this.#stored.set(name, value);
      return "Saved.";
    } finally {
      this.#sent.clear();
      this.#settle();
    }
  }

  /** What the server has is no change, unless a save is about to put something else there. */
  #settle() {
    for (const [name, value] of this.#stored) {
      if (this.#changes.get(name) === value && !this.#sent.has(name)) this.#changes.delete(name);
    }
    this.#form.querySelector(".unsaved").hidden = !this.#changes.size;
  }

  #render() {
    for (const { name, type, defaultValue, defaultChecked } of this.#form.querySelectorAll("[name]")) {
      if (type !== "radio" || defaultChecked) this.#stored.set(name, defaultValue);
    }
    this.#settle();
    for (const [name, value] of new Map([...this.#stored, ...this.#changes])) {
      const field = this.#form.elements[name];
      if (field.value !== value) field.value = value; // Setting it moves the caret.
    }
  }
}
