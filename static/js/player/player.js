/** Shows a video as the server describes it, and follows it from waiting, through its preview, to finished. */

import { attachMenu } from "./menu.js";
import { settings } from "./settings.js";
import { Stream } from "./stream.js";
import { setChapters, setTracks } from "./tracks.js";

const RETRY_SECONDS = 2;

/** Announces each state as a `playback` event on its root. The state is `Playback` in web/pages/playback.py. */
export class Player {
  #root;
  #start; // Where the next stream starts, if none is playing.
  #autoplay; // "always" plays even if that takes turning the sound off; "try" does so only for a preview.
  #timer;
  #isLost = false;
  #losses = 0; // Since there was last something to show.

  constructor(root, { start = 0, autoplay = "" } = {}) {
    const playback = JSON.parse(root.dataset.playback);
    this.#root = root;
    // A preview starts at its beginning, since a later place may not be there yet.
    this.#start = playback.is_finished && start < playback.duration ? start : 0;
    this.#autoplay = autoplay === "try" && !playback.is_finished ? "always" : autoplay;
    this.video = root.querySelector("video");
    this.controller = root.querySelector("media-controller");
    this.stream = new Stream(this.video, () => this.#lost());
    attachMenu(root.querySelector(".settings-button"), root.querySelector(".settings"), () => settings(this));
    root.querySelector(".unmute").addEventListener("click", () => (this.video.muted = false));
    this.video.addEventListener("canplay", () => this.#countLosses(0));
    this.#show(playback);
  }

  /** Ask the server again, now. */
  async refresh() {
    clearTimeout(this.#timer);
    const response = await fetch(this.playback.poll_url, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
    const playback = response?.ok && (await response.json().catch(() => null));
    if (playback) this.#show(playback);
    else if ([403, 404].includes(response?.status)) this.#withdraw();
    else this.#refreshIn(RETRY_SECONDS);
  }

  #refreshIn(seconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), seconds * 1000);
  }

  /** The first time, the video has most likely been encoded again. After that, something is wrong. */
  #lost() {
    if (this.#isLost) return;
    this.#isLost = true;
    this.#refreshIn(Math.min(30, this.#losses * RETRY_SECONDS));
    this.#countLosses(this.#losses + 1);
  }

  #countLosses(count) {
    this.#losses = count;
    this.#root.querySelector(".trouble").hidden = count < 3;
  }

  #show(playback) {
    const { video, stream } = this;
    const { source_url: source, poster_url: poster, width, height } = playback;
    this.playback = playback;
    if (playback.poll_seconds) this.#refreshIn(playback.poll_seconds);

    this.#drawCurtain(!source);
    if (source) {
      this.#root.classList.toggle("portrait", height > width);
      this.#root.style.setProperty("--ratio", width / height);
      if (source !== stream.url || this.#isLost) this.#open(source);
    } else if (stream.url) {
      this.#close();
    }
    this.#isLost = false;
    if (poster !== video.getAttribute("poster")) video.poster = poster ?? "";
    // A browser that plays HLS itself finds the captions in the playlist.
    setTracks(video, stream.isNative ? [] : playback.captions, playback.storyboard_url);
    setChapters(video, playback.chapters);
    this.#root.dispatchEvent(new CustomEvent("playback", { detail: playback }));
  }

  #open(source) {
    const isFirst = !this.stream.url;
    if (this.video.readyState) this.#start = this.video.currentTime;
    this.stream.open(source, this.#start);
    if (isFirst && this.#autoplay) this.#play();
  }

  /** If the preview comes back, as after a deploy, it goes on from here. */
  #close() {
    this.#start = this.video.currentTime;
    this.#autoplay = this.video.paused ? "" : "always";
    this.stream.close();
  }

  async #play() {
    const refusal = await this.video.play().catch((error) => error.name);
    if (refusal !== "NotAllowedError" || this.#autoplay !== "always") return;
    this.video.muted = true;
    this.#root.querySelector(".unmute").hidden = false;
    this.video.play().catch(() => {}); // The play button is still there.
  }

  #withdraw() {
    this.#close();
    this.#drawCurtain(true);
    this.#root.querySelector(".curtain p").textContent = "This video is no longer available.";
    this.#root.dispatchEvent(new Event("withdrawn"));
  }

  #drawCurtain(isDrawn) {
    this.#root.querySelector(".curtain").hidden = !isDrawn;
    this.controller.inert = isDrawn;
  }
}
