/** Whether a player has a viewer: it plays, or it is on the screen. */

export class Attention {
  #video;
  #isInView = true;
  #onReturn;

  constructor(root, video) {
    this.#video = video;
    const check = () => this.#onReturn && this.whenHeld(this.#onReturn);
    video.addEventListener("play", check);
    document.addEventListener("visibilitychange", check);
    // In a frame, this goes by the window of the page around it.
    new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1).isIntersecting;
      check();
    }).observe(root);
  }

  /** Calls back now, or else when a viewer returns. Only the last callback waits. */
  whenHeld(callback) {
    const isHeld = !this.#video.paused || (this.#isInView && !document.hidden);
    this.#onReturn = isHeld ? null : callback;
    if (isHeld) callback();
  }
}
