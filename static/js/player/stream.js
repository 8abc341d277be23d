/** Feeds a <video> from an HLS address, and keeps it playing when the address or what it names changes. */

import Hls from "../../vendor/hls.js/hls.min.mjs";

const CONFIG = {
  autoStartLoad: false,
  enableWorker: false, // fMP4 segments need no transmuxing.
  backBufferLength: 60,
  capLevelToPlayerSize: true, // A small server's bandwidth is not for pixels that nobody sees.
  abrEwmaDefaultEstimate: 5e6, // The default, 0.5 Mb/s, opens every video on a blurred rung.
  // Captions are <track> elements, which outlive a change of stream.
  subtitleTrackController: null,
  subtitleStreamController: null,
  timelineController: null,
};

const AHEAD_SECONDS = { beforePlaying: 1, playing: 60 };
const NEAR_EDGE_SECONDS = 8;
const NEAR_EDGE_RELOAD_MS = 300;

/**
 * hls.js reloads a growing playlist about once a segment, which suits a viewer who keeps well behind a live edge.
 * Ours starts right at it, and would stall with the next segment lying ready.
 */
function reloadPromptlyNearEdge(hls, video) {
  for (const kind of ["LEVEL", "AUDIO_TRACK"]) {
    const loading = Hls.Events[`${kind}_LOADING`];
    let request, timer;
    hls.on(loading, (_, data) => {
      request = data;
      clearTimeout(timer);
    });
    hls.on(Hls.Events[`${kind}_LOADED`], (_, { details }) => {
      if (!details.live || details.edge - video.currentTime > NEAR_EDGE_SECONDS) return;
      timer = setTimeout(() => hls.loadingEnabled && hls.trigger(loading, request), NEAR_EDGE_RELOAD_MS);
    });
  }
}

export class Stream {
  #video;
  #onLost;
  #hls = null;
  #url = null;
  #chosen; // The viewer's choices, which the next stream inherits.

  /** `onLost` is called when the stream cannot go on; what is buffered plays on. `height` fixes the rung. */
  constructor(video, onLost, height = null) {
    this.#chosen = { height, audio: null };
    this.#video = video;
    this.#onLost = onLost;
    // Where there are no media source extensions, as on older iPhones, the browser plays HLS itself.
    this.isNative = !Hls.isSupported();
    if (this.isNative) video.addEventListener("error", onLost);
    video.addEventListener("play", () => this.#hls && (this.#hls.config.maxMaxBufferLength = AHEAD_SECONDS.playing));
  }

  /** Play `url` from a position, or go on from the present one. */
  open(url, position = this.#video.currentTime) {
    const video = this.#video;
    const { paused, playbackRate } = video;
    this.#url = url;
    if (this.isNative) {
      video.src = url;
      video.addEventListener("loadedmetadata", () => (video.currentTime = position), { once: true });
    } else if (this.#connect(position)) {
      return;
    }
    video.playbackRate = playbackRate;
    if (!paused) video.play().catch(() => {}); // A pause or another stream may come first.
  }

  close() {
    this.#hls?.destroy();
    this.#hls = this.#url = null;
    this.#video.removeAttribute("src");
    this.#video.load();
  }

  get url() {
    return this.#url;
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

  /** Says whether the new stream took over the old one's buffer, so that playing never paused. */
  #connect(position) {
    const earlier = this.#hls;
    const buffer = this.#video.readyState && !this.#video.error ? earlier?.transferMedia() : null;
    const hls = (this.#hls = new Hls({
      ...CONFIG,
      maxMaxBufferLength: AHEAD_SECONDS[this.#video.played.length || !this.#video.paused ? "playing" : "beforePlaying"],
      abrEwmaDefaultEstimate: earlier?.bandwidthEstimate || CONFIG.abrEwmaDefaultEstimate,
      audioPreference: this.#chosen.audio ?? undefined,
    }));
    earlier?.destroy();

    hls.on(Hls.Events.MANIFEST_PARSED, () => {
      const level = hls.levels.findIndex(({ height }) => height === this.#chosen.height);
      if (level >= 0) hls.startLevel = hls.loadLevel = level;
      if (buffer) hls.startLoad(this.#video.currentTime, true);
      else hls.startLoad(position);
    });
    hls.on(Hls.Events.ERROR, (_, { fatal, response }) => {
      // A stream never changes, so one file refused means that all are: trying the other rungs is no use.
      if (!fatal && ![401, 403, 404, 410].includes(response?.code)) return;
      hls.stopLoad();
      this.#onLost();
    });
    reloadPromptlyNearEdge(hls, this.#video);
    hls.loadSource(this.#url);
    hls.attachMedia(buffer ?? this.#video);
    return Boolean(buffer);
  }
}
