/** Feeds a <video> from an HLS address, and keeps it playing when the address or what it names changes. */

import Hls from "../../vendor/hls.js/hls.min.mjs";
import { HAS_AIRPLAY, offerToAirPlay, onAirPlayEnd } from "./airplay.js";
import { endOnceBuffered, failureOf, onSilence } from "./loading.js";
import { followEarlySeeks, keepRung, openingLevel, previewLoader } from "./preview.js";

const CONFIG = {
  autoStartLoad: false,
  enableWorker: false, // fMP4 segments need no transmuxing.
  backBufferLength: 60,
  capLevelToPlayerSize: true, // A small server's bandwidth is not for pixels that nobody sees.
  abrEwmaDefaultEstimate: 5e6, // The default, 0.5 Mb/s, opens every video on a blurred rung.
  // With no retries, of which hls.js would not tell, and which heed no `Retry-After`.
  manifestLoadPolicy: { default: { maxTimeToFirstByteMs: Infinity, maxLoadTimeMs: 20_000 } },
  preferManagedMediaSource: HAS_AIRPLAY, // Only that is attached as a <source>, which AirPlay needs.
  // Captions are <track> elements, which outlive a change of stream.
  subtitleTrackController: null,
  subtitleStreamController: null,
  timelineController: null,
};

const AHEAD_SECONDS = { beforePlaying: 1, playing: 60 };
const NUDGE_SECONDS = 0.5; // hls.js may start this far from where it was told to.
const HAS_MEDIA_SOURCE = Hls.isSupported();

/** What to attach hls.js to. In a sandboxed frame WebKit loads no blob: address, but takes the source itself. */
function attachment(video) {
  if (window.origin !== "null") return video;
  const mediaSource = new (window.MediaSource ?? window.ManagedMediaSource)();
  try {
    video.srcObject = mediaSource;
  } catch {
    return video; // Other browsers do not, and have no need to.
  }
  video.disableRemotePlayback = true; // A managed source stays closed otherwise.
  return { media: video, mediaSource };
}

export class Stream {
  #video;
  #onLost;
  #hls = null;
  #url = null;
  #isNeeded;
  #start; // Where it will be once it has loaded.
  #firstStart;
  #wasInterrupted = false; // An error paused it, and not the viewer.
  #chosen = { height: null, audio: null }; // The viewer's choices, which the next stream inherits.

  /**
   * `onLost` is called when the stream cannot go on until it is opened again; what is buffered plays on. It is
   * given { isAway, retryAfter }, each where that is known. One that `isNeeded` has a preview's segments made though
   * nobody touches it.
   */
  constructor(video, onLost, { isNeeded = false } = {}) {
    this.#isNeeded = isNeeded;
    this.#video = video;
    this.#onLost = onLost;
    video.addEventListener("error", () => this.isNative && onLost({}));
    video.addEventListener("pause", () => (this.#wasInterrupted = Boolean(video.error)));
    // Loading another source resets the speed to the default.
    video.addEventListener("ratechange", () => (video.defaultPlaybackRate = video.playbackRate));
    onAirPlayEnd(video, () => this.#url && this.open(this.#url));
    video.addEventListener("play", () => this.#hls && (this.#hls.config.maxMaxBufferLength = AHEAD_SECONDS.playing));
  }

  /**
   * Play `url` from a position, or go on from the present one. With an `id`, the stream is lost if the address has
   * come to name another. `dropsBuffer` is for one that shows something else than the last did.
   */
  open(url, position = this.position, { id = "", dropsBuffer = false, isPreview = false } = {}) {
    const video = this.#video;
    const isPlaying = !video.paused || this.#wasInterrupted;
    this.#wasInterrupted = false;
    this.#url = url;
    this.#start = position;
    this.#firstStart ??= position;
    if (this.isNative) {
      this.#disconnect();
      video.src = url;
      video.addEventListener("loadedmetadata", () => (video.currentTime = position), { once: true });
    } else if (this.#connect(position, id, dropsBuffer, isPreview)) {
      return;
    }
    if (isPlaying) video.play().catch(() => {}); // A pause or another stream may come first.
  }

  close() {
    this.#url = null;
    this.#disconnect();
    this.#video.removeAttribute("src");
    this.#video.load();
  }

  /** Whether HLS is played for us: by a browser with no media source extensions, or by an AirPlay receiver. */
  get isNative() {
    return !HAS_MEDIA_SOURCE || Boolean(this.#video.webkitCurrentPlaybackTargetIsWireless);
  }

  get url() {
    return this.#url;
  }

  get position() {
    return this.#video.readyState ? this.#video.currentTime : this.#start;
  }

  /** Lowest first. */
  get levels() {
    return this.#hls?.levels ?? [];
  }

  get playingLevel() {
    return this.levels.find(({ height }) => height === this.#video.videoHeight);
  }

  /** Undefined stands for automatic. */
  get level() {
    return this.levels[this.#hls?.manualLevel];
  }

  set level(level) {
    this.#chosen.height = level?.height;
    if (!level) {
      this.#hls.loadLevel = -1; // What is buffered stays.
      return;
    }
    // A seek drops the frames that are already decoded, so that the rung shows at once, even when paused.
    this.#hls.once(Hls.Events.BUFFER_FLUSHED, () => (this.#video.currentTime += 0));
    this.#hls.currentLevel = this.levels.indexOf(level);
  }

  get audioTracks() {
    return this.#hls?.audioTracks ?? [];
  }

  get audioTrack() {
    return this.audioTracks[this.#hls?.audioTrack];
  }

  set audioTrack(track) {
    this.#chosen.audio = { name: track.name, lang: track.lang };
    this.#hls.audioTrack = this.audioTracks.indexOf(track);
  }

  get #hasBegun() {
    return !this.#video.paused || this.#video.played.length > 0;
  }

  /** Nobody has played it or moved it. */
  get #isIdle() {
    const isMoved = Math.abs(this.position - this.#firstStart) > NUDGE_SECONDS;
    return !(this.#isNeeded || this.#hasBegun || isMoved);
  }

  #disconnect() {
    this.#hls?.destroy();
    this.#hls = null;
    this.#video.srcObject &&= null;
    for (const source of this.#video.querySelectorAll("source")) source.remove();
  }

  /** Says whether the new stream took over the old one's buffer, so that playing never paused. */
  #connect(position, id, dropsBuffer, isPreview) {
    const earlier = this.#hls;
    const buffer = !dropsBuffer && this.#video.readyState && !this.#video.error ? earlier?.transferMedia() : null;
    const lose = (failure) => {
      hls.stopLoad();
      this.#onLost(failure);
    };
    const hls = (this.#hls = new Hls({
      ...CONFIG,
      fLoader: isPreview ? previewLoader(this.#video, () => this.#isIdle) : undefined,
      xhrSetup: (request) => onSilence(request, () => lose({ isAway: true })),
      maxMaxBufferLength: AHEAD_SECONDS[this.#hasBegun ? "playing" : "beforePlaying"],
      abrEwmaDefaultEstimate: earlier?.bandwidthEstimate || CONFIG.abrEwmaDefaultEstimate,
      audioPreference: this.#chosen.audio ?? undefined,
    }));
    earlier?.destroy();

    hls.on(Hls.Events.MANIFEST_PARSED, () => {
      if (!hls.levels[0].uri.includes(id)) return lose({});
      const level = hls.levels.findIndex(({ height }) => height === this.#chosen.height);
      if (level >= 0) hls.startLevel = hls.loadLevel = level;
      else if (isPreview) hls.startLevel = openingLevel(hls);
      // Told not to seek, hls.js loads the first segment before any other, and a preview may still lack that.
      if (buffer) return hls.startLoad(this.#video.currentTime, !isPreview);
      if (isPreview) followEarlySeeks(hls, this.#video, position, (seconds) => (this.#start = seconds));
      hls.startLoad(position);
    });
    hls.on(Hls.Events.ERROR, (_, error) => {
      const failure = failureOf(error);
      if (failure) lose(failure);
    });
    if (HAS_AIRPLAY) hls.on(Hls.Events.MEDIA_ATTACHED, () => offerToAirPlay(this.#video, this.#url));
    if (isPreview) keepRung(hls);
    endOnceBuffered(hls, this.#video);
    hls.loadSource(this.#url);
    hls.attachMedia(buffer ?? attachment(this.#video));
    return Boolean(buffer);
  }
}
