/** What a player says: on a curtain when there is nothing to play, and over the picture when that is stuck. */

export class Overlay {
  #root;
  #video;
  #trouble = "";
  #message = null;

  constructor(root, video) {
    this.#root = root;
    this.#video = video;
    video.addEventListener("canplay", () => (this.trouble = ""));
    for (const type of ["waiting", "seeking", "seeked", "emptied"]) video.addEventListener(type, () => this.#draw());
  }

  get isStuck() {
    return this.#video.readyState < this.#video.HAVE_FUTURE_DATA;
  }

  /** Why there is nothing to play, or null. */
  set message(text) {
    this.#message = text;
    this.#draw();
  }

  /** The viewer is not told while the buffer lasts, since most trouble is over by then. */
  set trouble(text) {
    this.#trouble = text;
    this.#draw();
  }

  #draw() {
    const [curtain, note] = [".curtain", ".trouble"].map((selector) => this.#root.querySelector(selector));
    curtain.hidden = !this.#message;
    this.#root.querySelector("media-controller").inert = !curtain.hidden;
    this.#root.querySelector("media-loading-indicator").classList.toggle("seeking", this.#video.seeking);
    note.hidden = !(this.#trouble && this.isStuck && curtain.hidden);
    say(curtain.querySelector("p"), curtain.hidden ? "" : this.#trouble || this.#message);
    say(note, note.hidden ? "" : this.#trouble);
  }
}

/** A screen reader would read the same words again. */
function say(status, text) {
  if (status.textContent !== text) status.textContent = text;
}
