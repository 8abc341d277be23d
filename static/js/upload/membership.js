/** Brings one file's upload, or its video, into the collection that is wanted, and out of those that were. */

import { request, unlessGone } from "../admin/api.js";

let last = Promise.resolve(); // One at a time, since a folder may have thousands that are all here already.

export class Membership {
  collection = null; // The ID of the one that is wanted.
  refusal = "";
  #path;
  #duplicate;
  #asked = []; // Each `{ id, collection }` that the server may have acted on.
  #stored = null; // The one of them that it is known to hold.

  constructor(path, duplicate) {
    this.#path = path?.toWellFormed();
    this.#duplicate = duplicate;
  }

  /** For a new upload. */
  get metadata() {
    return this.collection ? { collection: this.collection, path: this.#path } : {};
  }

  /** An upload has begun with this collection. */
  note(id, collection) {
    if (collection) this.#asked.push((this.#stored = { id, collection }));
  }

  /** `id` is that of the upload or video that now stands for the file, if any does. */
  isSettled(id) {
    const isWanted = (each) => each?.id === id && each?.collection === this.collection;
    return this.#asked.every(isWanted) && (!id || !this.collection || isWanted(this.#stored));
  }

  settle(id) {
    const settling = last.then(() => this.#store({ id, collection: this.collection }));
    last = settling.catch(() => {});
    return settling;
  }

  async #store(wanted) {
    const unwanted = this.#asked.filter(({ id, collection }) => id !== wanted.id || collection !== wanted.collection);
    const own = wanted.id && wanted.collection ? [wanted] : [];
    [this.#asked, this.#stored, this.refusal] = [[...unwanted, ...own], null, ""];
    const ask = (collection) => request("PATCH", `/api/uploads/${wanted.id}`, { collection, path: this.#path });
    if (wanted.id) {
      await ask(wanted.collection).catch(async (failure) => {
        if (!failure.isRefusal) throw failure;
        if (wanted.collection) this.refusal = `It is not in the collection. ${failure.message}`;
        await ask(null).catch(unlessGone);
      });
    }
    for (const { id, collection } of unwanted) {
      const wasThere = id === this.#duplicate?.id && this.#duplicate.collection_ids.includes(collection);
      if (!wasThere) await request("DELETE", `/api/collections/${collection}/videos/${id}`).catch(unlessGone);
    }
    [this.#asked, this.#stored] = [own, wanted];
  }
}
