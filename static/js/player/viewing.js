/** One viewing of one content, and telling the server of it. Each report holds all of it, so any may be lost. */

import { session } from "../storage.js";

const PARTS = 100;
const PLAY_SECONDS = 1; // Less is no play, unless it is the whole video.
const MAX_UNREPORTED_SECONDS = 30;
const RESUMES_WITHIN_MS = 30 * 60_000; // A reload in the same tab is the same viewing.
const PATIENCE_MS = 10_000;
const RETRY_MS = 5000;
const MAX_RETRIES = 6; // In a row, each after twice as long, unless more is watched.

export class Viewing {
  #address;
  #key;
  #opening;
  #ticket = null;
  #seconds = 0;
  #parts = new Set();
  #reported = 0; // The seconds that the server has heard of.
  #due = PLAY_SECONDS;
  #isBusy = false;
  #isWanted = false; // Another report, once the request under way has ended.
  #isIgnored = false; // The admin's, or a robot's.
  #failures = 0;
  #timer;

  constructor(address, contentId, { referrer, continues }) {
    this.contentId = contentId;
    this.#address = address;
    this.#key = `onereel-viewing-${address.videoId}`;
    const saved = session.read(this.#key);
    const isRecent = Date.now() - saved?.at < RESUMES_WITHIN_MS;
    this.#opening = { referrer, continues: continues || isRecent };
    if (isRecent && saved.contentId === contentId) {
      this.#ticket = saved.ticket;
      this.#seconds = saved.seconds;
      this.#parts = new Set(saved.parts);
    }
  }

  get isPlay() {
    return this.#opening.continues || this.#hasEnough;
  }

  get #hasEnough() {
    return this.#seconds >= PLAY_SECONDS || this.#parts.size === PARTS;
  }

  /** `from` and `to` are shares of the video's length. */
  add(seconds, from, to) {
    this.#seconds += seconds;
    for (let part = Math.floor(from * PARTS); part < Math.min(to * PARTS, PARTS); part++) this.#parts.add(part);
    if (this.#seconds >= this.#due) this.report();
  }

  open() {
    if (!this.#ticket && !this.#isBusy && !this.#isIgnored) this.#exchange();
  }

  /** A page that is leaving cannot wait for its turn. */
  report({ isLeaving = false } = {}) {
    if (this.#isIgnored || !this.#hasEnough) return;
    // Often at first, when most people leave.
    this.#due = this.#seconds + Math.min(this.#seconds, MAX_UNREPORTED_SECONDS);
    this.#save();
    if (this.#seconds === this.#reported) return;
    if (this.#isBusy && !(isLeaving && this.#ticket)) this.#isWanted = true;
    else this.#exchange();
  }

  async #exchange() {
    clearTimeout(this.#timer);
    this.#isBusy = true;
    const isDone = await (this.#ticket ? this.#send() : this.#askForTicket()).catch(() => false);
    this.#isBusy = false;
    this.#failures = isDone ? 0 : this.#failures + 1;
    const isWanted = this.#isWanted;
    this.#isWanted = false;
    if (isDone && isWanted) this.report();
    else if (!isDone && this.#failures <= MAX_RETRIES) this.#timer = setTimeout(() => this.report(), RETRY_MS * 2 ** (this.#failures - 1));
  }

  async #askForTicket() {
    const response = await this.#post(`viewings${this.#address.query()}`, this.#opening);
    this.#isIgnored = response.status === 204;
    if (response.status !== 200) return this.#isIgnored;
    this.#ticket = (await response.json()).ticket;
    this.#isWanted = true;
    return true;
  }

  async #send() {
    const seconds = this.#seconds;
    const response = await this.#post("reports", { ticket: this.#ticket, seconds, parts: [...this.#parts] });
    const { ticket, error } = await response.json();
    if (error?.code === "conflict") this.#startAgain();
    if (!ticket) return false;
    this.#ticket = ticket;
    this.#reported = Math.max(this.#reported, seconds);
    this.#save();
    return true;
  }

  /** The ticket has expired. */
  #startAgain() {
    this.#opening.continues ||= this.#reported > 0;
    this.#ticket = null;
    this.#seconds = this.#reported = 0;
    this.#due = PLAY_SECONDS;
    this.#parts.clear();
  }

  /** As plain text, for which a sandboxed frame need not ask leave first. */
  #post(path, body) {
    const options = { method: "POST", body: JSON.stringify(body), keepalive: true, signal: AbortSignal.timeout(PATIENCE_MS) };
    return fetch(`/watch/${this.#address.videoId}/${path}`, options);
  }

  #save() {
    const state = { contentId: this.contentId, ticket: this.#ticket, seconds: this.#seconds, parts: [...this.#parts] };
    if (this.#ticket) session.write(this.#key, { ...state, at: Date.now() });
  }
}
