/** The unsaved changes to a live form. Only they are sent, and every other field follows the server. */

import { report } from "./actions.js";
import { onRender } from "./live.js";
import { clearRefusal, showRefusal } from "./refusals.js";

const heldIn = ({ type }) => (type === "checkbox" ? "checked" : "value");

export class Edits {
  #form;
  #send;
  // Values by field name: as the server last had them, as typed since, and as on their way to it.
  #stored = new Map();
  #changes = new Map();
  #sent = new Map();
  #saves = Promise.resolve();

  /** `send` takes an object of changed fields, where a checkbox is true or false. */
  constructor(form, send) {
    this.#form = form;
    this.#send = send;
    form.addEventListener("input", ({ target }) => {
      if (!target.name) return;
      this.#changes.set(target.name, target[heldIn(target)]);
      this.#settle();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#saves = this.#saves.then(() => report(() => this.#save()));
    });
    addEventListener("beforeunload", (event) => this.#changes.size && event.preventDefault());
    onRender(() => this.#render());
  }

  /** The changes to these fields, or to all. */
  discard(names = [...this.#changes.keys()]) {
    for (const name of names) this.#changes.delete(name);
  }

  async #save() {
    const { done = "Saved." } = this.#form.dataset;
    this.#sent = new Map(this.#changes);
    try {
      const [first] = await this.#store([...this.#sent]);
      if (!first) return done;
      if (this.#form.contains(document.activeElement)) first.field.focus();
      throw first.failure;
    } finally {
      this.#sent.clear();
      this.#settle();
    }
  }

  /** Gives the refusals. The API's do not name a field, so changes that are refused together are sent one by one. */
  async #store(changes) {
    try {
      await this.#send(Object.fromEntries(changes));
      for (const [name, value] of changes) this.#stored.set(name, value);
      return [];
    } catch (failure) {
      if (failure.code !== "invalid" || !changes.length) throw failure;
      if (changes.length === 1) return [this.#refuse(...changes[0], failure)];
    }
    const refusals = [];
    for (const change of changes) refusals.push(...(await this.#store([change])));
    return refusals;
  }

  #refuse(name, value, failure) {
    const field = this.#form.querySelector(`[name="${name}"]`);
    if (this.#changes.get(name) === value) showRefusal(field, failure.message);
    return { field, failure };
  }

  /** What the server has is no change, unless a save is about to put something else there. */
  #settle() {
    for (const [name, value] of this.#stored) {
      if (this.#changes.get(name) === value && !this.#sent.has(name)) this.#changes.delete(name);
      if (!this.#changes.has(name)) clearRefusal(this.#form.elements[name]);
    }
    for (const mark of this.#form.querySelectorAll(".unsaved")) mark.hidden = !this.#changes.size;
  }

  #render() {
    for (const { name, type, defaultValue, defaultChecked } of this.#form.querySelectorAll("[name]")) {
      if (type === "checkbox") this.#stored.set(name, defaultChecked);
      else if (type !== "radio" || defaultChecked) this.#stored.set(name, defaultValue);
    }
    this.#settle();
    for (const [name, value] of new Map([...this.#stored, ...this.#changes])) {
      const field = this.#form.elements[name];
      if (field[heldIn(field)] !== value) field[heldIn(field)] = value; // Setting it moves the caret.
    }
  }
}
