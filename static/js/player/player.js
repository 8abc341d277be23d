/** Shows a video as the server describes it, and follows it: waiting, preview, finished, replaced. */

import { Attention } from "./attention.js";
import { Captions } from "./captions.js";
import { attachKeys } from "./keys.js";
import { attachMenu } from "./menu.js";
import { Overlay } from "./overlay.js";
import { AWAY, fetchPlayback } from "./server.js";
import { settings } from "./settings.js";
import { Stream } from "./stream.js";
import { nameByContent } from "./time.js";
import { dropUnloadedTracks, onTrackError, setChapters, setTracks } from "./tracks.js";

const RETRY_SECONDS = 2;
const MAX_RETRY_SECONDS = 6;
const FAILING = "This video cannot be played right now. Still trying…";

const placeIn = ({ duration }, seconds) => (seconds < duration ? seconds : 0);

/** Announces each state as a `playback` event on its root. The state is `Playback` in web/pages/viewer/playback.py. */
export class Player {
  #root;
  #overlay;
  #attention;
  #start; // Where the next stream starts, if none is playing.
  #autoplay; // "always" plays even if that takes turning the sound off; "try" does so only for a preview.
  #contentId; // Of the last stream.
  #timer;
  #turn = 0;
  #isLost = false; // The stream waits to be opened again.
  #hasFailed = false; // Something has, since the server last answered.
  #losses = 0; // Since there was last something to show.

  /** With a `refusal`, it shows that and asks for nothing. */
  constructor(root, { start = 0, autoplay = "", refusal = "" } = {}) {
    const playback = (this.playback = JSON.parse(root.dataset.playback));
    const video = (this.video = root.querySelector("video"));
    this.#root = root;
    this.#overlay = new Overlay(root, video);
    this.#attention = new Attention(root, video);
    this.#start = start;
    this.#autoplay = autoplay === "try" && !playback.is_finished ? "always" : autoplay;
    this.controller = root.querySelector("media-controller");
    // So that the curtain, and whatever else a page lays over the picture, shows in fullscreen too.
    customElements.whenDefined("media-controller").then(() => (this.controller.fullscreenElement = root));
    this.stream = new Stream(video, (failure) => this.#lost(failure));
    this.captions = new Captions(root, video);
    attachKeys(this.controller, video);
    nameByContent(root.querySelector("media-time-display"));
    const closeMenu = attachMenu(root.querySelector(".settings-button"), root.querySelector(".settings"), () => settings(this));
    video.addEventListener("emptied", closeMenu); // It lists what the last stream had.
    root.querySelector(".unmute").addEventListener("click", () => (video.muted = false));
    video.addEventListener("canplay", () => (this.#losses = 0));
    onTrackError(video, () => this.#hasFailed || this.#retryIn(MAX_RETRY_SECONDS));
    if (refusal) this.#withdraw(refusal);
    else this.#show(playback);
  }

  /** Ask the server again, now. */
  async refresh() {
    clearTimeout(this.#timer);
    const turn = ++this.#turn;
    const { playback, refusal, code, retryAfter } = await fetchPlayback(this.playback.poll_url);
    if (turn !== this.#turn) return; // A later request knows better.
    if (playback) {
      this.#show(playback);
    } else if (refusal) {
      this.#withdraw(refusal, code);
    } else if (this.#isSettled) {
      this.#refreshIn(Math.max(this.playback.poll_seconds, retryAfter));
    } else {
      this.#overlay.trouble = AWAY;
      this.#retryIn(Math.max(RETRY_SECONDS, retryAfter));
    }
  }

  /** Nothing waits for the server's next answer, which could only tell of a change such as a replacement. */
  get #isSettled() {
    return this.playback.is_finished && !this.#hasFailed;
  }

  /** A settled player asks only for a viewer, so a page of many embeds or a forgotten tab costs the server little. */
  #refreshIn(seconds) {
    clearTimeout(this.#timer);
    const refresh = () => this.refresh();
    this.#timer = setTimeout(() => (this.#isSettled ? this.#attention.whenHeld(refresh) : refresh()), seconds * 1000);
  }

  /** At a slightly random time, so that a server which comes back does not meet all its viewers at once. */
  #retryIn(seconds) {
    this.#hasFailed = true;
    this.#refreshIn(seconds * (1 + Math.random() / 4));
  }

  /** If a file is refused, the video most likely has a new stream. If that goes on, something is wrong. */
  #lost({ isAway, retryAfter = 0 }) {
    if (this.#isLost) return;
    this.#isLost = true;
    this.#retryIn(Math.max(retryAfter, Math.min(MAX_RETRY_SECONDS, this.#losses * RETRY_SECONDS)));
    this.#losses += 1;
    if (isAway) this.#overlay.trouble = AWAY;
    else if (this.#losses >= 3) this.#overlay.trouble = FAILING;
  }

  #show(playback) {
    const { video, stream } = this;
    const { source_url: source, poster_url: poster, width, height } = playback;
    this.playback = playback;
    this.#refreshIn(playback.poll_seconds);

    this.#overlay.message = playback.message;
    // That the server answers does not yet mean that a lost stream will play.
    if (!(source && this.#isLost && this.#overlay.isStuck)) this.#overlay.trouble = "";
    if (source) {
      this.#root.classList.toggle("portrait", height > width);
      this.#root.style.setProperty("--ratio", width / height);
      if (source !== stream.url || playback.content_id !== this.#contentId || this.#isLost) this.#open(playback);
    } else {
      this.#close();
    }
    if (this.#hasFailed) dropUnloadedTracks(video);
    this.#isLost = this.#hasFailed = false;
    if (poster !== video.getAttribute("poster")) video.poster = poster ?? "";
    // A browser that plays HLS itself finds the captions in the playlist, though not in a preview's.
    setTracks(video, stream.isNative && playback.is_finished ? [] : playback.captions, playback.storyboard_url);
    this.captions.restore();
    setChapters(video, playback.chapters);
    this.#root.dispatchEvent(new CustomEvent("playback", { detail: playback }));
  }

  #open(playback) {
    const isFirst = !this.stream.url;
    const isReplaced = Boolean(this.#contentId) && playback.content_id !== this.#contentId;
    this.#contentId = playback.content_id;
    if (!isFirst) this.#start = this.stream.position;
    if (isReplaced || isFirst) this.#start = placeIn(playback, this.#start);
    const options = { id: playback.stream_id, dropsBuffer: isReplaced, isPreview: !playback.is_finished };
    this.stream.open(playback.source_url, this.#start, options);
    if (isFirst && this.#autoplay) this.#play();
  }

  /** If the preview comes back, as after a deploy, it goes on from here. */
  #close() {
    if (!this.stream.url) return;
    this.#start = this.stream.position;
    this.#autoplay = this.video.paused ? "" : "always";
    this.stream.close();
  }

  async #play() {
    const refusal = await this.video.play().catch((error) => error.name);
    if (refusal !== "NotAllowedError" || this.#autoplay !== "always") return;
    this.video.muted = true; // Not by way of the controls, which would remember it as the viewer's choice.
    this.#root.querySelector(".unmute").hidden = false;
    this.video.play().catch(() => {}); // The play button is still there.
  }

  #withdraw(reason, code) {
    this.#close();
    this.#overlay.trouble = "";
    this.#overlay.message = reason;
    this.#root.dispatchEvent(new CustomEvent("withdrawn", { detail: { code, position: this.#start } }));
  }
}
