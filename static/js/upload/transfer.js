/**
 * One file's way to the server. The admin's actions only say what is wanted. One loop then takes a step at a time
 * until the server agrees, and goes on by itself after anything that may pass.
 */

import { request, unlessGone } from "../admin/api.js";
import { Membership } from "./membership.js";
import { findUnfinished, forget, send } from "./sending.js";
import { Speed } from "./speed.js";

const UNREADABLE = "The file has been moved or changed, or cannot be read.";
const GONE = "This upload was cancelled elsewhere, or has expired.";

const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

/** True once the thing is gone, and false if it has become something else. */
async function remove(address, method = "DELETE") {
  try {
    await request(method, address);
  } catch (failure) {
    if (failure.status === 409) return false;
    unlessGone(failure);
  }
  return true;
}

/** Its `state` is one of duplicate, waiting, sending, paused, refused, sent, cancelling and cancelled. */
export class Transfer {
  id = null; // The upload's, and then the video's or the source's.
  visibility = null;
  trouble = ""; // Why a step is waiting to be tried again.
  bytesSent = 0;
  speed = new Speed();
  captions = new Map(); // By language: the file, and once it has been sent, a `note` of what became of it.
  onChange = () => {};
  #storedVisibility = null; // Null while it is in doubt.
  #interruption = null; // Of the step under way.
  #failures = 0;
  #hasArrived = false;
  #wasSent = false; // When it was cancelled, so that people may have its link.

  /**
   * A replacement has the ID of the video that it `replaces`. A new video has what the preflight said of it, and
   * perhaps the server's record of an `unfinished` upload to go on with.
   */
  constructor({ file, path, replaces, title, duplicate, refusal, unfinished }) {
    Object.assign(this, { file, path, replaces, title, duplicate, refusal });
    this.state = refusal ? "refused" : duplicate && !unfinished ? "duplicate" : "waiting";
    if (unfinished) [this.id, this.bytesSent, this.#storedVisibility] = [unfinished.id, unfinished.received, unfinished.visibility];
    this.membership = new Membership(path, duplicate);
    this.begunFor = unfinished?.collection_id ?? null;
    this.membership.note(this.id, this.begunFor);
  }

  /** Whether something would be left undone if the page closed. */
  get isBusy() {
    return this.state === "waiting" || Boolean(this.#nextStep());
  }

  get hasStoredVisibility() {
    return !this.id || this.#storedVisibility === this.visibility;
  }

  get hasStoredCollection() {
    return this.state === "cancelled" || this.membership.isSettled(this.#standIn);
  }

  /** A file that is here already joins as the video that it is. */
  get #standIn() {
    return this.state === "duplicate" ? this.duplicate.id : this.id;
  }

  start() {
    this.#enter("sending");
  }

  pause() {
    this.#enter("paused");
  }

  resume() {
    this.#enter("waiting");
  }

  cancel() {
    this.#wasSent ||= this.state === "sent";
    this.#enter("cancelling");
  }

  setVisibility(visibility) {
    this.visibility = visibility;
    this.#enter(this.state);
  }

  setCollection(id) {
    if (id === this.membership.collection) return;
    this.membership.collection = id;
    if (this.visibility) this.#enter(this.state); // Until it has one, it is not listed.
  }

  addCaptions(language, file) {
    if (this.captions.get(language)?.file === file) return;
    this.captions.set(language, { file });
    this.#work();
    this.onChange();
  }

  #enter(state) {
    this.state = state;
    this.#interruption?.abort();
    this.#work();
    this.onChange();
  }

  /** No byte goes before the visibility, so a video never begins with an earlier choice. */
  #nextStep() {
    if (this.state === "cancelled") return null;
    if (this.state === "cancelling") return this.#withdraw;
    if (!this.hasStoredVisibility) return this.#storeVisibility;
    if (!this.hasStoredCollection) return this.#storeCollection;
    if (this.state === "sending") return this.#send;
    return this.state === "sent" && this.#unsentCaptions() ? this.#sendCaptions : null;
  }

  async #work() {
    if (this.#interruption) return;
    for (let step; (step = this.#nextStep()); ) {
      const { signal } = (this.#interruption = new AbortController());
      try {
        await step.call(this, signal);
        this.#failures = 0;
      } catch (failure) {
        if (signal.aborted) continue;
        this.trouble = `${failure.message} Still trying…`;
        this.onChange();
        await failure.backOff(this.#failures++, signal);
        if (!signal.aborted) continue;
      }
      this.trouble = "";
      this.onChange();
    }
    this.#interruption = null;
  }

  async #send(signal) {
    this.speed = new Speed();
    this.#storedVisibility = this.visibility;
    const { replaces, title, visibility } = this;
    const destination = this.membership.metadata;
    try {
      if (replaces) this.id ??= (await findUnfinished(this.file, replaces))?.id;
      await send(this.file, {
        id: this.id,
        metadata: { filename: this.file.name.toWellFormed(), ...(replaces ? { replaces } : { title, visibility, ...destination }) },
        signal,
        onCreated: (id) => this.membership.note((this.id = id), destination.collection),
        onProgress: (bytes) => this.#progressed(bytes),
        onAccepted: () => (this.#failures = 0),
      });
    } catch (failure) {
      // A file that has moved fails just as a lost connection does.
      const refusal = (await isReadable(this.file)) ? failure.isRefusal && failure.message : UNREADABLE;
      if (signal.aborted || !refusal) throw failure;
      const isGone = this.id && failure.status === 404;
      Object.assign(this, { state: "refused", refusal }, isGone && { refusal: GONE, id: null, bytesSent: 0 });
      return;
    }
    this.#hasArrived = true;
    if (this.state !== "cancelling") this.state = "sent";
    await forget(this.file, this.id);
  }

  #progressed(bytes) {
    this.speed.note((this.bytesSent = bytes));
    this.trouble = "";
    this.onChange();
  }

  async #storeVisibility() {
    const { visibility } = this;
    this.#storedVisibility = null;
    await request("PATCH", `/api/uploads/${this.id}`, { visibility }).catch(unlessGone);
    this.#storedVisibility = visibility;
  }

  #storeCollection() {
    return this.membership.settle(this.#standIn);
  }

  #unsentCaptions() {
    return [...this.captions].find(([, { note }]) => !note);
  }

  async #sendCaptions() {
    const [language, captions] = this.#unsentCaptions();
    try {
      const { warning } = await request("PUT", `/api/videos/${this.id}/sidecars/${language}?replace=true`, captions.file);
      Object.assign(captions, { note: warning ?? "Added as captions.", isLeftOut: Boolean(warning) });
    } catch (failure) {
      const canBeRead = await isReadable(captions.file);
      if (canBeRead && !failure.isRefusal) throw failure;
      Object.assign(captions, { note: canBeRead ? failure.message : UNREADABLE, isLeftOut: true });
    }
  }

  async #withdraw() {
    const { id, replaces } = this;
    // The last byte may come first.
    if (id && !this.#hasArrived) this.#hasArrived = !(await remove(`/api/uploads/${id}`));
    // And a short replacement may even be playing by now.
    const address = `/api/videos/${replaces ? `${replaces}/sources/` : ""}${id}`;
    const stays = this.#hasArrived && !(await (this.#wasSent && !replaces ? remove(`${address}/trash`, "POST") : remove(address)));
    await forget(this.file, id);
    this.state = stays ? "sent" : "cancelled";
  }
}
