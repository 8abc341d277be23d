/** A folder that was dropped, and its collection. One that this page made follows the dialog's choices. */

import { request, unlessGone } from "../admin/api.js";

export class Folder {
  collection = null; // As the API describes it, once it is needed.
  #fields;
  #isNew;

  /** From what the preflight said of it. */
  constructor({ name, title, import_key, collection, refusal }) {
    Object.assign(this, { name, refusal });
    this.#fields = { title, import_key };
    this.#isNew = !collection;
  }

  async open(visibility) {
    if (this.refusal) return;
    this.collection ??= await request("POST", "/api/collections", { ...this.#fields, visibility });
    if (!this.#isNew || this.collection.visibility === visibility) return;
    await request("PATCH", this.#address, { visibility }).catch(unlessGone);
    this.collection.visibility = visibility;
  }

  /** No listed file is bound for it any more. If none got there, it was not wanted. */
  async close() {
    if (this.collection && this.#isNew) {
      const held = await request("GET", this.#address).catch(unlessGone);
      if (held && !held.video_count) await request("DELETE", this.#address).catch(unlessGone);
    }
    this.collection = null;
  }

  get #address() {
    return `/api/collections/${this.collection.id}`;
  }
}
